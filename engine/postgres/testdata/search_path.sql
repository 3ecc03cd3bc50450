CREATE SCHEMA first;
CREATE SCHEMA main;
CREATE TABLE first.t AS SELECT 'first' AS a, 1 AS n;
CREATE TABLE public.t AS SELECT 'public' AS a, 2 AS n;
CREATE TABLE main.t AS SELECT 'main' AS a, 3 AS n;
CREATE TABLE first.only_here AS SELECT 1 AS a;
CREATE VIEW main.v AS SELECT a, upper(a) AS u FROM t WHERE n + 1 = 3;
CREATE FUNCTION first.upper(text) RETURNS text LANGUAGE sql AS $$ SELECT 'mine' $$;
CREATE OPERATOR first.+ (leftarg = int, rightarg = int, function = int4mi);
CREATE OPERATOR first.< (leftarg = int, rightarg = int, function = int4gt);
CREATE AGGREGATE first.max(int) (sfunc = int4smaller, stype = int);
CREATE DOMAIN first.date AS int;
ALTER DATABASE names SET search_path = first, pg_catalog, public;

SELECT t.a, p.a, m.a FROM t, public.t p, main.t m
SELECT first.t.a, public.t.a FROM first.t, public.t
SELECT first.t.a, first.t.* FROM t
SELECT a FROM public.only_here -- fails: does not exist
SELECT a FROM main.only_here -- fails: does not exist
SELECT * FROM main.v
SELECT upper(a), pg_catalog.upper(a), upper('x'), pg_catalog.upper('x') FROM t
SELECT n + 1, 5 + 1, n OPERATOR(pg_catalog.+) 1, 1 < 2, n OPERATOR(pg_catalog.<) 2, n + 1::bigint FROM t
SELECT max(n), pg_catalog.max(n) FROM (SELECT n FROM t UNION ALL SELECT n FROM main.t) s
SELECT n FROM t WHERE NOT n >= 5
SELECT n FROM t WHERE 5 > n
SELECT n FROM t WHERE n = 1 AND n + 0 = 1
SELECT '12'::date * 2
SELECT '2020-01-01'::pg_catalog.date - 1
WITH t AS (SELECT 'cte' AS a) SELECT t.a, p.a FROM t, public.t p
