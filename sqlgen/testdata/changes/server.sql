CREATE EXTENSION citext;
CREATE EXTENSION hstore;
CREATE TYPE phase AS ENUM ('new', 'done');
CREATE TYPE spot AS (x int, marks text[]);
CREATE TABLE task (id bigint PRIMARY KEY, rank int, phase phase, title text, owner citext, doc json, args jsonb,
  steps int[], spot spot, due timestamp, labels hstore);
CREATE TABLE trail (task bigint);
CREATE FUNCTION note(id bigint) RETURNS int LANGUAGE plpgsql AS 'BEGIN INSERT INTO trail VALUES (id); RETURN 1; END';
CREATE FUNCTION label(task) RETURNS text STABLE LANGUAGE sql AS 'SELECT $1.title || $1.id';
INSERT INTO task VALUES (1, 2, 'new', 'b', 'Ann', '{"z": 1,  "a": [2]}', '{"a": {"b": 1}}', '{1,2,3}', '(1,{p})', '2024-03-05'),
  (2, 3, 'new', 'c', NULL, '{}', '{}', NULL, NULL, NULL), (3, 1, 'done', 'a', 'ann', NULL, NULL, '{}', '(,)', '2024-04-01');

WITH noted AS (SELECT id, note(id) FROM task WHERE phase = 'new') UPDATE task SET rank = 0 FROM noted WHERE task.id = noted.id
SELECT id FROM (SELECT id, note(id) FROM task) t
SELECT count(*) FROM (SELECT note(id) FROM task) t
SELECT n FROM (SELECT count(*) AS n, sum(note(id)) FROM task) t
SELECT id FROM (SELECT id, note(id) FROM task UNION ALL SELECT 7, note(7)) t
WITH gone AS (DELETE FROM task WHERE id < 3 RETURNING id, note(id)) SELECT count(*) FROM gone
WITH gone AS (DELETE FROM task WHERE id < 3 RETURNING note(id)) SELECT 1

SELECT e.key, doc -> 'a' ->> 0, doc #> '{a,0}', coalesce(json_build_array(id), '[]'::json) FROM task, json_each(doc) e
SELECT args #> '{a,b}', args #>> ARRAY['a', 'b'], args - '{a}'::text[], args - 'a' FROM task
UPDATE task SET args = jsonb_set(args, '{n}', (SELECT to_jsonb(count(*)) FROM task)) WHERE steps && ARRAY(SELECT rank FROM task)
UPDATE task SET doc = args, args = doc
SELECT t.*, count(*) FROM task t, task other WHERE other.rank <= t.rank GROUP BY t.id
SELECT t.doc, count(*) FROM task t GROUP BY t.id, ROLLUP (t.rank)
SELECT coalesce(owner, title), CASE WHEN id = 1 THEN title ELSE owner END FROM task
SELECT x'1f'::int, id::bit(2) & b'01', b'10' = '10'::varbit, b'1' || '01'::varbit FROM task
SELECT coalesce(NULL::varbit, b'10'), coalesce(b'1', '01'::varbit), coalesce(NULL::oid, 'task'::regclass)
SELECT owner FROM task UNION SELECT title FROM task
SELECT date_trunc(unit, due), date_part(unit, due) FROM task, (VALUES ('month'), ('year')) u (unit)
SELECT t.label, jsonb(doc::text), ARRAY[title]::pg_catalog._text || title, '{new}'::_phase || phase FROM task t
SELECT label(t), (t::task).id FROM (SELECT * FROM task ORDER BY id LIMIT 2) t
SELECT label(t) FROM task LEFT JOIN (SELECT * FROM task LIMIT 9) t ON t.id = task.id + 1
UPDATE task SET rank = 0 WHERE id IN (SELECT id FROM task ORDER BY id LIMIT 1 FOR UPDATE) AND (args #>> '{a,b}')::int = 1
WITH page AS (SELECT id FROM task ORDER BY title LIMIT 9) SELECT array_agg(id), (SELECT count(*) FROM page) FROM page
WITH page AS MATERIALIZED (SELECT id, title FROM task ORDER BY title DESC) SELECT json_agg(page) FROM page
SELECT * FROM (SELECT id FROM task ORDER BY rank LIMIT 2) t FOR UPDATE OF t SKIP LOCKED

UPDATE task SET steps[1] = rank, steps[rank + 1] = (SELECT max(rank) FROM task) RETURNING steps
UPDATE task SET steps[2:3] = '{8,9}', spot.x = 1.6, spot.marks[2] = title WHERE id = 1
UPDATE task SET args['a']['c'] = to_jsonb(id), args[title] = '1', labels['k'] = title
INSERT INTO task (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET steps[1] = excluded.id + 5

SELECT id FROM task LIMIT CASE WHEN $1 < 1 THEN NULL ELSE $1 END
WITH t AS (SELECT id FROM task WHERE id = ANY ($1)) SELECT * FROM t, unnest($1) u ORDER BY array_position($1, u)
UPDATE task SET rank = $1 WHERE id = $1
INSERT INTO task (id, phase) SELECT $1, (SELECT $3::phase WHERE $2 <> 'none' AND $2::phase = 'new')
SELECT id FROM task WHERE (TRUE OR id = $1) AND title <> '$1' AND rank = $2
SELECT count(*) FROM (SELECT $1::date, id FROM task) t WHERE EXISTS (SELECT $2::int)
WITH unread AS (SELECT id FROM task WHERE phase = $1) DELETE FROM task
WITH added AS (INSERT INTO task (id, phase) SELECT $1, $2 RETURNING id) SELECT 1 FROM added WHERE id = ANY ($3) AND cardinality($3) > 0
WITH unread AS (SELECT $1 FROM task LIMIT $2) SELECT 1
