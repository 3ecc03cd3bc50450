//go:build unix

package main

import "fmt"

// manyLayers stack CTEs or derived tables.
var manyLayers = []shape{
	{"cte_twice", 30, func(n int) string {
		return chain(n, "SELECT id, a AS x FROM t", "SELECT id, CASE WHEN x > {i} THEN x ELSE {i} END AS x FROM c{i}",
			"SELECT * FROM c{i}")
	}},
	{"cte_twice_filter", 30, func(n int) string {
		return chain(n, "SELECT id, a AS x FROM t", "SELECT id, CASE WHEN x > {i} THEN x ELSE {i} END AS x FROM c{i}",
			"SELECT * FROM c{i} WHERE x = 7000 ORDER BY x LIMIT 10")
	}},
	{"cte_twice_join", 30, func(n int) string {
		return chain(n, "SELECT id, a AS x FROM t",
			"SELECT id, coalesce(nullif(x, {i}), x) AS x FROM c{i} WHERE x IS NOT NULL",
			"SELECT u.k, sum(c.x) FROM u LEFT JOIN c{i} c ON c.x = u.a GROUP BY 1")
	}},
	{"cte_addcolumn", 30, func(n int) string {
		return chain(n, "SELECT id, a AS x0 FROM t",
			"SELECT *, CASE WHEN x{i} > 0 THEN x{i} - 1 ELSE 0 END AS x{j} FROM c{i}", "SELECT * FROM c{i}")
	}},
	{"cte_enrich", 30, func(n int) string {
		return chain(n, "SELECT id, a FROM t", "SELECT p.*, u.s AS x{i} FROM c{i} p LEFT JOIN u ON u.id = p.a + {i}",
			"SELECT * FROM c{i}")
	}},
	{"cte_window", 30, func(n int) string {
		return chain(n, "SELECT id, k, a AS x FROM t",
			"SELECT id, k, coalesce(x, lag(x) OVER (PARTITION BY k ORDER BY id)) AS x FROM c{i}", "SELECT * FROM c{i}")
	}},
	{"cte_funnel", 20, func(n int) string {
		return chain(n, "SELECT t_id, min(id) AS at FROM u GROUP BY 1",
			"SELECT u.t_id, min(u.id) AS at FROM u JOIN c{i} p ON p.t_id = u.t_id AND u.id > p.at "+
				"WHERE u.k = {i} GROUP BY 1",
			list(n, " UNION ALL ", "SELECT {i} AS step, count(*) FROM c{j}"))
	}},
	{"cte_waterfall", 20, func(n int) string {
		return chain(n, "SELECT id, a FROM t", "SELECT id, a FROM c{i} WHERE a > (SELECT avg(a) - 1000 FROM c{i})",
			"SELECT * FROM c{i}")
	}},
	{"cte_exclude", 30, func(n int) string {
		return chain(n, "SELECT id, a FROM t",
			"SELECT * FROM c{i} p WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.t_id = p.id AND u.a = {i})",
			"SELECT count(*) FROM c{i}")
	}},
	{"derived_nested", 100, func(n int) string {
		return nest(n, "SELECT id, k, a, s FROM t",
			"SELECT q{i}.id, q{i}.k, q{i}.a, q{i}.s FROM ({}) q{i} WHERE q{i}.a <> {i}")
	}},
	{"derived_agg", 50, func(n int) string {
		group := func(i int) string { return fmt.Sprintf(") q%d GROUP BY k, a %% %d", i, i+2) }
		return list(n, "", "SELECT k, max(a) AS a FROM (") + "SELECT k, a FROM t" + each(n, "", group)
	}},
	{"derived_limit", 50, func(n int) string {
		limit := func(i int) string { return fmt.Sprintf(") q%d ORDER BY %c, id LIMIT %d", i, "ab"[i%2], 100_000-i) }
		return list(n, "", "SELECT * FROM (") + "SELECT id, a, b FROM t" + each(n, "", limit)
	}},
}
