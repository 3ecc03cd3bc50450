-- Chains of INTERSECT and EXCEPT match NULLs and count duplicates, as joins and as the engine's own operators.
-- on: every engine
CREATE TABLE u (k int, a int, s text);
INSERT INTO u VALUES (0, 1, 'a'), (0, 1, 'a'), (0, 1, 'a'), (0, NULL, 'b'), (0, NULL, 'b'), (0, 2, NULL), (0, 3, 'c'),
  (1, 1, 'a'), (1, 1, 'a'), (1, NULL, 'b'), (1, 2, NULL), (2, 1, 'a'), (2, NULL, 'b'), (3, NULL, 'b'), (3, 1, 'a'),
  (4, 1, 'a'), (4, NULL, 'b'), (4, 3, 'c');

SELECT a, s FROM u WHERE k = 0 EXCEPT ALL SELECT a, s FROM u WHERE k = 2 EXCEPT ALL SELECT 1, 'a';
-- rows: [["1", "a"], ["", "b"], ["2", ""], ["3", "c"]]

SELECT a FROM (SELECT a, s FROM u WHERE k = 0 INTERSECT ALL SELECT a, s FROM u WHERE k = 1) x;
-- rows: [["1"], ["1"], [""], ["2"]]

(SELECT a, s FROM u WHERE k = 0 EXCEPT ALL SELECT a, s FROM u WHERE k = 2)
  INTERSECT ALL (SELECT a, s FROM u WHERE k = 1 ORDER BY a LIMIT 3);
-- rows: [["1", "a"], ["1", "a"], ["2", ""]]

SELECT a, a FROM u WHERE k = 0 EXCEPT ALL SELECT a, k FROM u WHERE k = 1;
-- rows: [["1", "1"], ["", ""], ["", ""], ["2", "2"], ["3", "3"]]

SELECT a, s FROM u WHERE k = 0 INTERSECT SELECT a, s FROM u WHERE k = 1 INTERSECT SELECT a, s FROM u WHERE k = 2
  INTERSECT SELECT a, s FROM u WHERE k = 3 INTERSECT SELECT a, s FROM u WHERE k = 4 INTERSECT SELECT a, s FROM u;
-- rows: [["1", "a"], ["", "b"]]

SELECT a, s FROM u EXCEPT SELECT a, s FROM u WHERE k = 2 EXCEPT SELECT a, s FROM u WHERE k = 3
  EXCEPT SELECT a, s FROM u WHERE k = 4 EXCEPT SELECT a, 'c' FROM u WHERE k = 1;
-- rows: [["2", ""]]

-- A semi join that keeps duplicates is no INTERSECT.
SELECT a FROM u x WHERE k = 0 AND EXISTS (SELECT FROM u WHERE k = 1 AND a IS NOT DISTINCT FROM x.a)
  AND EXISTS (SELECT FROM u WHERE k = 2 AND a IS NOT DISTINCT FROM x.a)
  AND EXISTS (SELECT FROM u WHERE k = 3 AND a IS NOT DISTINCT FROM x.a);
-- rows: [["1"], ["1"], ["1"], [""], [""]]
