-- Arrays compare by their elements, and not as their text.
WITH t (a, s) AS (SELECT array_agg(n), array_agg(w) FROM (VALUES (1, 1.0, 'a b'), (2, 1.00, 'a'), (3, 10, '"'),
  (4, 9, 'null'), (5, NULL, NULL)) v (k, n, w) GROUP BY k) -- not on DuckDB, Trino
count(DISTINCT a), count(DISTINCT s)
SELECT count(*) FROM t x JOIN t y ON x.a = y.a
SELECT count(*) FROM t WHERE a = '{1.000}' OR a IN ('{9.0}', '{8}')
SELECT count(*) FROM t WHERE a < '{10}'
SELECT count(*) FROM (SELECT a FROM t GROUP BY a) g
