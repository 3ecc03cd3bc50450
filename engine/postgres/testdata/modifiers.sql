CREATE DOMAIN short AS varchar(3);
CREATE DOMAIN shorter AS short CHECK (VALUE <> 'no');
CREATE DOMAIN price AS numeric(4, 1);
CREATE DOMAIN flags AS bit(3);
CREATE TABLE t (id int, s shorter, p price, f flags, b bit(3), vb varbit(3), a numeric(3, 1)[], ca char(2)[], z timetz(0),
	i interval, im interval minute, i0 interval(0), r real, q "char", c char(3));
INSERT INTO t VALUES (5, 'abc', 1.3, '101', '101', '101', '{1.3}', '{ab}', '10:00:00+00', '1 day 02:03:04.56', '1 min', '2 s', 0.1, 'h', 'a');

SELECT s = 'abcd', p = 1.25, p = '1.25', f = '1010', b = '1010', vb = '1010', a = '{1.25}', ca = '{abc}', z = '10:00:00.4+00' FROM t
SELECT im = '1 min 30 s', i0 = '1.6 s', im < '61 s', s IN ('abcd', 'x'), b IN ('1010', '0'), coalesce(NULL, s, 'total') FROM t
SELECT b FROM t UNION ALL SELECT '1010'
SELECT a FROM t UNION ALL SELECT '{1.25}'
SELECT CASE WHEN id = 0 THEN vb ELSE '10101' END FROM t
SELECT id::bit(4), id::bit, b::bit(2), b::varbit(1), '1'::bit(3), id::bit(3) = '1010', BIT '101' = b FROM t
SELECT 'abcd'::short, 'abcd'::shorter = 'abcd', 1.25::price, 1.25::price = 1.25, p + 1::price, '1'::flags FROM t
SELECT 'no'::shorter -- fails: violates check constraint
SELECT '{abcd}'::varchar(3)[], '{abcd}'::varchar(3)[] = '{abcd}', a::numeric(2, 0)[], '{a}'::char[], a::text[] FROM t
SELECT '10:00:00.6+00'::timetz(0), '10:00:00.6+00'::timetz(0) = '10:00:00.6+00'
SELECT i::interval(1), (-i)::interval(0), i::interval second(1), i::interval hour, i::interval day to minute FROM t
SELECT INTERVAL '1.55' second(1), INTERVAL(1) '-1.55 s', '1.55 s'::interval(1) = '1.55 s', INTERVAL '90' minute
SELECT 'hello'::"char", q = 'hello', q = 'h', 65::"char", s::"char"::text, q::int FROM t
SELECT length(repeat('x', 70)::name), 'x'::name = 'x'
SELECT r = ANY (ARRAY[0.1]), r IN (0.1, 0.2), r IN (0.1), r IN (0.1, p), r = ANY ('{0.1}'), r <> ALL (ARRAY[0.1, 1]), r < ANY (ARRAY[0.1, 0]) FROM t
SELECT 0.1 = ANY (ARRAY[r, r]), 0.1 IN (r, r), 16777217 = ANY (ARRAY[16777216::real, 0]), id = ANY (ARRAY[5.0, 1]) FROM t
SELECT '5' IN (id, s), '1' IN (1, true), id = ANY (ARRAY[]::int[]) FROM t
SELECT FROM t
SELECT count(*) FROM (SELECT FROM t UNION ALL SELECT FROM t) s
