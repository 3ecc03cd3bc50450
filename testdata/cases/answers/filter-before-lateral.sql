-- A subquery that runs for each row does not run for those that a filter drops.
-- on: every engine
CREATE TABLE t (id int, n int);
INSERT INTO t VALUES (1, 2), (2, 0), (3, 3);

SELECT id, v FROM (VALUES (1), (2)) one (k)
CROSS JOIN (SELECT id, (SELECT max(6 / (g - 2)) FROM generate_series(id, id) g) AS v FROM t WHERE abs(n) > 0) s
WHERE k < id;
-- rows: [["3", "6"], ["3", "6"]]
