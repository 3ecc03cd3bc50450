CREATE TABLE t (id int, c cidr UNIQUE);
INSERT INTO t VALUES (1, '10.0.0.0/8'), (2, '192.168.0.1/32'), (3, NULL);

-- A literal beside a cidr is an inet.
SELECT c, c = '10.0.0.1/8', '10.0.0.1/8' > c, c = '10.0.0.0/8', c IS DISTINCT FROM '10.0.0.1/8' FROM t
SELECT c FROM t WHERE c BETWEEN '9.0.0.1/8' AND '10.0.0.1/8'
SELECT c FROM t WHERE c IN ('10.0.0.1/8')
SELECT c FROM t WHERE c = ANY ('{10.0.0.1/8,192.168.0.1}')
SELECT nullif(c, '10.0.0.1/8'), CASE c WHEN '10.0.0.1/8' THEN 1 END FROM t
SELECT c FROM t WHERE c IN ('10.0.0.1/8', '11.0.0.0/8') -- fails: invalid cidr
