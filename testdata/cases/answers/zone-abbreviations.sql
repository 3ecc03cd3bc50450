-- An abbreviation means what it meant at the time, first of all in the session's own zone.
-- on: PostgreSQL, both engines
ALTER DATABASE answers SET timezone = 'Asia/Kolkata';
CREATE TABLE t (at timestamp, zone text);
INSERT INTO t VALUES ('2012-06-01', 'MSK'), ('2020-06-01', 'msk'), ('2020-06-01', 'IST'), ('2020-06-01', 'NPT'),
  ('1970-06-01', 'SGT'), ('1943-06-01', 'MMT');

SELECT zone, (at AT TIME ZONE zone) AT TIME ZONE 'UTC' FROM t;
-- rows: [["MSK", "2012-05-31 20:00:00"], ["msk", "2020-05-31 21:00:00"], ["IST", "2020-05-31 18:30:00"], ["NPT", "2020-05-31 18:15:00"], ["SGT", "1970-05-31 16:30:00"], ["MMT", "1943-05-31 18:38:50"]]
