-- The tables that the plans in version1.jsonl read. Like that file, this one does not change.
CREATE TABLE item (id int PRIMARY KEY, name text COLLATE "C", code char(3), price numeric(8,2) CHECK (price > 0), note text);
CREATE TABLE sale (id bigint PRIMARY KEY, item int REFERENCES item, n int, day date) WITH (distributed_by = 'id');
CREATE INDEX by_item ON sale (item, n DESC);
CREATE INDEX large ON sale (day) WHERE n > 1;
CREATE INDEX by_word ON item USING inverted (note);
CREATE TABLE log (at date, what text) PARTITION BY RANGE (at);
CREATE TABLE log_old PARTITION OF log FOR VALUES FROM (MINVALUE) TO ('2025-01-01');
CREATE TABLE log_rest PARTITION OF log DEFAULT;
INSERT INTO item VALUES (1, 'nail', 'n', 0.30, 'a steel nail'), (2, 'saw', 'sw', 12.50, 'a saw for steel'), (3, NULL, NULL, NULL, NULL);
INSERT INTO sale VALUES (1, 1, 100, '2024-01-31'), (2, 1, 0, '2024-02-29'), (3, 2, 3, '2025-03-01'), (4, NULL, NULL, NULL);
INSERT INTO log VALUES ('2024-05-01', 'opened'), ('2025-05-01', 'moved');
