-- Instants on both sides of the changes of the clocks in New York, on Lord Howe Island and in Paris.
WITH t (at) AS (VALUES (timestamptz '2024-03-09 17:00Z'), ('2024-03-09 07:30Z'), ('2024-03-10 07:30Z'),
  ('2024-11-03 05:30Z'), ('2024-11-03 06:30:15.25Z'), ('2024-11-02 05:30Z'), ('2024-04-06 14:45Z'),
  ('2024-10-27 00:30Z'), ('2024-02-01 02:00Z'), ('2024-02-10 07:30Z'), (NULL))
at, at::date, at::timestamp, at::time, date(at)
at::text, 'on ' || at, concat(at::date, '/', at::timestamp) -- not on Trino
at, at + interval '1 day', at + interval '24 hours', at - interval '1 month', interval '90 minutes' + at
at, at + interval '1 month 1 day 1 hour' -- not on Trino
at, at - interval '1 day 90 minutes'
at, at - timestamptz '2024-03-09 12:00'
at, age(at, timestamptz '2023-12-31 23:00') -- not on Trino
at, at < '2024-02-01', at = '2024-11-03 01:30', at = '2024-03-10 02:30', at >= date '2024-03-10'
at, at::date < timestamptz '2024-03-10 00:00Z', at::timestamp = timestamptz '2024-03-09 17:00Z'
at, date_trunc('day', at), date_trunc('month', at), date_trunc('week', at)
at, date_trunc('hour', at), date_trunc('minute', at), date_trunc('second', at)
at, date_trunc('day', at, 'Asia/Kolkata')
at, extract(hour FROM at), extract(day FROM at), extract(dow FROM at), date_part('year', at)
at, extract(epoch FROM at), extract(second FROM at)
at, extract(timezone FROM at), extract(timezone_hour FROM at), extract(timezone_minute FROM at)
at, to_char(at, 'YYYY-MM-DD HH24:MI') -- not on Trino
at, at AT TIME ZONE 'UTC', at AT TIME ZONE 'Europe/Paris', at AT LOCAL
at, at AT TIME ZONE 'asia/tokyo' -- not on Trino
at, at AT TIME ZONE 'CET', at AT TIME ZONE 'PST', at AT TIME ZONE 'UTC+3', at AT TIME ZONE '-05:30'
at, at AT TIME ZONE interval '-3 hours -30 minutes'
at AT TIME ZONE 'Mars/Olympus'
SELECT at::date, count(*) FROM t GROUP BY 1
SELECT array_agg(at ORDER BY at) FROM t -- not on Trino
SELECT at, count(*) OVER (ORDER BY at RANGE interval '1 day' PRECEDING) FROM t -- not on Trino
SELECT generate_series(timestamptz '2024-03-09', '2024-03-12', interval '1 day') -- not on Trino
SELECT to_timestamp('2024-07-01 10:00', 'YYYY-MM-DD HH24:MI') -- not on DuckDB, Trino
SELECT current_date = now()::date, localtimestamp = now()::timestamp, date 'today' = current_date
SELECT timestamptz 'now' = now(), date 'tomorrow' - date 'yesterday', timestamptz 'today' = current_date

-- Local times that are skipped, and repeated.
WITH t (ts, zone) AS (VALUES (timestamp '2024-03-10 02:30', 'America/New_York'),
  ('2024-11-03 01:30', 'America/New_York'), ('2024-10-27 02:30', 'Europe/Paris'), ('2024-10-06 02:15', 'UTC'),
  ('2024-04-07 01:45', 'Australia/Lord_Howe'), (NULL, NULL))
ts, ts::timestamptz, ts::date::timestamptz, ts AT LOCAL
ts, ts AT TIME ZONE 'America/New_York', ts AT TIME ZONE 'EST', ts AT TIME ZONE '+02'
ts, ts AT TIME ZONE zone, ts::timestamptz AT TIME ZONE zone
ts AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Paris'

-- Literals whose meaning the settings decide, and some whose meaning they do not.
WITH t AS (SELECT)
date '01/02/03'
date '1.2.2024'
date '13/02/2024'
date 'Jan 5, 2024', date '5-jan-2024', date '2024 September 5', date '20240105', date 'epoch'
date '5 Jan 24'
timestamp 'Fri Jan 05 10:00:00.5 2024', timestamp '2024-01-05T10:00 pm', timestamp '2024-01-05 10:00+05'
timestamptz '2024-07-01 12:00 Europe/Paris', timestamptz '2024-07-01 12:00 PDT', timestamptz '2024-07-01 12:00 -0330'
timestamptz '2024-07-01', timestamptz 'epoch', time 'allballs', time '2024-01-01 10:00', time '10:00+03'
timestamp '2024-01-01 00:00:00.0000005', timestamp '2024-01-01 00:00:00.0000015'
date '2024-02-30'
interval '-1 day 2 hours', interval '-1 2:03:04', interval '-1 day +2 hours', interval '-1-2' -- not on Trino
interval '-1 2:03:04' day to minute, interval '-1 day 2 hours' hour -- not on Trino
(date '2024-01-02')::text, (timestamp '2024-01-02 03:04')::text -- not on Trino

WITH t (s) AS (VALUES ('01/02/03'), ('2024-02-01'), ('February 1, 2024')) -- not on DuckDB, Trino
s::date, s::timestamptz

-- Abbreviations. Moscow's has had several offsets, and Singapore's stands for the region.
WITH t (at) AS (VALUES (timestamp '1970-06-01 12:00'), ('2012-06-01 12:00'), ('2024-01-01 12:00'))
at AT TIME ZONE 'NPT', at AT TIME ZONE 'sgt', at AT TIME ZONE 'EDT', at AT TIME ZONE 'Japan'
at AT TIME ZONE 'MSK' -- not on DuckDB, Trino
timestamptz '2012-06-01 12:00 MSK', timestamptz '2024-06-01 12:00 ZULU'
