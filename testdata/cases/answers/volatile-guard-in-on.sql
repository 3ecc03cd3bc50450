-- A volatile WHEN guards a subquery in the ON of an outer join.
-- on: every engine
CREATE TABLE a (x int);
CREATE TABLE b (y int);
INSERT INTO a VALUES (1), (2);
INSERT INTO b VALUES (0), (2);

SELECT x, y FROM a LEFT JOIN b ON CASE WHEN random() < 0 THEN (SELECT max(10 / y) FROM b) > x ELSE x = y END;
-- rows: [["1", ""], ["2", "2"]]

SELECT x, y FROM a LEFT JOIN b ON y = 2 AND CASE WHEN random() < 0 THEN (SELECT max(x / y) FROM b) > 0 ELSE x = 1 END;
-- rows: [["1", "2"], ["2", ""]]

SELECT x, y FROM a FULL JOIN b ON x = y AND (random() >= 0 OR (SELECT max(10 / y) FROM b) > 0);
-- rows: [["1", ""], ["2", "2"], ["", "0"]]
