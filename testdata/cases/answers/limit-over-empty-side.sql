-- A limit holds over an outer join whose other side the engine knows to be empty.
-- on: every engine
CREATE TABLE t (id int, a int);
INSERT INTO t VALUES (4, 3), (5, 2), (6, 2), (7, 1);

SELECT 1 FROM t x FULL JOIN (SELECT a FROM t WHERE id = 1) q ON x.id = q.a LIMIT 1;
-- rows: [["1"]]

SELECT q.a FROM t x LEFT JOIN (SELECT a FROM t WHERE id = 1) q ON x.id = q.a LIMIT 2;
-- rows: [[""], [""]]
