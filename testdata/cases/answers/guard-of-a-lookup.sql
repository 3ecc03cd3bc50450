-- A condition on a table that is looked up guards one of the join, although the server would test the cheaper first.
-- on: PostgreSQL
CREATE TABLE item (id int PRIMARY KEY, size int, other int);
CREATE TABLE slot (id int PRIMARY KEY, item int, room int);
INSERT INTO item SELECT n, n, -n FROM generate_series(1, 5000) n;
INSERT INTO slot VALUES (1, 2, 9), (2, 10, 9);
ANALYZE;

/*+ Leading((s i)) IndexJoin(s i) */ SELECT s.id FROM slot s JOIN item i ON i.id = s.item AND i.other IS DISTINCT FROM i.id WHERE abs(i.size) < 3 AND i.size * 1000000000 % 7 < s.room;
-- rows: [["1"]]
