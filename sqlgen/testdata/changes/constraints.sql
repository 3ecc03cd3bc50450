CREATE TABLE team (id serial PRIMARY KEY, name text NOT NULL CHECK (name <> ''), gone bool NOT NULL DEFAULT false,
  loud text GENERATED ALWAYS AS (upper(name)) STORED, tags text[] DEFAULT '{}', code char(3));
CREATE UNIQUE INDEX living ON team (lower(name)) WHERE NOT gone;
CREATE TABLE member (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  team int REFERENCES team ON DELETE CASCADE ON UPDATE CASCADE, boss int REFERENCES member ON DELETE SET NULL,
  badge int, UNIQUE NULLS NOT DISTINCT (team, badge));
CREATE TABLE shift (member int DEFAULT 103 REFERENCES member ON DELETE SET DEFAULT DEFERRABLE, day int);
CREATE TABLE debt (team int REFERENCES team, amount int);
CREATE TABLE event (day int, what text) PARTITION BY RANGE (day);
CREATE TABLE early PARTITION OF event FOR VALUES FROM (0) TO (10);
CREATE TABLE late PARTITION OF event FOR VALUES FROM (10) TO (20);
INSERT INTO team (id, name, gone) VALUES (101, 'Red', false), (102, 'Blue', false), (103, 'red', true);
INSERT INTO member OVERRIDING SYSTEM VALUE VALUES (101, 101, NULL, 1), (102, 101, 101, NULL), (103, 102, 101, 1);
INSERT INTO shift VALUES (101, 1), (103, 2);
INSERT INTO debt VALUES (102, 5);
INSERT INTO event VALUES (1, 'a'), (11, 'b'), (2, 'c');

INSERT INTO team (name) VALUES ('Green'), ('Gold') RETURNING *
INSERT INTO team (id, name, code) VALUES (DEFAULT, 'a', 'x'), (7, 'b', 'xyz  '), (DEFAULT, 'c', NULL) RETURNING id, code::text
INSERT INTO team (name) SELECT what FROM event ORDER BY day DESC
INSERT INTO team (name) VALUES ('')
INSERT INTO team (name) VALUES ('RED')
INSERT INTO team (name, gone) VALUES ('RED', true)
INSERT INTO team AS t (name, tags) VALUES ('RED', '{a}'), ('New', '{b}') ON CONFLICT (lower(name)) WHERE NOT t.gone
  DO UPDATE SET tags = t.tags || excluded.tags, name = excluded.name RETURNING id, loud, tags
INSERT INTO team (name) VALUES ('RED') ON CONFLICT (lower(name)) DO NOTHING
INSERT INTO team (id, name) VALUES (101, '') ON CONFLICT DO NOTHING
INSERT INTO member (team) VALUES (101)
INSERT INTO member (team) VALUES (101), (102) ON CONFLICT (badge, team) DO UPDATE SET badge = 2
INSERT INTO member (id, team) OVERRIDING USER VALUE VALUES (50, 103)
INSERT INTO member (team) VALUES (104)
WITH t AS (INSERT INTO team (name) VALUES ('New') RETURNING id) INSERT INTO member (team) TABLE t
WITH t AS (INSERT INTO team (name) VALUES ('New') RETURNING id), d AS (INSERT INTO debt TABLE t RETURNING team)
  SELECT count(*) FROM d JOIN team ON team.id = d.team

UPDATE team SET name = name || '!', tags = array_append(tags, name) RETURNING loud
UPDATE team SET gone = false
UPDATE team SET id = 110 WHERE id = 101
UPDATE team SET id = 110 WHERE id = 102
UPDATE team SET id = DEFAULT WHERE gone
UPDATE member SET team = 104
UPDATE event SET day = day + 9
UPDATE event SET day = day + 10
UPDATE early SET day = day + 1 RETURNING *
UPDATE early SET day = 15

DELETE FROM team WHERE id = 101
DELETE FROM team WHERE id = 102
DELETE FROM member WHERE id = 101 RETURNING old, new
WITH paid AS (DELETE FROM debt) DELETE FROM team WHERE gone OR id = 101
DELETE FROM late
DELETE FROM event WHERE day < 2
