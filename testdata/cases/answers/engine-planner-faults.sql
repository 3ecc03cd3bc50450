-- Forms that an engine runs as written, and fails on once they are merged or simplified.
-- on: every engine
CREATE TABLE t (id int PRIMARY KEY, a int NOT NULL);
CREATE INDEX t_a ON t (a);
INSERT INTO t VALUES (1, 2), (2, 2), (3, 5);

SELECT m FROM (SELECT min(a) AS m FROM t) s ORDER BY m OFFSET 1 FETCH FIRST 1 ROWS WITH TIES;
-- rows: []

SELECT count(*) FROM (SELECT sum(a) AS s FROM t GROUP BY a) g, generate_series(1, s);
-- rows: [["9"]]

SELECT count(*) FROM (SELECT generate_series(1, s) FROM (SELECT sum(a) AS s FROM t) g) n;
-- rows: [["9"]]

SELECT count(*) FROM (SELECT coalesce(x.id, y.id) AS id FROM t x FULL JOIN t y ON x.id = y.id AND x.a = 5 OFFSET 0) j WHERE id = 1;
-- rows: [["2"]]
