-- What reads the rows of EXCEPT is not evaluated for others: not under grouping sets, nor for a column equal to its own.
-- on: every engine
CREATE TABLE t (s text, n int);
CREATE TABLE u (id int);
INSERT INTO t VALUES ('a', 0), ('7', 2), ('12', 3);
INSERT INTO u VALUES (0), (2), (3), (0);

SELECT s, i FROM (SELECT s, s::int AS i FROM (SELECT s FROM t EXCEPT SELECT s FROM t WHERE n = 0) e) q GROUP BY ROLLUP (s, i);
-- rows: [["7", "7"], ["7", ""], ["12", "12"], ["12", ""], ["", ""]]

SELECT id FROM u JOIN (SELECT n FROM (SELECT n FROM t EXCEPT ALL SELECT n FROM t WHERE s = 'a') e WHERE 6 / n = 2) q ON id = n;
-- rows: [["3"]]
