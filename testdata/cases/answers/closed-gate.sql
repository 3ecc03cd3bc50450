-- A condition that reads no column, and is not TRUE, keeps an aggregate below it from running.
-- on: every engine
CREATE TABLE t (x int);
INSERT INTO t VALUES (0), (2);

SELECT * FROM (SELECT sum(6 / x) FROM t) s WHERE $1::int > 0;
-- params: ["0"]
-- rows: []

SELECT * FROM (SELECT sum(6 / x) FROM t) s WHERE now() < '2000-01-01 00:00+00';
-- rows: []
