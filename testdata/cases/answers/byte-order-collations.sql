-- Every engine obeys the collations that are in byte order, in which only some letters have a case.
-- on: every engine
CREATE COLLATION plain FROM "C";
CREATE TABLE t (c text COLLATE "C", u text COLLATE pg_c_utf8, p text COLLATE plain);
INSERT INTO t VALUES ('Éa', 'Éa', 'Éa');

SELECT lower(c), upper(c), lower(u), lower(c COLLATE pg_c_utf8), lower(u || '' COLLATE "C"), lower('É' COLLATE "C") FROM t;
-- rows: [["Éa", "ÉA", "éa", "éa", "Éa", "É"]]

SELECT c ILIKE 'éA', c ILIKE 'ÉA', u ILIKE 'éA', p < 'a', c COLLATE "C" = u FROM t;
-- rows: [["f", "t", "t", "f", "t"]]
