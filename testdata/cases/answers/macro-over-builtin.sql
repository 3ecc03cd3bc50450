-- A macro that hides a built-in counts in a view, and not in what Weir adds to a query.
-- on: DuckDB
CREATE TABLE t (a decimal(4,1), s text);
INSERT INTO t VALUES (0.3, 'Ab');
CREATE MACRO round(x) AS 0;
CREATE MACRO lower(x) AS 'macro';
CREATE VIEW v AS SELECT lower(s) AS l FROM t;

SELECT s FROM t WHERE a / 0.1 = 3;
-- rows: [["Ab"]]

SELECT l, pg_catalog.lower(s) FROM v, t;
-- rows: [["macro", "ab"]]
