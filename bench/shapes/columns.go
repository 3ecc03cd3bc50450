//go:build unix

package main

import (
	"fmt"
	"math/bits"
)

// manyColumns compute many aggregates or windows.
var manyColumns = []shape{
	{"window_same", 200, func(n int) string {
		return "SELECT id, " + list(n, ", ", "lag(a, {j}) OVER (PARTITION BY k ORDER BY id) AS w{i}") + " FROM t"
	}},
	{"window_frames", 100, func(n int) string {
		const call = "sum(a) OVER (PARTITION BY k ORDER BY id ROWS {j} PRECEDING) AS w{i}"
		return "SELECT id, " + list(n, ", ", call) + " FROM t"
	}},
	{"window_distinct", 50, func(n int) string {
		return wide(n) + "SELECT id, " + list(n, ", ", "rank() OVER (PARTITION BY k ORDER BY c{i}) AS w{i}") + " FROM w"
	}},
	{"agg_filter", 150, func(n int) string {
		return "SELECT k, " + list(n, ", ", "sum(v) FILTER (WHERE a = {i}) AS x{i}") + " FROM t GROUP BY k"
	}},
	{"agg_distinct", 150, func(n int) string {
		return "SELECT k, " + list(n, ", ", "count(DISTINCT CASE WHEN a = {i} THEN b END) AS x{i}") +
			" FROM t GROUP BY k"
	}},
	{"pivot", 2000, func(n int) string {
		return "SELECT t.k, " + list(n, ", ", "sum(CASE WHEN u.s = 'p{i}' THEN u.v ELSE 0 END) AS x{i}") +
			" FROM t JOIN u ON u.t_id = t.id GROUP BY 1 ORDER BY 1"
	}},
	{"profile", 150, func(n int) string {
		return wide(n) + "SELECT " + list(n, ", ", "count(DISTINCT c{i}) AS d{i}, min(c{i}) AS m{i}") + " FROM w"
	}},
	{"group_wide", 150, func(n int) string {
		keys := list(n, ", ", "{j}")
		return wide(n) + "SELECT " + list(n, ", ", "c{i}") + ", count(*) FROM w GROUP BY " + keys +
			" ORDER BY " + keys + " LIMIT 500"
	}},
	{"distinct_wide", 150, func(n int) string {
		return wide(n) + "SELECT DISTINCT t.s, " + list(n, ", ", "c{i} + 1 AS x{i}") + " FROM w JOIN t ON t.id = w.k"
	}},
	{"cube", 400, func(n int) string {
		// The number of sets is the next power of two.
		width := bits.Len(uint(n))
		return wide(width) + fmt.Sprintf(
			"SELECT %s, grouping(%[1]s), count(DISTINCT k), sum(id) FROM w GROUP BY CUBE (%[1]s)",
			list(width, ", ", "c{i}"))
	}},
}
