WITH t (i) AS (VALUES (interval '1 year'), ('1 month -1 day'), ('30 days'), ('1 month'), ('50 hours'), ('0'),
  ('-1 year -5 months -3 days -01:30:15.25'), ('1 day -1 hour'), ('-1 day +00:00:01'), ('13 months 40 days'),
  (NULL)) -- not on Trino
i, i::text, 'x' || i
i, extract(epoch FROM i), date_part('epoch', i)
i, extract(year FROM i), extract(quarter FROM i), extract(month FROM i), extract(week FROM i), extract(day FROM i)
i, extract(hour FROM i), extract(minute FROM i), extract(second FROM i), extract(decade FROM i)
i, extract(millisecond FROM i), extract(microseconds FROM i), extract(century FROM i)
i, date_trunc('year', i), date_trunc('quarter', i), date_trunc('month', i), date_trunc('day', i)
i, date_trunc('hour', i), date_trunc('minute', i), date_trunc('second', i)
i, i < '30 days', i = '1 month', i = '23 hours', i > '-1 day', i IN ('360 days', '29 days')
i, -i, i + i, i - interval '1 month', i + interval '1 month', i + interval '30 days'
i, i * 2, i * 0.3, 1.5 * i, i / 7, i / -2.5
i, timestamp '2024-01-31 10:00' + i, date '2024-03-31' - i, time '23:00' + i, timestamptz '2024-02-09 12:00' + i
i, i::time
SELECT sum(i), avg(i), min(i), max(i), count(DISTINCT i) FROM t
SELECT sum(i) FILTER (WHERE i < '0'), avg(i) FILTER (WHERE i > '100 years'), sum(i) FILTER (WHERE false) FROM t
SELECT i, sum(i) OVER (ORDER BY i), avg(i) OVER (ORDER BY i), rank() OVER (ORDER BY i) FROM t
SELECT sum(DISTINCT i) FROM t WHERE i <> '30 days'
SELECT i, (SELECT count(*) FROM t u WHERE u.i < t.i), (SELECT max(date '2024-02-01' + t.i + u.i) FROM t u) FROM t

-- A month and 30 days are equal, and are not the same.
WITH t (d) AS (VALUES (date '2025-02-01'), ('2025-07-01'), ('2025-04-01'))
d + interval '1 month', d + interval '30 days', d + interval '720 hours'
d + interval '1 year' > d + interval '360 days', d - interval '1 month' = d - interval '30 days'
SELECT d FROM t WHERE d + 29 > d + interval '1 month' OR d + 29 > d + interval '30 days'
SELECT d FROM t WHERE d + 30 >= d + interval '1 month' AND d + 30 >= d + interval '30 days'
SELECT max(d + interval '1 month'), max(d + interval '30 days'), min(d + interval '1 month') FROM t
SELECT d + interval '1 month', d + interval '30 days', count(*) FROM t GROUP BY 1, 2
SELECT d + interval '1 month' FROM t UNION ALL SELECT d + interval '30 days' FROM t
SELECT count(*) OVER (ORDER BY d RANGE interval '2 months' PRECEDING),
  count(*) OVER (ORDER BY d RANGE interval '60 days' PRECEDING), d FROM t

WITH t (a, b) AS (VALUES (timestamp '2024-01-01', timestamp '2024-01-02 03:00'),
  ('2024-03-01', '2024-01-31 01:00:00.5'), ('2023-02-28 12:00', '2024-03-31'), (NULL, NULL))
b - a, extract(epoch FROM b - a), extract(day FROM b - a), b - a > interval '1 day', b::date - a::date
age(b, a), b::time - a::time, b::time::interval -- not on Trino
SELECT extract(epoch FROM sum(b - a)), max(b - a) FROM t
SELECT sum(b - a), avg(b - a) FROM t WHERE a < '2024-02-01'
