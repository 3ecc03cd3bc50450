CREATE TABLE item (id int PRIMARY KEY, kind int, stock int NOT NULL DEFAULT 5, name varchar(6), price numeric(6,2));
CREATE INDEX by_kind ON item (kind);
CREATE TABLE sale (item int, amount int, note text DEFAULT 'none');
CREATE INDEX by_item ON sale (item);
CREATE TABLE kind (id int PRIMARY KEY, label text);
INSERT INTO item VALUES (1, 1, 10, 'nut', 1.5), (2, 1, 0, 'bolt', 2), (3, 2, 7, NULL, NULL), (4, NULL, 3, 'pin', 0.25),
  (5, 3, 1, 'cog', 9.99), (6, 2, 4, 'rod', 3);
INSERT INTO sale VALUES (1, 2, 'a'), (1, 3, NULL), (1, 3, NULL), (3, 1, 'b'), (NULL, 4, 'c'), (9, NULL, 'd'), (5, 0, 'e');
INSERT INTO kind VALUES (1, 'small'), (2, 'large'), (4, NULL);

INSERT INTO kind VALUES (5, 'x'), (6, NULL)
INSERT INTO kind VALUES (5)
INSERT INTO kind VALUES (5, 'x'), (1, 'again')
INSERT INTO sale DEFAULT VALUES RETURNING *
INSERT INTO item (name, id, stock) VALUES ('a', 7, DEFAULT), ('b', '8', 1.6) RETURNING id, stock + 1, upper(name)
INSERT INTO item (id, name) VALUES (7, 'far too long') -- not on DuckDB
INSERT INTO item (id, name) SELECT 7, label || ' one' FROM kind WHERE id = 1 -- not on DuckDB
INSERT INTO item (id, price) VALUES (7, 1.005), ((SELECT max(id) + 2 FROM item), (SELECT min(price) FROM item))
INSERT INTO item (id, stock) VALUES (7, NULL)
INSERT INTO sale SELECT * FROM sale
INSERT INTO sale SELECT id, sum(amount), '7' FROM item JOIN sale ON item = id GROUP BY id ORDER BY 2 DESC LIMIT 1
INSERT INTO sale (item, amount) SELECT id, 10 / stock FROM item WHERE stock <> 0
INSERT INTO sale (item) SELECT id FROM item WHERE false
INSERT INTO sale (item, note) SELECT NULL, 'n' UNION ALL SELECT id, label FROM kind
INSERT INTO sale (item, amount) SELECT * FROM unnest('{1,2}'::int[], '{7}'::int[]) RETURNING sale
WITH RECURSIVE n (i) AS (VALUES (7) UNION ALL SELECT i + 1 FROM n WHERE i < 9) INSERT INTO kind SELECT i FROM n
INSERT INTO kind VALUES (1, 'x'), (7, 'y'), (7, 'y') ON CONFLICT DO NOTHING RETURNING id
INSERT INTO kind VALUES (1, 'x'), (7, 'y') ON CONFLICT (id) DO UPDATE SET label = kind.label || excluded.label RETURNING *
INSERT INTO kind AS k SELECT id, name FROM item ON CONFLICT (id) DO UPDATE SET label = excluded.label WHERE k.label > 'm'
INSERT INTO kind VALUES (1, 'x'), (1, 'y') ON CONFLICT (id) DO UPDATE SET label = 'z' -- not on DuckDB
INSERT INTO kind VALUES (1, 'x') ON CONFLICT (label) DO NOTHING
INSERT INTO kind VALUES (2, 'x') ON CONFLICT ON CONSTRAINT kind_pkey DO UPDATE
  SET label = (SELECT max(name) FROM item WHERE item.kind = excluded.id) RETURNING old.label, new.label -- not on DuckDB

UPDATE item SET stock = stock - 1
UPDATE item SET kind = kind + 1 WHERE kind >= 1 RETURNING id, kind
UPDATE item SET id = id + 10 WHERE id > 2
UPDATE item SET id = 1 WHERE id = 2
UPDATE item SET stock = kind, kind = stock WHERE kind IS NOT NULL
UPDATE item SET stock = kind
UPDATE item SET stock = DEFAULT, (name, price) = ('x', price / 4) WHERE id = ANY ('{1,3}')
UPDATE item SET stock = 10 / stock WHERE stock <> 0 AND 10 / stock > 1
UPDATE item SET stock = 10 / stock
UPDATE item i SET name = k.label FROM kind k WHERE k.id = i.kind
UPDATE item i SET name = k.label FROM kind k WHERE k.id = i.kind RETURNING *, old.name, i -- not on DuckDB
UPDATE item SET stock = stock + 1 FROM sale WHERE item = id
UPDATE item SET stock = s.n FROM (SELECT item, count(*) AS n FROM sale GROUP BY 1) s LEFT JOIN kind k ON k.id = s.item
  WHERE s.item = item.id AND k.label IS NULL
UPDATE item SET stock = v.n FROM (VALUES (1, 8), (2, 9)) v (id, n) WHERE v.id = item.id
UPDATE item a SET stock = b.stock FROM item b WHERE b.id = a.id + 1
UPDATE item SET stock = coalesce((SELECT sum(amount) FROM sale WHERE item = id), 0)
UPDATE item SET stock = (SELECT sum(stock) FROM item other WHERE other.id <= item.id)
UPDATE item SET kind = (SELECT amount FROM sale WHERE item = id)
UPDATE item SET kind = CASE WHEN id > 1 THEN (SELECT amount FROM sale WHERE item = id) END
UPDATE item SET (kind, name) = (SELECT amount, note FROM sale WHERE item = id ORDER BY amount LIMIT 1) -- not on DuckDB
UPDATE item SET (kind) = (SELECT 4) WHERE id IN (SELECT id FROM item ORDER BY stock LIMIT 2)
UPDATE item SET stock = 0 WHERE id = (SELECT id FROM item WHERE stock > 3 ORDER BY stock LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING id -- not on DuckDB
UPDATE item SET stock = 1 RETURNING id, (SELECT sum(stock) FROM item), (SELECT label FROM kind WHERE kind.id = item.kind) -- not on DuckDB
UPDATE sale SET amount = amount + 1 WHERE note IS NULL

DELETE FROM sale
DELETE FROM sale WHERE false RETURNING *
DELETE FROM sale WHERE amount = 3 RETURNING item, amount * 2
DELETE FROM item WHERE kind NOT IN (SELECT item FROM sale)
DELETE FROM item WHERE id <> ALL (SELECT id FROM kind) OR stock > ANY (SELECT amount * 2 FROM sale)
DELETE FROM item WHERE (id, kind) IN (SELECT item, amount - 1 FROM sale)
DELETE FROM item WHERE NOT EXISTS (SELECT FROM sale WHERE item = id)
DELETE FROM item WHERE stock < (SELECT avg(stock) FROM item)
DELETE FROM sale s USING item i, kind k WHERE s.item = i.id AND i.kind = k.id AND k.label = 'small'
DELETE FROM sale WHERE ctid IN (SELECT ctid FROM sale WHERE amount = 3 LIMIT 1)
DELETE FROM sale a USING sale b WHERE a.ctid < b.ctid AND a.item = b.item AND a.amount = b.amount
WITH best AS MATERIALIZED (SELECT item FROM sale GROUP BY 1 ORDER BY count(*) DESC LIMIT 1)
  DELETE FROM item WHERE id IN (TABLE best) OR kind IN (TABLE best)

MERGE INTO kind k USING item i ON i.id = k.id WHEN MATCHED AND i.stock = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET label = i.name WHEN NOT MATCHED AND i.stock > 1 THEN INSERT VALUES (i.id, i.name)
MERGE INTO kind k USING (SELECT 2 AS id) s ON s.id = k.id WHEN NOT MATCHED BY SOURCE AND label IS NULL THEN DO NOTHING
  WHEN NOT MATCHED BY SOURCE THEN DELETE
MERGE INTO kind k USING (VALUES (1, 'a'), (8, 'b')) s (id, label) ON s.id = k.id WHEN MATCHED THEN UPDATE SET label = s.label
  WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id) WHEN NOT MATCHED BY SOURCE THEN DELETE
  RETURNING merge_action(), *, old.label, new.label -- not on DuckDB
MERGE INTO item USING sale ON item = id WHEN MATCHED THEN UPDATE SET stock = amount -- not on DuckDB
MERGE INTO item USING sale ON item = id AND amount < 3 WHEN MATCHED AND amount <> 0 THEN UPDATE SET stock = 6 / amount
MERGE INTO item USING kind k ON k.id = item.id
  WHEN MATCHED AND EXISTS (SELECT FROM sale WHERE item = k.id) THEN UPDATE SET stock = (SELECT count(*) FROM sale)

WITH gone AS (DELETE FROM sale WHERE item = 1 RETURNING *) INSERT INTO sale SELECT 2, sum(amount) FROM gone -- not on DuckDB
WITH gone AS (DELETE FROM sale) SELECT count(*) FROM sale -- not on DuckDB
WITH gone AS (DELETE FROM sale RETURNING amount) SELECT * FROM gone WHERE false -- not on DuckDB
WITH gone AS (DELETE FROM sale WHERE amount > 2 RETURNING amount) SELECT amount FROM gone ORDER BY 1 DESC LIMIT 1 -- not on DuckDB
WITH k AS (INSERT INTO kind VALUES (3, 'new') RETURNING id), i AS (UPDATE item SET stock = 0 FROM k WHERE kind = k.id
  RETURNING item.id) SELECT i.id, (SELECT count(*) FROM kind), item.stock FROM i JOIN item USING (id) -- not on DuckDB
WITH up AS (UPDATE kind SET label = 'x' WHERE id = 7 RETURNING id)
  INSERT INTO kind SELECT 7, 'x' WHERE NOT EXISTS (TABLE up) -- not on DuckDB
WITH RECURSIVE n (i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 3),
  gone AS (DELETE FROM item WHERE id IN (TABLE n)) SELECT 1 -- not on DuckDB

SELECT id FROM item WHERE stock > 0 ORDER BY stock, id LIMIT 2 FOR UPDATE SKIP LOCKED -- not on DuckDB
SELECT id, 10 / stock FROM item WHERE stock <> 0 ORDER BY 10 / stock, id OFFSET 1 FOR NO KEY UPDATE NOWAIT -- not on DuckDB
SELECT i.id, k.label FROM item i LEFT JOIN kind k ON k.id = i.kind AND k.label > 'm' FOR UPDATE OF i -- not on DuckDB
SELECT i.id FROM item i, kind k, sale s WHERE k.id = i.kind AND s.item = i.id FOR SHARE FOR UPDATE OF k -- not on DuckDB
SELECT id FROM item WHERE NOT EXISTS (SELECT FROM sale WHERE item = id) ORDER BY id
  LIMIT (SELECT count(*) - 1 FROM kind) FOR KEY SHARE -- not on DuckDB
SELECT * FROM (SELECT id, kind FROM item ORDER BY kind FETCH FIRST 1 ROW WITH TIES FOR UPDATE) i WHERE id > 1 -- not on DuckDB
SELECT count(*) FROM item TABLESAMPLE bernoulli (100) JOIN kind TABLESAMPLE system (100) ON kind.id = item.kind
SELECT id FROM item TABLESAMPLE bernoulli (0) REPEATABLE (7) WHERE id = 1 -- not on DuckDB
SELECT id FROM item TABLESAMPLE bernoulli (101)
