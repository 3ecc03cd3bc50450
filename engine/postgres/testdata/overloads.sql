CREATE EXTENSION citext;
CREATE SCHEMA o;
CREATE TABLE t (id int, n numeric, f float8, s text, v varchar(5), ci citext, j jsonb, a int[]);
INSERT INTO t VALUES (1, 1.29, 1.25, 'a', 'a', 'Ab', '{"k": 1}', '{1}'), (2, 2.51, 2.5, 'B', 'B', 'aB', '{"k": 2}', '{2}'),
	(3, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
CREATE FUNCTION round(numeric, int) RETURNS numeric LANGUAGE sql AS 'SELECT trunc($1, $2)';
CREATE FUNCTION round(float8, int) RETURNS text LANGUAGE sql AS $$ SELECT 'mine' $$;
CREATE FUNCTION upper(varchar) RETURNS text LANGUAGE sql AS $$ SELECT 'mine' $$;
CREATE FUNCTION sqrt(int) RETURNS int LANGUAGE sql AS 'SELECT 42';
CREATE FUNCTION format(int) RETURNS text LANGUAGE sql AS $$ SELECT 'mine' $$;
CREATE FUNCTION o.lower(text, int DEFAULT 7) RETURNS text LANGUAGE sql AS 'SELECT $1 || $2';
CREATE FUNCTION o.total(VARIADIC int[]) RETURNS bigint LANGUAGE sql AS 'SELECT sum(x) FROM unnest($1) x';
CREATE FUNCTION o.same(anyelement) RETURNS anyelement LANGUAGE sql AS 'SELECT $1';
CREATE FUNCTION o."Odd ""name"() RETURNS int LANGUAGE sql AS 'SELECT 1';
CREATE FUNCTION o.several() RETURNS SETOF int LANGUAGE sql AS 'VALUES (1), (2)';
CREATE FUNCTION o.coin() RETURNS float8 VOLATILE LANGUAGE sql AS 'SELECT random()';
CREATE FUNCTION blind(varchar, varchar) RETURNS bool LANGUAGE sql AS 'SELECT lower($1) = lower($2)';
CREATE OPERATOR = (leftarg = varchar, rightarg = varchar, function = blind);
CREATE FUNCTION glue(int, text) RETURNS text LANGUAGE sql AS 'SELECT $2 || $1::text';
CREATE OPERATOR + (leftarg = int, rightarg = text, function = glue);
CREATE OPERATOR o.+ (leftarg = int, rightarg = int, function = int4mul);
CREATE OPERATOR o.- (rightarg = int, function = int4abs);
CREATE OPERATOR o.< (leftarg = int, rightarg = int, function = int4gt);
CREATE AGGREGATE o.sum(int) (sfunc = int4mul, stype = int);
CREATE AGGREGATE count(text) (sfunc = textcat, stype = text);
CREATE AGGREGATE o.count(*) (sfunc = int8inc, stype = bigint, initcond = 100);
CREATE FUNCTION roman(int) RETURNS text LANGUAGE sql AS $$ SELECT to_char($1, 'FMRN') $$;
CREATE CAST (int AS text) WITH FUNCTION roman(int);
CREATE TYPE public.date AS ENUM ('late', 'early');
CREATE TYPE double AS ENUM ('b', 'a');
CREATE DOMAIN code AS text;
CREATE TABLE coded (c code);
INSERT INTO coded VALUES ('x');
CREATE FUNCTION reverse(code) RETURNS text LANGUAGE sql AS $$ SELECT 'mine' $$;
CREATE FUNCTION length(code) RETURNS text LANGUAGE sql AS $$ SELECT 'mine' $$;
CREATE VIEW rounded AS SELECT round(n, 1) AS theirs, public.round(n, 1) AS mine FROM t;

SELECT round(n, 1), public.round(n, 1), pg_catalog.round(n, 1), round(f, 1), round(id, 1) FROM t
SELECT * FROM rounded
SELECT upper(s), upper(v), upper('x'), upper('x'::varchar), upper(v::text), pg_catalog.upper(v), public.upper(s) FROM t
SELECT sqrt(id), sqrt(4), sqrt(4.0), pg_catalog.sqrt(4), sqrt(id::bigint), format(id), format('%s', s) FROM t
SELECT o.lower(s), o.lower('A', 1), o.total(id, 2, 3), o.same(f), o.same(v), o."Odd ""name"() FROM t
SELECT o.same(id) + 1, count(*) FROM t GROUP BY o.same(id)
SELECT count(DISTINCT x) FROM (SELECT o.coin() AS x FROM t) s
SELECT o.lower(s, 'one') FROM t -- fails: invalid input syntax
SELECT o.upper(s) FROM t -- fails: does not exist
SELECT public.lower(s) FROM t -- fails: does not exist
SELECT * FROM o.several()
SELECT id FROM t WHERE v = 'A'
SELECT id FROM t WHERE v OPERATOR(pg_catalog.=) 'A'
SELECT id FROM t WHERE s = 'A'
SELECT id FROM t WHERE v::text = 'A'
SELECT id FROM t WHERE v::text = 'A'::text
SELECT id FROM t WHERE v IN ('A', 'b')
SELECT id FROM t WHERE v::text IN ('A', 'B') OR id IN (7, 8) OR f IN (7, 8) OR ci IN ('x', 'y')
SELECT id FROM t WHERE v::text IS DISTINCT FROM 'A'
SELECT v FROM t INTERSECT SELECT 'A'
SELECT id FROM t WHERE v = ANY ('{A}')
SELECT id FROM t WHERE v IN (SELECT 'A'::varchar)
SELECT CASE v WHEN 'A' THEN 1 END FROM t
SELECT id FROM t JOIN (SELECT 'b'::varchar AS v) s USING (v)
SELECT id FROM t WHERE v IS DISTINCT FROM 'A' -- refused: by the database's own operator
SELECT id + s, id + 1, id OPERATOR(o.+) 5, OPERATOR(o.-) id, 2 OPERATOR(o.<) 1, id OPERATOR(pg_catalog.+) 5 FROM t
SELECT id FROM t WHERE id OPERATOR(o.<) ANY (SELECT 2)
SELECT id FROM t WHERE id OPERATOR(o.<) ALL (ARRAY[1, 2])
SELECT 1 OPERATOR(o.*) 2 -- fails: operator does not exist
SELECT o.sum(id + 1), sum(id), count(s ORDER BY id DESC), count(id), o.count(*), o.sum(DISTINCT 2) FILTER (WHERE id > 1) FROM t
SELECT o.sum(id) OVER (ORDER BY id) FROM t
SELECT id, (SELECT count(s) FROM t u WHERE u.id = t.id + 1) FROM t
SELECT 4::text, id::text, CAST(id AS varchar) FROM t
SELECT 'late'::public.date < 'early', 'a'::double < 'b', '2020-01-01'::date + 1
SELECT reverse(c), reverse('ab'::text) FROM coded
SELECT length(c) FROM coded -- refused: for a domain

-- What Weir has no function for is left to the server.
SELECT id FROM t WHERE ci = 'AB' AND ci = 'ab'
SELECT id FROM t WHERE ci LIKE 'ab' AND ci <> s AND ci IN ('ab', 'x')
SELECT count(DISTINCT ci), lower(min(ci)) FROM t
SELECT j ->> 'k', j || '{"l": 1}', (j || '{"l": 1}') = '{"l":1,"k":1}', a || 7, a || '{8}', cardinality(a), ci || 'x' FROM t
SELECT id FROM t WHERE j @> '{"k": 2}'
SELECT s || 1, 1 || s, ascii(current_setting('search_path')) FROM t
SELECT json_build_object('a', id, 'b', NULL), num_nulls(id, 'x', NULL), to_jsonb(v) FROM t
SELECT * FROM o.same(1)
SELECT timeline_id FROM pg_control_checkpoint()
SELECT pg_typeof(c) FROM coded -- refused: "pg_typeof" is not supported
SELECT id::integr FROM t -- fails: did you mean "integer"
