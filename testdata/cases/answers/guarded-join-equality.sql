-- An earlier condition guards an equality of an outer join.
-- on: every engine
CREATE TABLE size (n int);
CREATE TABLE box (parts int, size int);
INSERT INTO size VALUES (2), (3);
INSERT INTO box VALUES (0, 2), (3, 2);

SELECT parts, n FROM size RIGHT JOIN box ON size = n AND parts <> 0 AND 6 / parts = n;
-- rows: [["0", ""], ["3", "2"]]
