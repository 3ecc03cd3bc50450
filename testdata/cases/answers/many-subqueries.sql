-- Subqueries share a SELECT unless one reads the result of another; a long chain of joins is cut in portions.
-- on: every engine
CREATE TABLE t (id int PRIMARY KEY, a int);
INSERT INTO t VALUES (1, 1), (2, 2), (3, NULL), (4, 9);
CREATE TABLE u (k int, a int);
INSERT INTO u VALUES (1, 1), (2, 2), (2, NULL), (3, 9), (3, 1);

SELECT id, a IN (SELECT a FROM u WHERE k = 1), a IN (SELECT a FROM u WHERE k = 2), a IN (SELECT a FROM u WHERE k = 3),
  EXISTS (SELECT FROM u WHERE u.a > t.a) FROM t;
-- rows: [["1", "t", "", "t", "t"], ["2", "f", "t", "f", "t"], ["3", "", "", "", "f"], ["4", "f", "", "t", "f"]]

SELECT id, (a IN (SELECT a FROM u WHERE k = 1)) IN (SELECT a > 5 FROM u WHERE k = 1), a IN (SELECT a FROM u WHERE k =
  3) FROM t;
-- rows: [["1", "f", "t"], ["2", "t", "f"], ["3", "", ""], ["4", "t", "t"]]

SELECT id, (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 0) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 1) +
  (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 2) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 3) + (SELECT
  count(*) FROM u WHERE u.a = t.a AND k <> 4) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 5) + (SELECT count(*)
  FROM u WHERE u.a = t.a AND k <> 6) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 7) + (SELECT count(*) FROM u
  WHERE u.a = t.a AND k <> 8) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 9) + (SELECT count(*) FROM u WHERE
  u.a = t.a AND k <> 10) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 11) + (SELECT count(*) FROM u WHERE u.a =
  t.a AND k <> 12) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 13) + (SELECT count(*) FROM u WHERE u.a = t.a
  AND k <> 14) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 15) + (SELECT count(*) FROM u WHERE u.a = t.a AND k
  <> 16) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 17) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 18)
  + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 19) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 20) +
  (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 21) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 22) +
  (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 23) + (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 24) +
  (SELECT count(*) FROM u WHERE u.a = t.a AND k <> 25) FROM t ORDER BY id LIMIT 3;
-- rows: [["1", "50"], ["2", "25"], ["3", "0"]]

SELECT * FROM (SELECT a FROM t) b FULL JOIN (SELECT a, k AS k1 FROM u WHERE k = 1) j1 USING (a) FULL JOIN (SELECT a, k
  AS k2 FROM u WHERE k = 2) j2 USING (a) FULL JOIN (SELECT a, k AS k3 FROM u WHERE k = 3) j3 USING (a);
-- rows: [["1", "1", "", "3"], ["2", "", "2", ""], ["", "", "", ""], ["9", "", "", "3"], ["", "", "2", ""]]
