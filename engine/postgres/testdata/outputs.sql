CREATE TABLE t (g int, x int);
INSERT INTO t VALUES (1, 1), (1, 2), (2, 3);

-- Two columns of one expression are two grouping keys.
SELECT x AS a, x AS b FROM t GROUP BY ROLLUP (a, b)
SELECT x AS a, x AS b FROM t GROUP BY ROLLUP (b), a
SELECT x AS a, x AS b FROM t GROUP BY x, ROLLUP (b)
SELECT x AS a, x AS b FROM t GROUP BY ROLLUP (b), x
SELECT x AS a, x AS b FROM t GROUP BY ROLLUP (b)
SELECT x AS a, t.x AS b, count(*) FROM t GROUP BY CUBE (2, 1)
SELECT x + 1 AS a, x + 1 AS b, x + 1 AS c FROM t GROUP BY a, ROLLUP (c)
SELECT x + 1 AS a, x + 1 AS b FROM t GROUP BY ROLLUP (b), x + 1
SELECT x AS a, x AS b, x + 1, grouping(x) FROM t GROUP BY a, ROLLUP (b)
SELECT x AS a, x AS b, x + 1, grouping(x) FROM t GROUP BY ROLLUP (b), a
SELECT x AS a, x AS b, x + 1, grouping(x) FROM t GROUP BY GROUPING SETS (b, a)
SELECT *, x AS b FROM t GROUP BY g, x, ROLLUP (b) HAVING x > 1
SELECT x AS a FROM t GROUP BY x, ROLLUP (a)

-- A set-returning function waits for DISTINCT ON if there is a sort that does not need it.
SELECT DISTINCT ON (g) g, x, generate_series(1, x) + g FROM t ORDER BY g, x DESC
SELECT DISTINCT ON (g % 2) unnest(ARRAY[x, g]) FROM t ORDER BY g % 2, -x
SELECT DISTINCT ON (g) g, generate_series(1, 2) AS n FROM t ORDER BY g, n DESC
SELECT DISTINCT ON (g) g, generate_series(1, 2) FROM t
SELECT DISTINCT ON (n) generate_series(1, x) AS n FROM t ORDER BY n
SELECT DISTINCT ON (g) g, generate_series(2, x) FROM t ORDER BY g, x
SELECT DISTINCT ON (g) g, generate_series(1, 2) FROM t ORDER BY g DESC, x LIMIT 2
SELECT DISTINCT ON (g) g, generate_series(1, count(*)::int) FROM t GROUP BY g ORDER BY g
