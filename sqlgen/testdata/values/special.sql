-- Infinite dates and timestamps.
WITH t (d, ts) AS (VALUES (date 'infinity', timestamp 'infinity'), ('-infinity', '-infinity'),
  ('2024-02-29', '2024-02-29 10:00'), (NULL, NULL)) -- not on Trino
d, ts, ts::timestamptz, ts::date, d::timestamp, d::text, ts::text, isfinite(d), isfinite(ts)
ts, ts::time, ts::time IS NULL
d, d + 1, d - 7, d + interval '1 month', ts - interval '1 day', d + time '10:00', ts::timestamptz + interval '1 day'
d, d > '2025-01-01', ts < 'infinity', d = ts, ts > '-infinity', least(d, '2000-01-01')
d, extract(year FROM d), extract(month FROM d), date_part('year', ts), date_part('dow', ts), extract(decade FROM ts)
d, coalesce(extract(day FROM d), 0), extract(hour FROM ts) IS NULL, extract(year FROM d) > 3000
d, extract(year FROM d) * 100 + extract(quarter FROM d), extract(year FROM ts)::text
ts, date_trunc('month', ts), date_trunc('hour', ts::timestamptz), to_char(ts, 'YYYY'), ts AT TIME ZONE 'Europe/Paris'
d - date '2020-01-01'
ts, extract(epoch FROM ts) -- not on DuckDB
ts, date_part('epoch', ts)
ts, ts - timestamp '2020-01-01', age(ts, timestamp '2020-01-01') -- not on DuckDB
SELECT min(d), max(ts), count(DISTINCT d) FROM t
SELECT d, count(*) OVER (ORDER BY ts RANGE BETWEEN interval '1 day' PRECEDING AND CURRENT ROW) FROM t

WITH t (i) AS (VALUES (interval 'infinity'), ('-infinity'), ('1 day'), (NULL)) -- not on DuckDB, Trino
i, -i, i * -2, i / 2, i + interval '1 day', timestamp '2024-01-01' + i, timestamptz '2024-01-01' - i, i > '9000 years'
i, extract(day FROM i), extract(month FROM i), extract(epoch FROM i), date_trunc('hour', i), isfinite(i), i::text
i - i
i * 0
time '10:00' + i
timestamp 'infinity' + i
SELECT sum(i), avg(i), max(i) FROM t WHERE i > '0'
SELECT i, count(*) OVER (ORDER BY i RANGE BETWEEN interval 'infinity' PRECEDING AND 'infinity' FOLLOWING) FROM t

WITH t (n) AS (VALUES (numeric 'NaN'), ('Infinity'), ('-inf'), (-2.5), (1e40), (NULL)) -- not on DuckDB, Trino
n, -n, abs(n), sign(n), n + 1, n - n, n * 0, n * -2, n / 3, 3 / n, n % 2, 2 % n, div(n, 2), n / n
n, round(n), round(n, 1), trunc(n), floor(n), ceil(n), n::float8, n::text, n::float8::numeric, greatest(n, 0)
n, n = 'NaN', n > 1e100, n < 'inf', n IN ('nan', 1), n = 'NaN'::float8
SELECT n, sqrt(n), ln(n), log(n), exp(n), power(n, 2), power(0.5, n), log(2, n), log(n, 2) FROM t WHERE n > 1e50
SELECT exp(n), power(n, 3), power(n, -1), n ^ 0 FROM t WHERE n < -3
SELECT n::numeric(5,2), n / 0 FROM t WHERE n = 'NaN'
SELECT n::numeric(5,2) FROM t WHERE n = 'inf'
SELECT n::int FROM t WHERE n = 'NaN'
SELECT sum(n), avg(n), min(n), max(n), variance(n), stddev_pop(n), count(DISTINCT n) FROM t
SELECT sum(n), avg(n), var_pop(n) FROM t WHERE n < 0
SELECT n, count(*) OVER (ORDER BY n RANGE BETWEEN 'inf' PRECEDING AND 'inf' PRECEDING) FROM t

-- NaN is the greatest number, and equals itself.
WITH t (f, r) AS (VALUES (float8 'NaN', real 'NaN'), ('inf', 'inf'), ('-inf', '-inf'), (0.5, 180.1), (1e15, 1e6),
  (-1e-5, 0.3), (NULL, NULL))
f, r, f < 1, NOT (f < 1), f > 1, f >= f, f = f, f <> f, r <= 'inf', f = 'NaN', f IN (0.5, 'NaN'), f BETWEEN 0 AND 'NaN'
f, f > r, f = r, f IS DISTINCT FROM r, nullif(f, 'NaN'), greatest(f, 1), least(f, 1)
f, f + 1, f * 0, -f, abs(f), sign(f), round(f), floor(f), f / 2
f::text, r::text -- not on Trino
f, f::numeric, r::numeric
SELECT r::numeric = 180.1, r::numeric(12,7), r::numeric * 3 FROM t WHERE r BETWEEN 0 AND 1e7
SELECT f FROM t WHERE NOT (f < 1)
SELECT min(f), max(f), max(r), sum(f), count(DISTINCT f) FROM t
SELECT f, rank() OVER (ORDER BY f DESC), max(f) OVER (ORDER BY r DESC) FROM t
SELECT f FROM t ORDER BY f DESC NULLS LAST LIMIT 2
SELECT f FROM t ORDER BY f NULLS FIRST LIMIT 3
SELECT a.f FROM t a JOIN t b ON a.f = b.f
SELECT a.f, count(*) FROM t a JOIN t b ON a.f < b.f GROUP BY 1
SELECT f FROM t WHERE f IN (SELECT r FROM t)
SELECT f FROM t WHERE f NOT IN (SELECT r FROM t WHERE r > 0)
SELECT f, count(*) OVER (ORDER BY f RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM t
SELECT f, count(*) OVER (ORDER BY f RANGE BETWEEN 'inf' PRECEDING AND 'inf' FOLLOWING) FROM t
SELECT f, count(*) OVER (ORDER BY f DESC RANGE BETWEEN 'inf' PRECEDING AND CURRENT ROW) FROM t
SELECT f, count(*) OVER (ORDER BY f RANGE BETWEEN CURRENT ROW AND 'inf' FOLLOWING) FROM t
SELECT f, count(*) OVER (ORDER BY f RANGE BETWEEN 'inf' PRECEDING AND 1 FOLLOWING) FROM t
SELECT f, count(*) OVER (ORDER BY f RANGE BETWEEN 'inf' FOLLOWING AND 'inf' FOLLOWING) FROM t -- not on DuckDB, Trino
SELECT f, count(*) OVER (ORDER BY f RANGE 'nan' PRECEDING) FROM t

WITH t (d, c) AS (VALUES (date '0044-03-15 BC', time '24:00'), ('0001-01-01', '00:00:00.5')) -- not on Trino
d, c, d::timestamp, d::text, d::timestamp::text, d::timestamptz, c::text, extract(year FROM d)
