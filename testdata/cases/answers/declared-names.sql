-- A function with a built-in's signature is reached only with its schema.
-- on: every engine
CREATE FUNCTION public.round(numeric, int) RETURNS numeric LANGUAGE sql AS 'SELECT $1 * 2';
CREATE FUNCTION public.abs(text) RETURNS text LANGUAGE sql AS $$ SELECT $1 || '!' $$;
CREATE DOMAIN public.date AS int;
CREATE TABLE t (n numeric(4, 2));
INSERT INTO t VALUES (1.29);

SELECT round(n, 1) = 1.3, public.round(n, 1) = 2.58, pg_catalog.round(n, 1) = 1.3, abs('a'::text), public.abs('b') FROM t;
-- rows: [["t", "t", "t", "a!", "b!"]]

SELECT '7'::public.date + 1, '2020-01-01'::date + 1;
-- rows: [["8", "2020-01-02"]]
