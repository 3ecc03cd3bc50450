-- Each division of a long conjunction still waits for its guard.
-- on: every engine
CREATE TABLE t (id int, a int, b int, c int, d int, e int, f int);
INSERT INTO t VALUES (1, 1, 1, 1, 1, 1, 1), (2, 0, 1, 1, 1, 1, 1), (3, 1, 1, 1, 1, 1, 0), (4, 1, 1, 1, 1, 1, 2),
  (5, 1, 1, 1, 1, NULL, 1), (6, 1, 1, 1, 0, 1, 1), (7, 1, 1, 1, 1, 1, 9), (8, 3, 3, 3, 3, 3, 3);

SELECT id FROM t WHERE a <> 0 AND 6 / a <> 3 AND 6 / (6 / a - 3) <> -2 AND b <> 0 AND 6 / b <> 3 AND 6 / (6 / b - 3)
  <> -2 AND c <> 0 AND 6 / c <> 3 AND 6 / (6 / c - 3) <> -2 AND d <> 0 AND 6 / d <> 3 AND 6 / (6 / d - 3) <> -2 AND e
  <> 0 AND 6 / e <> 3 AND 6 / (6 / e - 3) <> -2 AND f <> 0 AND 6 / f <> 3 AND 6 / (6 / f - 3) <> -2;
-- rows: [["1"], ["8"]]

SELECT x.id, y.id FROM t x LEFT JOIN t y ON x.id = y.id AND x.a + y.a <> 0 AND 6 / (x.a + y.a) > 0 AND x.b + y.b <> 0
  AND 6 / (x.b + y.b) > 0 AND x.c + y.c <> 0 AND 6 / (x.c + y.c) > 0 AND x.d + y.d <> 0 AND 6 / (x.d + y.d) > 0 AND
  x.e + y.e <> 0 AND 6 / (x.e + y.e) > 0 AND x.f + y.f <> 0 AND 6 / (x.f + y.f) > 0;
-- rows: [["1", "1"], ["2", ""], ["3", ""], ["4", "4"], ["5", ""], ["6", ""], ["7", ""], ["8", "8"]]

SELECT id FROM t WHERE a || '' NOT LIKE '0%' AND id + b <> 100 AND id + b <> 101 AND id + b <> 102 AND id + b <> 103
  AND id + b <> 104 AND id + b <> 105 AND id + b <> 106 AND id + b <> 107 AND id + b <> 108 AND id + b <> 109 AND id +
  b <> 110 AND id + b <> 111 AND id + b <> 112 AND id + b <> 113 AND id + b <> 114 AND id + b <> 115 AND id + b <> 116
  AND id + b <> 117 AND id + b <> 118 AND id + b <> 119 AND id + b <> 120 AND id + b <> 121 AND id + b <> 122 AND id +
  b <> 123 AND id + b <> 124 AND id + b <> 125 AND id + b <> 126 AND id + b <> 127 AND id + b <> 128 AND id + b <> 129
  AND id + b <> 130 AND id + b <> 131 AND id + b <> 132 AND id + b <> 133 AND id + b <> 134 AND id + b <> 135 AND id +
  b <> 136 AND id + b <> 137 AND id + b <> 138 AND id + b <> 139 AND 6 / a = 2;
-- rows: [["8"]]

-- A rounded quotient that is divided again is computed ahead, but not ahead of its guard.
SELECT id, round(round(round(a * 10.0 / 3, 2) / 7, 2) / 0.5, 1),
  CASE WHEN f <> 0 THEN round(round(1.0 / f, 2) / 2, 2) END FROM t WHERE id IN (1, 3, 7, 8);
-- rows: [["1", "1.0", "0.50"], ["3", "1.0", ""], ["7", "1.0", "0.06"], ["8", "2.9", "0.17"]]
