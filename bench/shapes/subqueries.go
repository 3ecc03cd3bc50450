//go:build unix

package main

// manySubqueries have many subqueries, side by side or inside each other.
var manySubqueries = []shape{
	{"exists_and", 50, func(n int) string {
		return "SELECT id FROM t WHERE " + list(n, " AND ", "EXISTS (SELECT 1 FROM u WHERE u.t_id = t.id AND u.k = {i})")
	}},
	{"notexists_and", 50, func(n int) string {
		return "SELECT id FROM t WHERE " +
			list(n, " AND ", "NOT EXISTS (SELECT 1 FROM u WHERE u.t_id = t.id AND u.k = {i})")
	}},
	{"exists_or", 50, func(n int) string {
		return "SELECT id FROM t WHERE " + list(n, " OR ", "EXISTS (SELECT 1 FROM u WHERE u.t_id = t.id AND u.k = {i})")
	}},
	{"exists_flags", 50, func(n int) string {
		return "SELECT id, " + list(n, ", ", "EXISTS (SELECT 1 FROM u WHERE u.t_id = t.id AND u.k = {i}) AS x{i}") +
			" FROM t"
	}},
	{"exists_nested", 20, func(n int) string {
		return "SELECT id FROM u j0 WHERE " +
			list(n, "", "EXISTS (SELECT 1 FROM u j{j} WHERE j{j}.id = j{i}.t_id AND ") + "true" + list(n, "", ")")
	}},
	{"in_and", 50, func(n int) string {
		return "SELECT id FROM t WHERE " + list(n, " AND ", "id IN (SELECT t_id FROM u WHERE k = {i})")
	}},
	{"in_nested", 50, func(n int) string {
		return nest(n, "SELECT id FROM t", "SELECT t_id FROM u WHERE k <> {i} AND id IN ({})")
	}},
	{"notin_and", 50, func(n int) string {
		return "SELECT id FROM t WHERE " + list(n, " AND ", "a NOT IN (SELECT t_id FROM u WHERE k = {i})")
	}},
	{"in_case", 50, func(n int) string {
		return "SELECT id, CASE " + list(n, " ", "WHEN a IN (SELECT t_id FROM u WHERE k = {i}) THEN {i}") + " END FROM t"
	}},
	{"scalar_correlated", 50, func(n int) string {
		return "SELECT id, " + list(n, ", ", "(SELECT count(*) FROM u WHERE u.t_id = t.id AND u.k = {i}) AS x{i}") +
			" FROM t"
	}},
	{"scalar_unequal", 20, func(n int) string {
		return "SELECT id, " + list(n, ", ", "(SELECT max(u.a) FROM u WHERE u.t_id < t.k AND u.k = {i}) AS x{i}") +
			" FROM t"
	}},
	{"scalar_lookup", 50, func(n int) string {
		return "SELECT id, " + list(n, ", ", "(SELECT s FROM u WHERE u.id = t.a + {i}) AS x{i}") + " FROM t"
	}},
	{"scalar_top1", 50, func(n int) string {
		const first = "(SELECT s FROM u WHERE u.t_id = t.id AND u.k = {i} ORDER BY id LIMIT 1) AS x{i}"
		return "SELECT id, " + list(n, ", ", first) + " FROM t ORDER BY id LIMIT 20"
	}},
	{"scalar_plain", 50, func(n int) string {
		return "SELECT " + list(n, ", ", "(SELECT count(*) FROM u WHERE u.k = {i}) AS x{i}")
	}},
}
