-- A numeric is as long as PostgreSQL's, and a product does not overflow on rows that no outer row asks for.
-- on: PostgreSQL, both engines
CREATE TABLE asked (id int PRIMARY KEY);
CREATE TABLE big (id int, v numeric);
INSERT INTO asked VALUES (1), (2);
INSERT INTO big VALUES (1, 3), (2, 1e15000), (3, 1e100000);

SELECT id, (SELECT length(max(v * v)::text) FROM big WHERE big.id = asked.id) FROM asked;
-- rows: [["1", "1"], ["2", "30001"]]

SELECT length((-9e131071 + 0.5)::text);
-- rows: [["131075"]]
