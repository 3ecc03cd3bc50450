-- A script's hash partitions have the rows that PostgreSQL gives them.
-- on: every engine
CREATE TABLE h (g int, n bigint, s text, d date, t timestamp) PARTITION BY HASH (g, n, s, d, t);
CREATE TABLE h0 PARTITION OF h FOR VALUES WITH (MODULUS 3, REMAINDER 0);
CREATE TABLE h1 PARTITION OF h FOR VALUES WITH (MODULUS 3, REMAINDER 1);
CREATE TABLE h2 PARTITION OF h FOR VALUES WITH (MODULUS 6, REMAINDER 2);
CREATE TABLE h5 PARTITION OF h FOR VALUES WITH (MODULUS 6, REMAINDER 5);
INSERT INTO h SELECT g, nullif(g - 20, 3) * 3000000001, substr('abcdefghijklmnopqrstuvwxyzé0123456789', g),
  date '1999-12-01' + g, timestamp '1999-12-31 12:00:00.5' + g * interval '1 hour' FROM generate_series(1, 40) g;
INSERT INTO h VALUES (41, 0, '', 'infinity', '-infinity'), (42, 0, '', '-infinity', 'infinity');

SELECT (SELECT sum(g * g) FROM h0), (SELECT sum(g * g) FROM h1), (SELECT sum(g * g) FROM h2);
-- rows: [["12864", "6309", "3118"]]
