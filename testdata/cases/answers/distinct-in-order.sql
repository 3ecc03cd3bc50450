-- An aggregate takes DISTINCT values in their order.
-- on: every engine
CREATE TABLE t (id int, s text, v varchar(3));
INSERT INTO t VALUES (5, 'b', 'y'), (2, 'c', 'z'), (0, 'a', 'x'), (1, 'b', 'y');

SELECT string_agg(DISTINCT s, ''), string_agg(DISTINCT v, ''), string_agg(DISTINCT upper(s), '') FROM t;
-- rows: [["abc", "xyz", "ABC"]]

SELECT string_agg(DISTINCT (10 / id)::text, ' ') FILTER (WHERE id > 0) FROM t;
-- rows: [["10 2 5"]]

SELECT string_agg(DISTINCT a.s || b.v, ' ') FROM t a LEFT JOIN t b ON b.id = a.id + 1 GROUP BY a.id > 9;
-- rows: [["ay bz"]]

SELECT string_agg(DISTINCT (10 / id)::text, ' ' ORDER BY (10 / id)::text DESC) FILTER (WHERE id > 0) FROM t;
-- rows: [["5 2 10"]]

SELECT string_agg(DISTINCT s::char(2), ''), string_agg(DISTINCT v, '' ORDER BY v DESC) FROM t;
-- rows: [["abc", "zyx"]]
