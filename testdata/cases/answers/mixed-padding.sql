-- A char(n) keeps its blanks beside other lengths, and a varchar of any length compares with it as a char.
-- on: every engine
CREATE TABLE t (id int, c char(3), w char(5), v varchar, s text);
INSERT INTO t VALUES (1, 'a', 'a', 'a ', 'a '), (2, NULL, 'b', NULL, 'b');

SELECT coalesce(c, w), coalesce(c, 'x '), concat(coalesce(c, w), '|'), coalesce(v, s) FROM t;
-- rows: [["a  ", "a  ", "a  |", "a "], ["b    ", "x ", "b    |", "b"]]

SELECT c = v, c = s, c = v::text, c IN (s, 'x'), nullif(c, s) FROM t WHERE id = 1;
-- rows: [["t", "f", "f", "f", "a"]]

SELECT count(*) FROM (SELECT v FROM t UNION SELECT c FROM t) u;
-- rows: [["3"]]

SELECT c FROM t WHERE id = 1 UNION ALL SELECT w FROM t UNION ALL SELECT 'all ';
-- rows: [["a  "], ["a    "], ["b    "], ["all "]]
