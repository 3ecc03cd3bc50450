CREATE COLLATION ci (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE COLLATION numbers (provider = icu, locale = 'en-u-kn');
CREATE DOMAIN loose AS text COLLATE ci;
CREATE TABLE t (id int PRIMARY KEY, d text, c text COLLATE "C", e text COLLATE "en-x-icu", i text COLLATE ci,
	l loose, n name, v varchar(8) COLLATE numbers, a text[] COLLATE "en-x-icu");
INSERT INTO t SELECT row_number() OVER (), s, s, s, s, s, s, s, ARRAY[s]
FROM unnest(ARRAY['a', 'A', 'b', 'B', 'é', 'É', 'x10', 'x9', 'Straße', NULL]) s;
CREATE TABLE exact (s text PRIMARY KEY);
INSERT INTO exact VALUES ('a'), ('A'), ('b');
CREATE TABLE blind (s text COLLATE ci PRIMARY KEY);
INSERT INTO blind VALUES ('a'), ('B');
CREATE TABLE to_blind (i text COLLATE ci NOT NULL REFERENCES blind);
INSERT INTO to_blind VALUES ('A'), ('b');
CREATE TABLE twice (s text COLLATE ci);
CREATE UNIQUE INDEX ON twice (s COLLATE "C");
INSERT INTO twice VALUES ('a'), ('A');
CREATE FUNCTION shout(text) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT upper($1)';
CREATE VIEW by_bytes AS SELECT id, d COLLATE "C" AS s FROM t;

SELECT id FROM t WHERE d < 'b' AND d > 'B'
SELECT id FROM t WHERE e > 'a' AND e < 'B'
SELECT id FROM t WHERE c > 'B' AND c < 'a'
SELECT id FROM t WHERE v > 'x9' AND v < 'x11'
SELECT id FROM t WHERE v BETWEEN 'x9' AND 'x10'
SELECT id FROM t WHERE i = 'a' AND i = 'A'
SELECT id FROM t WHERE i = 'a' AND i <> 'A'
SELECT id FROM t WHERE i IN ('a', 'b') AND i IN ('A', 'c')
SELECT id, i, ascii(i) FROM t WHERE i = 'a' AND ascii(i) = 65
SELECT id FROM t WHERE l = 'É'
SELECT id FROM t WHERE i LIKE 'a'
SELECT id FROM t WHERE i || '' = 'B'
SELECT id FROM t WHERE i COLLATE "C" = 'B'
SELECT id FROM t WHERE d = 'B' COLLATE ci
SELECT id FROM t WHERE d COLLATE ci IN ('A', 'x')
SELECT id FROM t WHERE d IN ('A', 'x' COLLATE ci)
SELECT id FROM t WHERE 'A' IN (d, i)
SELECT id FROM t WHERE 'B' IN (c, e)
SELECT id FROM t WHERE d = ANY (ARRAY['A' COLLATE ci, 'x'])
SELECT id FROM t WHERE d::loose = 'A'
SELECT id FROM t WHERE i::varchar(1) = 'A'
SELECT id FROM t WHERE i::char(2) = 'A'
SELECT id FROM t WHERE n < 'a'
SELECT id FROM t WHERE n::text < 'a'
SELECT id FROM t WHERE d::name < 'a'
SELECT id FROM t WHERE a::text < '{B}'
SELECT id FROM t WHERE a < '{B}'
SELECT id FROM t WHERE e COLLATE "default" < 'B'
SELECT id FROM t WHERE (e COLLATE "C") COLLATE ci = 'A'
SELECT id FROM t WHERE lower(e COLLATE "C") < i
SELECT id FROM t WHERE coalesce(d, i) = 'A'
SELECT id FROM t WHERE CASE WHEN id > 0 THEN d ELSE i END = 'A'
SELECT id FROM t WHERE CASE i WHEN 'A' THEN true END
SELECT id FROM t WHERE nullif(i, 'A') IS NULL
SELECT id FROM t WHERE i IS NOT DISTINCT FROM 'A'
SELECT id FROM t WHERE (i, id) < ('A', 2)
SELECT id FROM t WHERE shout(c) = shout('é')
SELECT id FROM t WHERE shout(i) = 'a'
SELECT id FROM t WHERE strpos(i, 'A') = 1
SELECT id FROM t WHERE d = (SELECT i FROM t WHERE id = 1)
SELECT id FROM t WHERE d IN (SELECT i FROM t WHERE id = 1)
SELECT id FROM t WHERE d NOT IN (SELECT s FROM blind)
SELECT id, c || e FROM t
SELECT id FROM t WHERE (c || e) COLLATE "C" < 'a'
SELECT id FROM t WHERE c = e -- fails: could not determine which collation
SELECT id FROM t WHERE strpos(c, e) = 1 -- fails: could not determine which collation
SELECT id FROM t ORDER BY c || e -- fails: could not determine which collation
SELECT id FROM t WHERE d COLLATE "C" < d COLLATE ci -- fails: collation mismatch
SELECT id COLLATE "C" FROM t -- fails: collations are not supported by type integer
SELECT d COLLATE nowhere FROM t -- fails: collation "nowhere" does not exist

-- Constants meet the rules that columns do.
SELECT 'a' < 'B', 'a' < 'B' COLLATE "C", 'a' < 'B' COLLATE "en-x-icu", 'a' = 'A' COLLATE ci, 'a' IN ('A' COLLATE ci, 'b')
SELECT greatest('a', 'B'), least('a', 'B' COLLATE "en-x-icu"), nullif('a', 'A' COLLATE ci), 'b' BETWEEN 'A' AND 'C'
SELECT lower('É'), upper('é' COLLATE "C"), upper('ß' COLLATE "en-x-icu"), upper('i' COLLATE "tr-x-icu"), initcap('o''x')
SELECT 'É' ILIKE 'é', 'É' ~* 'é', 'é' ~ '\w', 'é' ~ '[[:alpha:]]', 'é' SIMILAR TO '[[:alpha:]]', 'a' LIKE 'A' COLLATE ci
SELECT regexp_replace('abc', 'a|ab', 'x'), substring('abcd' FROM '(a|ab)(c|bcd)'), 'ab' ~ '\mab\M', replace('aA' COLLATE ci, 'a', 'x')
SELECT chr(97) < chr(66), 1::text || 'a' < '1B', concat(1, 'a') < '1B', lower(chr(201))
SELECT min(x), max(x) FROM (VALUES ('a'), ('B')) v (x)
SELECT x < 'B' FROM (SELECT 'a' AS x) s
SELECT x < 'B' COLLATE "C", x < 'B' FROM (SELECT 'a' COLLATE "en-x-icu" AS x) s
SELECT id FROM (SELECT id, d COLLATE ci AS x FROM t) s WHERE x = 'a' COLLATE "C"

-- Sorting and grouping
SELECT d FROM t ORDER BY d COLLATE "en-x-icu" LIMIT 3
SELECT e FROM t ORDER BY e COLLATE "C" LIMIT 3
SELECT s FROM by_bytes ORDER BY s LIMIT 3
SELECT v FROM t WHERE v LIKE 'x%' ORDER BY v LIMIT 1
SELECT min(e), min(c), min(d), min(e COLLATE "C"), max(v), min(d COLLATE "C") < min(e) FROM t
SELECT count(DISTINCT i), count(DISTINCT d), count(DISTINCT d COLLATE ci), count(DISTINCT i COLLATE "C") FROM t
SELECT count(*) FROM t GROUP BY d COLLATE ci
SELECT count(*) FROM (SELECT DISTINCT s COLLATE ci FROM exact) s
SELECT string_agg(d, ',' ORDER BY d COLLATE "en-x-icu"), string_agg(c, ',' ORDER BY id) < 'B' FROM t
SELECT id, rank() OVER (ORDER BY d COLLATE ci), count(*) OVER (PARTITION BY i), lag(i, 1, 'a') OVER (ORDER BY id) = 'A' FROM t
SELECT percentile_disc(0.3) WITHIN GROUP (ORDER BY e COLLATE "C") FROM t
SELECT count(*) FROM (SELECT d FROM t UNION SELECT i FROM t) s
SELECT count(*) FROM (SELECT d COLLATE "C" FROM t UNION SELECT i FROM t) s
SELECT count(*) FROM (SELECT d FROM t EXCEPT SELECT s FROM blind) s
SELECT count(*) FROM (SELECT s FROM blind INTERSECT SELECT 'b') s
SELECT count(*) FROM (SELECT c FROM t UNION ALL SELECT e FROM t) s
SELECT count(*) FROM (SELECT d FROM t UNION ALL SELECT i FROM t) s (x) WHERE x = 'a'
SELECT count(DISTINCT x) FROM (VALUES ('a' COLLATE ci), ('A')) v (x)
WITH RECURSIVE r (s) AS (SELECT s FROM blind UNION SELECT upper(s) FROM r) SELECT count(*) FROM r

-- Keys and classes of equal columns
SELECT count(*) FROM t LEFT JOIN exact ON exact.s = t.i
SELECT count(*) FROM t LEFT JOIN twice ON twice.s = t.i
SELECT count(*) FROM (SELECT DISTINCT s FROM twice) s
SELECT count(*) FROM t JOIN exact ON exact.s = t.i WHERE t.i = 'a'
SELECT exact.s FROM t JOIN exact ON exact.s = t.i WHERE exact.s = 'a'
SELECT blind.s FROM to_blind JOIN blind ON blind.s = to_blind.i
SELECT t.i FROM t JOIN blind ON blind.s = t.i WHERE ascii(blind.s) = 97
SELECT count(*) FROM to_blind JOIN blind ON blind.s = to_blind.i COLLATE "C"
SELECT id, (SELECT count(*) FROM exact WHERE ascii(s) <= ascii(t.i)) FROM t
SELECT id, (SELECT max(t.i || s COLLATE "C") FROM exact) FROM t
SELECT s FROM exact JOIN blind USING (s)
SELECT count(*) FROM exact FULL JOIN blind USING (s) WHERE s = 'b'
