-- A constant column behind OFFSET 0 is not cast unless a row has it.
-- on: every engine
CREATE TABLE t (n int);
CREATE TABLE u (id int);
INSERT INTO t VALUES (1), (2);
INSERT INTO u VALUES (7), (12);

SELECT count(*) FROM u JOIN (SELECT s::int AS i FROM (SELECT s FROM (SELECT 'a'::text AS s FROM t) c JOIN (VALUES ('7'), ('12')) v (x) ON x = s OFFSET 0) f) q ON id = i;
-- rows: [["0"]]

SELECT s::int FROM (SELECT 'a'::text AS s FROM t WHERE n > 5 OFFSET 0) f;
-- rows: []

SELECT sum(6 / z) FROM (SELECT 0 AS z FROM t WHERE n > 5 OFFSET 0) f;
-- rows: [[""]]

SELECT id FROM u, (SELECT 0 AS z FROM t WHERE n > 5 OFFSET 0) f WHERE id = 6 / z;
-- rows: []

SELECT CASE WHEN b THEN 6 / (b::int - 1) END FROM (SELECT true AS b FROM t WHERE n > 5 OFFSET 0) f;
-- rows: []
