-- Products of CUBE and ROLLUP are written as such, and GROUPING by a formula.
-- on: every engine
CREATE TABLE t (a int, b int, c int, d int, e int, n int);
INSERT INTO t VALUES (1, 1, 1, 1, 1, 1), (1, 2, NULL, 1, 2, 10), (2, 2, 3, NULL, 2, 100), (NULL, 1, 3, 4, 5, 1000);

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(a, b, c, d)
  AS g, sum(n) AS n FROM t GROUP BY CUBE (a, b, c, d)) s;
-- rows: [["55", "373", "133320", "2213", "16"]]

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(d, a, c) AS
  g, sum(n) AS n FROM t GROUP BY CUBE (a, b, c, d)) s;
-- rows: [["55", "174", "62216", "914", "8"]]

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(e, b, a, c,
  d) AS g, sum(n) AS n FROM t GROUP BY e, ROLLUP (a, b), CUBE (c, d)) s;
-- rows: [["47", "377", "108878", "1891", "12"]]

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(b, d, a) AS
  g, sum(n) AS n FROM t GROUP BY ROLLUP (a, b), ROLLUP (c, d, e)) s;
-- rows: [["43", "158", "53328", "734", "6"]]

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(a, c, e) AS
  g, sum(n) AS n FROM t GROUP BY CUBE ((a, b), c), GROUPING SETS ((d), (e), (d, e))) s;
-- rows: [["46", "147", "44440", "893", "8"]]

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(a, b, c) AS
  g, sum(n) AS n FROM t GROUP BY CUBE (a, b, c), ROLLUP (a)) s;
-- rows: [["55", "114", "44440", "546", "8"]]

SELECT count(*), sum(g), sum(g * n), sum(g * coalesce(a, 7)), count(DISTINCT g) FROM (SELECT a, grouping(c, a) AS g,
  sum(n) AS n FROM t GROUP BY GROUPING SETS ((a), (b), (c), (d), (e), (a, b), (b, c), (c, d), (a, e))) s;
-- rows: [["30", "57", "19998", "309", "3"]]

SELECT a, b, sum(n) FROM t GROUP BY CUBE (a, b, c, d) HAVING grouping(c, d) = 3 AND grouping(a) = 0;
-- rows: [["", "", "1000"], ["2", "", "100"], ["1", "", "11"], ["1", "1", "1"], ["2", "2", "100"], ["1", "2", "10"], ["", "1", "1000"]]
