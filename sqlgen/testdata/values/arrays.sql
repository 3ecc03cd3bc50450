-- Arrays of each kind of element, with NULLs, empty ones, and texts that need quotes.
WITH t (n, a, b) AS (VALUES (1, '{1,2,3}'::int[], '{2}'::int[]), (2, '{}', '{}'), (3, NULL, '{1,NULL}'),
  (0, '{NULL,5,5}', NULL), (NULL, '{-1,NULL}', '{NULL}'), (-1, '{2}', '{3,2,1}')) -- not on Trino
a, b, a[1], a[n], a[0], a[-1], a[9]
a[2:], a[:n], a[n:2], a[0:9], a[3:1], a[-5:-1], a[:]
cardinality(a), array_length(a, 1), array_length(a, 2), array_ndims(a), array_lower(a, 1), array_upper(a, n)
a || b, a || n, n || a, array_cat(a, b), array_append(a, n), array_prepend(n, b), a || '{7}'
a @> b, a <@ b, a && b
n = ANY (a), n <> ALL (a), 2 = ANY (b), n = ANY (ARRAY[1, NULL]), n = ANY ('{}'), n <> ALL ('{1,2}')
n < ANY (a), n >= ALL (b) -- not on DuckDB, Trino
a = b, a < b, a <> b, a IS DISTINCT FROM b, a IS NULL, coalesce(a, b), greatest(a, b), nullif(a, b)
array_position(a, n), array_position(a, NULL), array_remove(a, 5), array_remove(a, NULL), array_replace(a, NULL, n)
array_positions(a, 5), array_dims(a), array_to_string(a, ',', '*') -- not on DuckDB, Trino
array_to_string(a, '-'), a::text, a::bigint[], a::text[], ARRAY[n, n + 1], ARRAY[n::float8 / 2], ARRAY[n > 0]
ARRAY[ARRAY[n, 1], ARRAY[2, 3]], (ARRAY[[n, 1], [2, 3]])[2][1], (ARRAY[[n, 1], [2, 3]])[1:2][2:] -- not on DuckDB, Trino
'[0:1]={7,8}'::int[] || a, ('[0:1]={7,8}'::int[])[n] -- not on DuckDB, Trino
SELECT a, count(*) FROM (SELECT a FROM t UNION ALL SELECT b FROM t) u GROUP BY a
SELECT a, row_number() OVER (ORDER BY a), rank() OVER (ORDER BY b DESC) FROM t
SELECT min(a), max(b), count(DISTINCT a) FROM t
SELECT array_agg(n ORDER BY n), array_agg(DISTINCT n % 2), array_agg(n) FILTER (WHERE n > 9) FROM t
SELECT array_agg(n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM t
SELECT n, ARRAY(SELECT u.n FROM t u WHERE u.n < t.n ORDER BY u.n DESC) FROM t
SELECT n, x FROM t, unnest(a) x
SELECT n, x, y, i FROM t, unnest(a, b) WITH ORDINALITY u (x, y, i)
SELECT n, x, i FROM t LEFT JOIN LATERAL unnest(b) WITH ORDINALITY u (x, i) ON x > 1
SELECT n, x, y FROM t, ROWS FROM (unnest(a), generate_series(1, n)) u (x, y)
SELECT n, unnest(a), unnest(b), generate_subscripts(a, 1) FROM t
SELECT count(unnest) FROM (SELECT unnest(a) FROM t) u WHERE unnest > 1
SELECT x.n, y.n FROM t x JOIN t y ON x.n = ANY (y.a)
SELECT x.n, y.n FROM t x JOIN t y ON x.a = y.b

WITH t (s) AS (VALUES ('plain'), (''), ('NULL'), ('a,b'), ('a "b"'), ('back\slash'), (' x'), ('{y}'), ('(z)'), (NULL)) -- not on Trino
ARRAY[s, 'k'], ARRAY[s]::text, (ARRAY[s])[1], ARRAY[s]::varchar(3)[], s = ANY ('{plain,"a,b",""}')
string_to_array(s, ','), string_to_array(s, ''), string_to_array(s, NULL)
ROW(s, 1), ROW(ARRAY[s], ROW(s, NULL::int)), ARRAY[ROW(s, true)], ROW(s)::text
SELECT array_agg(s ORDER BY s), array_agg(t ORDER BY s) FROM t

WITH t (d, at, span, price) AS (VALUES (date '2024-02-29', timestamp '2024-03-01 10:00:00.5', interval '1 day 2 hours',
  1.50::numeric(4, 2)), (NULL, '2000-01-01', '-3 months', 0::numeric(4, 2))) -- not on Trino
ARRAY[d], ARRAY[at], ARRAY[span], ARRAY[price], ROW(d, at, span, price), ARRAY[d]::timestamp[]
ARRAY[price / 3, 1.0], ARRAY['a'::char(3)] -- not on DuckDB, Trino

-- Rows as values have NULLs that are equal, which those written out do not.
WITH t (x, y) AS (VALUES (1, 'a'), (1, NULL), (NULL, NULL), (2, 'b'), (1, 'a')) -- not on Trino
t, t IS NULL, t IS NOT NULL, (t).x, (t).*, t::text
SELECT t, count(*) FROM t GROUP BY t
SELECT count(DISTINCT t), count(t) FROM t
SELECT a.x, b.y FROM t a JOIN t b ON a = b
SELECT a, b, a < b FROM t a, t b
SELECT b, b IS NULL, coalesce(b, a), count(b) OVER () FROM t a LEFT JOIN t b ON a.x = b.x + 1
SELECT r, (r).n FROM (SELECT g AS r FROM (SELECT x, count(*) AS n, rank() OVER (ORDER BY x) FROM t GROUP BY x) g) u
SELECT u.* FROM unnest((SELECT array_agg(t) FROM t)) u (x int, y text)
