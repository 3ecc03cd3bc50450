//go:build unix

package main

import (
	"fmt"
	"strings"
)

// longExpressions have one expression or list that grows.
var longExpressions = []shape{
	{"case_wide", 1000, func(n int) string {
		when := func(i int) string { return fmt.Sprintf("WHEN s = 'k%d' THEN 'v%d'", i, i%50) }
		return "SELECT id, CASE " + each(n, " ", when) + " END AS x FROM t"
	}},
	{"case_group_filter", 1000, func(n int) string {
		bucket := "CASE " + list(n, " ", "WHEN a BETWEEN {i}0 AND {i}9 THEN 'v{i}'") + " END"
		return fmt.Sprintf("SELECT %s AS x, sum(v) FROM t WHERE %[1]s IN ('v1','v2') GROUP BY %[1]s ORDER BY %[1]s", bucket)
	}},
	{"case_nested", 100, func(n int) string {
		return "SELECT " + list(n, " ", "CASE WHEN a = {i} THEN b + {i} ELSE") + " 0" + strings.Repeat(" END", n) + " FROM t"
	}},
	{"surrogate_key", 100, func(n int) string {
		return wide(n) + "SELECT md5(" + list(n, " || '-' || ", "coalesce(cast(c{i} AS text), '_null_')") + ") FROM w"
	}},
	{"sum_columns", 100, func(n int) string {
		return wide(n) + "SELECT " + list(n, " + ", "coalesce(c{i}, 0)") + " FROM w"
	}},
	{"tuple_in", 1000, func(n int) string {
		return "SELECT id FROM t WHERE (k, s) IN (" + list(n, ", ", "({i}, 's{i}')") + ")"
	}},
	{"tuple_notin", 1000, func(n int) string {
		return "SELECT t.id FROM t JOIN u ON u.t_id = t.id WHERE (t.k, u.s) NOT IN (" +
			list(n, ", ", "({i}, 's{i}')") + ")"
	}},
	{"tuple_in_join", 1000, func(n int) string {
		pair := func(i int) string { return fmt.Sprintf("(%d, %d)", i, i%97) }
		return "SELECT t.id FROM t JOIN u ON u.t_id = t.id WHERE (t.id, u.k) IN (" + each(n, ", ", pair) + ")"
	}},
	{"noteq_and", 1000, func(n int) string {
		return "SELECT id FROM t WHERE " + each(n, " AND ", func(i int) string { return fmt.Sprint("id <> ", 2*i) })
	}},
	{"ranges_or", 1000, func(n int) string {
		return "SELECT id FROM t WHERE " + list(n, " OR ", "id BETWEEN {i}0 AND {i}3")
	}},
	{"like_or", 1000, func(n int) string {
		return "SELECT id FROM t WHERE " + list(n, " OR ", "s LIKE '%w{i}%'")
	}},
	{"notlike_and", 500, func(n int) string {
		return "SELECT t.id FROM t JOIN u ON u.s = t.s WHERE " + list(n, " AND ", "t.s NOT LIKE '%w{i}%'")
	}},
	{"or_parenthesized", 200, func(n int) string {
		return "SELECT id FROM t WHERE " + nest(n, "a = 0", "({} OR (k = {i} AND b = {i}))")
	}},
	{"and_of_ors", 300, func(n int) string {
		return "SELECT t.id FROM t JOIN u ON u.t_id = t.id WHERE " + list(n, " AND ", "(t.a <> {i} OR u.k <> {j})")
	}},
	{"guarded_divisions", 50, func(n int) string {
		return wide(n) + "SELECT id FROM w WHERE " + list(n, " AND ", "c{i} <> 0 AND k / c{i} < 1000")
	}},
	{"params_in", 2000, func(n int) string {
		return "SELECT id FROM t WHERE id IN (" + list(n, ", ", "${j}") + ")"
	}},
	{"values_big", 10_000, func(n int) string {
		return "SELECT t.id, x.s FROM t JOIN (VALUES " + list(n, ", ", "({i}, 's{i}', {i}.5, DATE '2024-01-01')") +
			") x (id, s, v, d) ON x.id = t.k"
	}},
	{"nullif_divide", 5, func(n int) string {
		return "SELECT " + nest(n, "v", "round({} / nullif(a + {i}, 0), 2)") + " FROM t"
	}},
	{"int_divide", 5, func(n int) string {
		return "SELECT a" + list(n, "", " / (b + {j})") + " FROM t"
	}},
	{"nested_text", 5, func(n int) string {
		return "SELECT " + nest(n, "s", "substring(split_part({}, '{i}', 1), b, a)") + " FROM t"
	}},
	{"nested_greatest", 5, func(n int) string {
		return "SELECT " + nest(n, "a", "greatest(nullif({}, {i}), b)") + " FROM t"
	}},
	{"nested_dates", 5, func(n int) string {
		return "SELECT " + nest(n, "d", "(date_trunc('month', {}) + interval '{j} month')::date") + " FROM t"
	}},
	{"nested_replace", 30, func(n int) string {
		return "SELECT " + nest(n, "s", "replace({}, 'w{i}', 'x')") + " FROM t"
	}},
}
