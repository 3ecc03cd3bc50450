//go:build unix

package main

import "fmt"

// manyJoins join many inputs, or on many columns.
var manyJoins = []shape{
	{"diff_join", 100, func(n int) string {
		return wide(n) + "SELECT x.id FROM w x FULL JOIN w y ON x.id = y.k WHERE " +
			list(n, " OR ", "x.c{i} IS DISTINCT FROM y.c{i}")
	}},
	{"nullsafe_join", 100, func(n int) string {
		return wide(n) + "SELECT x.id FROM w x JOIN w y ON " +
			list(n, " AND ", "(x.c{i} = y.c{i} OR (x.c{i} IS NULL AND y.c{i} IS NULL))")
	}},
	{"natural_join", 100, func(n int) string {
		return wide(n) + "SELECT x.*, y.k FROM w x JOIN w y USING (" + list(n, ", ", "c{i}") + ")"
	}},
	{"leftjoin_agg", 50, func(n int) string {
		const join = "LEFT JOIN (SELECT t_id, sum(v) AS x FROM u WHERE k = {i} GROUP BY t_id) j{i} ON j{i}.t_id = t.id"
		return "SELECT t.id, " + list(n, ", ", "j{i}.x AS x{i}") + " FROM t " + list(n, " ", join) +
			" ORDER BY t.id LIMIT 100"
	}},
	{"join_agg", 50, func(n int) string {
		const join = "JOIN (SELECT t_id, max(a) AS x FROM u WHERE k <> {i} GROUP BY t_id) j{i} ON j{i}.t_id = t.id"
		return "SELECT t.id, " + list(n, ", ", "j{i}.x AS x{i}") + " FROM t " + list(n, " ", join) + " WHERE t.k = 3"
	}},
	{"leftjoin_chain", 50, func(n int) string {
		return "SELECT j0.id, " + list(n, ", ", "j{j}.s AS x{i}") + " FROM u j0 " +
			list(n, " ", "LEFT JOIN (SELECT * FROM u WHERE k <> {i}) j{j} ON j{j}.id = j{i}.t_id")
	}},
	{"star_lookup", 50, func(n int) string {
		return wide(n) + "SELECT w.id, " + list(n, ", ", "j{i}.s AS x{i}") + " FROM w " +
			list(n, " ", "LEFT JOIN t j{i} ON j{i}.id = w.c{i}") + " ORDER BY w.id LIMIT 50"
	}},
	{"eav_max", 50, func(n int) string {
		return "SELECT t.id, " + list(n, ", ", "max(j{i}.s) AS x{i}") + " FROM t " +
			list(n, " ", "LEFT JOIN u j{i} ON j{i}.t_id = t.id AND j{i}.k = {i}") + " GROUP BY t.id"
	}},
	{"fulljoin_using", 20, func(n int) string {
		return "SELECT * FROM (SELECT k, count(*) AS x FROM t GROUP BY k) b " +
			list(n, " ", "FULL JOIN (SELECT k, sum(v) AS x{i} FROM u WHERE a = {i} GROUP BY k) j{i} USING (k)")
	}},
	{"fulljoin_coalesce", 20, func(n int) string {
		key := func(last int) string { return "coalesce(" + list(last+1, ", ", "j{i}.k") + ")" }
		join := func(i int) string {
			return fill("FULL JOIN (SELECT k FROM u WHERE a = {i} GROUP BY k) j{j} ON j{j}.k = ", i) + key(i)
		}
		return "SELECT " + key(n) + " FROM (SELECT k FROM t GROUP BY k) j0 " + each(n, " ", join)
	}},
	{"lateral_top1", 30, func(n int) string {
		const latest = "(SELECT s FROM u WHERE u.t_id = t.id AND u.k = {i} ORDER BY u.id DESC LIMIT 1)"
		return "SELECT t.id, " + list(n, ", ", "j{i}.s AS x{i}") + " FROM t " +
			list(n, " ", "LEFT JOIN LATERAL "+latest+" j{i} ON true")
	}},
	{"lateral_alias", 20, func(n int) string {
		return fill("SELECT l{i}.x FROM t CROSS JOIN LATERAL (SELECT a AS x) l0 ", n) +
			list(n, " ", "CROSS JOIN LATERAL (SELECT CASE WHEN l{i}.x > {i} THEN l{i}.x ELSE b END AS x) l{j}")
	}},
	{"indexes", 100, func(n int) string {
		index := func(i int) string {
			return fmt.Sprintf("CREATE INDEX i%d ON w (c%d, c%d, c%d);", i, i%7, 7+i/7%11, 18+i/77%22)
		}
		return wide(40) + each(n, "\n", index) + "SELECT x.c9, y.c8 FROM w x JOIN w y ON x.c0 = y.c1 " +
			"JOIN w z ON z.c2 = y.c3 JOIN w q ON q.c4 = z.c5 " +
			"WHERE x.c1 = 5 AND y.c2 > 7 AND z.c0 IN (1,2,3) ORDER BY x.c2 LIMIT 10"
	}},
}
