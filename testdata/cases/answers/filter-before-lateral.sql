-- A subquery that runs for each row does not run for those that a filter drops.
-- on: every engine
CREATE TABLE t (id int, n int);
INSERT INTO t VALUES (1, 2), (2, 0), (3, 3);

SELECT id, (SELECT max(6 / (g - 2)) FROM generate_series(id, id) g) FROM t WHERE 6 / id <> 3;
-- rows: [["1", "-6"], ["3", "6"]]
