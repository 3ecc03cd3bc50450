-- A long list of rows may be hashed, and a NULL still leaves the test unknown unless another field differs.
-- on: every engine
CREATE TABLE t (id int PRIMARY KEY, k int, s text);
INSERT INTO t VALUES (1, 1, 's1'), (2, 1, 's2'), (3, NULL, 's2'), (4, NULL, 'x'), (5, 2, NULL), (6, 99, NULL),
  (7, NULL, NULL), (8, 17, 's17');

SELECT id FROM t WHERE (k, s) IN ((1, 's1'), (2, 's2'), (3, 's3'), (4, 's4'), (5, 's5'), (6, 's6'), (7, 's7'), (8,
  's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13, 's13'), (14, 's14'), (15, 's15'), (16, 's16'), (17,
  's17'));
-- rows: [["1"], ["8"]]

SELECT id FROM t WHERE (k, s) NOT IN ((1, 's1'), (2, 's2'), (3, 's3'), (4, 's4'), (5, 's5'), (6, 's6'), (7, 's7'), (8,
  's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13, 's13'), (14, 's14'), (15, 's15'), (16, 's16'), (17,
  's17'));
-- rows: [["2"], ["4"], ["6"]]

SELECT x.id, y.id FROM t x JOIN t y ON x.id = y.id + 1 WHERE (x.k, y.s) IN ((1, 's1'), (2, 's2'), (3, 's3'), (4,
  's4'), (5, 's5'), (6, 's6'), (7, 's7'), (8, 's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13, 's13'),
  (14, 's14'), (15, 's15'), (16, 's16'), (17, 's17'));
-- rows: [["2", "1"]]

SELECT x.id, y.id FROM t x JOIN t y ON x.id = y.id + 1 WHERE (x.k, y.s) NOT IN ((1, 's1'), (2, 's2'), (3, 's3'), (4,
  's4'), (5, 's5'), (6, 's6'), (7, 's7'), (8, 's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13, 's13'),
  (14, 's14'), (15, 's15'), (16, 's16'), (17, 's17'));
-- rows: [["5", "4"], ["6", "5"]]

SELECT x.id, y.id FROM t x LEFT JOIN t y ON x.id = y.id AND (y.k, y.s) NOT IN ((1, 's1'), (2, 's2'), (3, 's3'), (4,
  's4'), (5, 's5'), (6, 's6'), (7, 's7'), (8, 's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13, 's13'),
  (14, 's14'), (15, 's15'), (16, 's16'), (17, 's17'));
-- rows: [["2", "2"], ["4", "4"], ["6", "6"], ["8", ""], ["7", ""], ["5", ""], ["1", ""], ["3", ""]]

SELECT min(id) FROM t GROUP BY k HAVING (count(*), min(s)) IN ((1, 's1'), (2, 's2'), (3, 's3'), (4, 's4'), (5, 's5'),
  (6, 's6'), (7, 's7'), (8, 's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13, 's13'), (14, 's14'), (15,
  's15'), (16, 's16'), (17, 's17'));
-- rows: []

SELECT id FROM t x WHERE EXISTS (SELECT FROM t y WHERE y.id >= x.id AND (x.k, y.s) IN ((1, 's1'), (2, 's2'), (3,
  's3'), (4, 's4'), (5, 's5'), (6, 's6'), (7, 's7'), (8, 's8'), (9, 's9'), (10, 's10'), (11, 's11'), (12, 's12'), (13,
  's13'), (14, 's14'), (15, 's15'), (16, 's16'), (17, 's17')));
-- rows: [["1"], ["8"]]
