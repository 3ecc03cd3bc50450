-- Nested calls of split_part keep NULL apart from a missing part.
-- on: every engine
CREATE TABLE t (x int, s text);
INSERT INTO t VALUES (1, 'a/b.c?d'), (2, 'a'), (3, NULL), (4, '/.');

SELECT x, '<' || split_part(split_part(split_part(s, '/', 2), '?', 1), '.', -1) || '>' FROM t;
-- rows: [["1", "<c>"], ["2", "<>"], ["3", ""], ["4", "<>"]]

SELECT split_part(split_part(max(s), '/', 2), '', 1) FROM t WHERE x = 1;
-- rows: [["b.c?d"]]
