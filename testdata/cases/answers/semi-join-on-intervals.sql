-- A semi or anti join may have nothing but an inequality of intervals.
-- on: every engine
CREATE TABLE task (id int, takes interval);
CREATE TABLE slot (lasts interval);
INSERT INTO task VALUES (1, '1 hour'), (2, '3 days'), (3, NULL);
INSERT INTO slot VALUES ('1 day'), (NULL);

SELECT id FROM task WHERE EXISTS (SELECT FROM slot WHERE takes < lasts);
-- rows: [["1"]]

SELECT id FROM task WHERE NOT EXISTS (SELECT FROM slot WHERE takes < lasts);
-- rows: [["2"], ["3"]]
