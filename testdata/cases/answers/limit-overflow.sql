-- A limit and its offset are not added up where that would overflow.
-- on: every engine
CREATE TABLE t (id int, a int, n bigint);
INSERT INTO t VALUES (1, 1, 9223372036854775807), (2, 1, 9223372036854775807);

SELECT o.id, i.id FROM t o, LATERAL (SELECT id FROM t WHERE a = o.a ORDER BY id LIMIT (SELECT max(n) FROM t) OFFSET 1) i;
-- rows: [["1", "2"], ["2", "2"]]

SELECT id FROM t ORDER BY id OFFSET 1 FETCH FIRST (SELECT max(n) FROM t) ROWS WITH TIES;
-- rows: [["2"]]
