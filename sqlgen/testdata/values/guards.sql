-- What comes first keeps a failing expression from the rows on which it fails.
WITH t (x, s) AS (VALUES (0, 'a'), (1, '1'), (2, '2'), (NULL, NULL), (2147483647, '3'))
x, x > 0 AND 1 / x <= 1, x = 0 OR 2 / x = 1, NOT (x <> 0 AND 4 / x = 2)
x, (x > 0 AND s::int > 1)::int, CASE WHEN x < 9 AND x + 1 > 1 THEN 'yes' ELSE 'no' END
x, x > 0 AND NULL AND 2 / x = 1, s = 'a' OR x IS NULL OR s::int = 2 AND 4 / x = 2
x, coalesce(nullif(x = 0, FALSE), 1 / x = 1), coalesce(x, 1 / x), CASE x WHEN 0 THEN 0 WHEN 1 / x THEN 1 END
x, CASE WHEN x <> 0 THEN 6 / x END, CASE WHEN x <> 0 THEN 6 / x + 1 END, CASE WHEN x = 0 THEN 0 ELSE 6 / x END
SELECT x FROM t WHERE s = 'a' OR s::int = 2
SELECT x FROM t WHERE NOT (x <> 0 AND 2 / x = 1)
SELECT x FROM t ORDER BY x = 0 OR 2 / x = 1, x LIMIT 2
SELECT x <> 0 AND 2 / x = 1, count(*) FROM t GROUP BY 1
SELECT bool_and(x = 0 OR 2 / x >= 0), count(*) FILTER (WHERE x <> 0 AND 2 / x = 1) FROM t
SELECT sum(6 / x) FILTER (WHERE x > 0), max(6 / x) FILTER (WHERE x > 1), avg(s::int) FILTER (WHERE s <> 'a') FROM t
SELECT count(DISTINCT 6 / x) FILTER (WHERE x > 0), count(x + 1) FILTER (WHERE x < 9), count(*) FROM t
SELECT x = 0, sum(6 / x) FILTER (WHERE x > 0) FROM t GROUP BY ROLLUP (1)
SELECT x, sum(6 / x) FILTER (WHERE x > 0) OVER (ORDER BY x), min(s::int) FILTER (WHERE s <> 'a') OVER () FROM t
SELECT x, count(*) FILTER (WHERE x > 0) OVER (ORDER BY x) FROM t
SELECT string_agg(s, ',' ORDER BY 6 / x) FILTER (WHERE x > 0) FROM t -- not on Trino
SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY 6 / x) FILTER (WHERE x > 0) FROM t -- not on Trino
SELECT sum(6 / x) FILTER (WHERE x >= 0) FROM t
