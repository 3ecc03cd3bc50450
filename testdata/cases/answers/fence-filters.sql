-- A condition above OFFSET 0 waits for those below it, although they cost more.
-- on: every engine
CREATE TABLE t (id int PRIMARY KEY);
INSERT INTO t VALUES (1), (2), (7);

SELECT id FROM (SELECT id FROM t WHERE id >= 0.5 AND abs(id) < 3 OFFSET 0) f WHERE id * 1000000000 % 7 = 6;
-- rows: [["1"]]

SELECT id FROM (SELECT id FROM t WHERE id IN (1, 2, 3, 4, 5, 6, 8, 9) OFFSET 0) f WHERE 6 / (7 - id) = 1;
-- rows: [["1"], ["2"]]
