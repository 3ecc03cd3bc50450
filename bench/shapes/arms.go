//go:build unix

package main

import "fmt"

// manyArms are long set operations, and tables of many parts.
var manyArms = []shape{
	{"unpivot", 100, func(n int) string {
		return wide(n) + list(n, " UNION ALL ", "SELECT id, 'c{i}' AS name, c{i} AS val FROM w")
	}},
	{"unpivot_cte", 100, func(n int) string {
		return wide(n) + "WITH b AS (SELECT w.* FROM w JOIN t ON t.id = w.k) " +
			list(n, " UNION ALL ", "SELECT id, 'c{i}' AS name, c{i} AS val FROM b")
	}},
	{"union_literals", 500, func(n int) string {
		return "SELECT * FROM t JOIN (" + list(n, " UNION ALL ", "SELECT {i} AS id, 's{i}' AS n") + ") x ON x.id = t.k"
	}},
	{"union_reports", 50, func(n int) string {
		return list(n, " UNION ALL ",
			"SELECT {i} AS n, t.k, sum(u.v) FROM t JOIN u ON u.t_id = t.id WHERE u.a > {i} GROUP BY t.k")
	}},
	{"union_chain", 100, func(n int) string {
		return list(n, " UNION ", "SELECT a, s FROM u WHERE k = {i}")
	}},
	{"union_mixed", 100, func(n int) string {
		arm := func(i int) string {
			return []string{" UNION", " UNION ALL"}[i%2] + fill(" SELECT a FROM u WHERE k = {i}", i)
		}
		return "SELECT a FROM t" + each(n, "", arm)
	}},
	{"except_chain", 50, func(n int) string {
		return "SELECT a, s FROM t EXCEPT " + list(n, " EXCEPT ", "SELECT a, s FROM u WHERE k = {i}")
	}},
	{"intersect_chain", 50, func(n int) string {
		return list(n, " INTERSECT ", "SELECT a, s FROM u WHERE k = {i}")
	}},
	{"exceptall_chain", 30, func(n int) string {
		return "SELECT a, s FROM t EXCEPT ALL " + list(n, " EXCEPT ALL ", "SELECT a, s FROM u WHERE k = {i}")
	}},
	{"partitions", 1000, func(n int) string {
		part := func(i int) string {
			return fmt.Sprintf("CREATE TABLE p%d PARTITION OF p FOR VALUES FROM (%d) TO (%d); CREATE INDEX ON p%[1]d (k);",
				i, 10*i, 10*i+10)
		}
		return "CREATE TABLE p (id integer, k integer, v integer, PRIMARY KEY (id)) PARTITION BY RANGE (id);" +
			each(n, "\n", part) + "SELECT k, sum(v) FROM p WHERE id < 55 GROUP BY k"
	}},
	{"partition_view", 300, func(n int) string {
		return list(n, "\n", "CREATE TABLE p{i} (id integer PRIMARY KEY, k integer, v integer);") +
			"CREATE VIEW p AS " + list(n, " UNION ALL ", "SELECT {i} AS part, * FROM p{i}") + ";" +
			"SELECT t.s, sum(p.v) FROM p JOIN t ON t.id = p.k WHERE p.part % 2 = 0 AND t.a = 5 " +
			"GROUP BY 1 ORDER BY 2 DESC LIMIT 10"
	}},
}
