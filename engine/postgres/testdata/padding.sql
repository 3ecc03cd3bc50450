CREATE TABLE t (id int, c char(3), w char(5), v varchar, n varchar(4), s text, b bpchar);
INSERT INTO t VALUES (1, 'a', 'a', 'a ', 'a ', 'a ', 'a  '), (2, 'b', 'b', 'b', 'b', 'b', 'b'), (3, NULL, 'c', 'c ', NULL, 'c', NULL);
CREATE TABLE keyed (v varchar PRIMARY KEY);
INSERT INTO keyed VALUES ('a'), ('a '), ('b');

SELECT id, c = v, c = n, c = s, c = w, c = b, v = s, c = v::text, c = s::varchar, c < n, c = 'a ', c = 'a '::text FROM t
SELECT id FROM t WHERE c = s AND s = v
SELECT id FROM t WHERE c = v AND v = 'a '
SELECT id FROM t WHERE c = v AND c = 'a'
SELECT id, c IN (v, s), c IN (s, 'x'), v IN (c, 'x'), c IN ('a ', 'x'), c IN ('a '::text, 'x'::text), v IN ('a'::char(2), 'x') FROM t
SELECT id, c = ANY (ARRAY['a ']), c = ANY ('{"a "}'), c = ANY (ARRAY['a ', 'x']::varchar[]), v = ANY (ARRAY[c, w]), s = ANY (ARRAY[c, w]) FROM t
SELECT id, c = coalesce(v, n), c = coalesce(s, v), c = coalesce(n, 'x'), c = 'a ' COLLATE "C" FROM t
SELECT id, coalesce(c, w), coalesce(c, 'x '), coalesce(s, c), coalesce(c, v), CASE WHEN id = 1 THEN c ELSE w END, b FROM t
SELECT coalesce(c, w) AS x FROM t ORDER BY x DESC, id LIMIT 2
SELECT id, concat(coalesce(c, w), '|'), concat(coalesce(c, 'x '), '|'), concat(b, '|'), octet_length(coalesce(c, '')) FROM t
SELECT id, coalesce(c, '') LIKE 'a', coalesce(c, '') LIKE 'a  ', b LIKE 'a', b || '|', length(b), upper(b), b ~ 'a$' FROM t
SELECT concat(x, '|') FROM (SELECT c FROM t UNION ALL SELECT w FROM t) s (x)
SELECT x FROM (SELECT s FROM t UNION ALL SELECT c FROM t) u (x) JOIN keyed ON x = v
SELECT count(*) FROM (SELECT c FROM t UNION SELECT v FROM t) s
SELECT count(*) FROM (SELECT v FROM t UNION SELECT c FROM t) s
SELECT id, (SELECT count(*) FROM keyed WHERE keyed.v = t.c) FROM t
SELECT count(*) FROM t JOIN keyed ON keyed.v = t.c WHERE keyed.v = 'a '
SELECT id, greatest(c, w), nullif(c, v), nullif(c, 'a '), max(b) OVER () FROM t
