-- Whatever a quotient decides is exact.
WITH t (a, b, n) AS (VALUES (0.30::numeric(10,2), 0.1000::numeric(6,4), 3),
  (35.35::numeric(10,2), 0.0001::numeric(6,4), 100),
  (23::numeric(10,2), 40::numeric(6,4), 8), (-2.01::numeric(10,2), 2::numeric(6,4), 2), (NULL, NULL, NULL))
SELECT DISTINCT a / b, a / n, a / b * 100, a / b + 0.1, -(a / b), abs(a / b), (a / b) / n FROM t
a, a / b = 3, a / b >= 3, a / b < 0.575, a / b IN (3, 0.575), a / 8 = a * b / (8 * b), nullif(a / b, 3)
a, floor(a / b), ceil(a / b), trunc(a / b, 3), round(a / b, 2), round(a / b), sign(a / b - 3), (a / b) % 1
a, (a / b)::int, (a / b)::numeric(12,2), round(a / 7, 5), round(100 * a / 3 / b, 1)
a, round(CASE WHEN n > 3 THEN a / b ELSE a END, 2), round(coalesce(a / b, 0), 2), round(greatest(a / b, 0), 2)
SELECT DISTINCT CASE WHEN n > 2 THEN a / b END, coalesce(a / nullif(b, 2), 0) FROM t
SELECT a FROM t WHERE a = (SELECT avg(u.a) FROM t u, t v WHERE u.n = 100 AND v.n < 9)
SELECT round(q, 2), floor(q), q * 100 >= 57.5 FROM (SELECT a / b AS q FROM t ORDER BY n LIMIT 9) s
SELECT a FROM t WHERE n < (SELECT 0.2 * avg(a - 0.35) + 1 FROM t WHERE n = 100)
SELECT a / b, count(*) FROM (SELECT a, b FROM t UNION ALL SELECT 3, 1) s GROUP BY 1
SELECT count(DISTINCT a / b), max(a / b), floor(min(abs(a / b)) * 1000) FROM t
SELECT a, rank() OVER (ORDER BY least(a / b, 3)) FROM t
SELECT avg(a) = 14.16, round(avg(a * b), 4), round(avg(n), 1), avg(n) = 28.25, round(avg(a) * 25, 0) FROM t
SELECT floor(q) FROM (SELECT a / b FROM t UNION ALL SELECT a FROM t) s (q)
a / (n - 3)

-- No digit of a long number is cut.
WITH t (ts, us, amt, f) AS (VALUES
  (timestamp '2024-01-01 23:59:59.999999', 1704153599999999, 12345678901234.56::numeric(18,2), 1.23456789e-14::float8),
  ('2024-01-02', 1704153600000000, -0.01::numeric(18,2), 2.5))
floor(extract(epoch FROM ts) / 86400), us / 1e6 < 1704153600, us / 1e6, floor(us / 1e6), (us / 1e6)::bigint
amt / 1, round(amt / 1, 2), round(amt / 8, 2), amt / 1 = amt, amt * 0.000001 * 1000000
f::numeric(38,20), f::numeric, f::numeric(5,0), round(f::numeric, 15), f::int

WITH t (s) AS (VALUES ('1.50'), ('-0.000000000000000000123'), ('12345678901234567890.12'))
s::numeric -- not on DuckDB, Trino
s::numeric(38,2)
SELECT s::numeric FROM t WHERE s NOT LIKE '123%'
