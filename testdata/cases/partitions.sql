-- Partitions and rows that cannot matter are not read.
CREATE TABLE calendar (day date PRIMARY KEY, holiday text);
INSERT INTO calendar SELECT date '2025-01-01' + g, CASE WHEN g = 120 THEN 'may' END FROM generate_series(0, 364) g;
CREATE TABLE visit (day date NOT NULL, page int NOT NULL, ms int NOT NULL) PARTITION BY RANGE (day);
CREATE TABLE visit_1 PARTITION OF visit FOR VALUES FROM ('2025-01-01') TO ('2025-04-01');
CREATE TABLE visit_2 PARTITION OF visit FOR VALUES FROM ('2025-04-01') TO ('2025-07-01');
CREATE TABLE visit_3 PARTITION OF visit FOR VALUES FROM ('2025-07-01') TO ('2025-10-01');
CREATE TABLE visit_4 PARTITION OF visit FOR VALUES FROM ('2025-10-01') TO ('2026-01-01');
INSERT INTO visit SELECT date '2025-01-01' + g % 365, g % 1000, g * 7919 % 40009 FROM generate_series(1, 40000) g;
CREATE TABLE page (id int PRIMARY KEY, kind int NOT NULL);
INSERT INTO page SELECT g, g % 100 FROM generate_series(0, 999) g;

SELECT count(*) FROM visit WHERE day BETWEEN '2025-05-01' AND '2025-05-31';
-- rows: [["3410"]]
-- most: 10200
-- read: 10200

SELECT count(*) FROM visit JOIN calendar USING (day) WHERE holiday = 'may';
-- rows: [["110"]]
-- most: 10200
-- read: 10200

SELECT day, ms FROM visit ORDER BY day DESC, ms LIMIT 3;
-- rows: [["2025-12-31", "146"], ["2025-12-31", "462"], ["2025-12-31", "778"]]
-- most: 10200
-- read: 10200

SELECT sum(ms) FROM visit JOIN page ON page.id = visit.page WHERE kind = 7;
-- rows: [["8054658"]]
-- most: 2000
-- read: 40000

SELECT ms FROM visit ORDER BY ms DESC LIMIT 5;
-- rows: [["40008"], ["40007"], ["40006"], ["40005"], ["40004"]]
-- most: 4000
-- read: 40000
