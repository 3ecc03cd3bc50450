package querygen

import (
	"fmt"
	"slices"
	"strings"
)

// totalOrder returns sort keys under which only rows that are alike tie.
func (g *generator) totalOrder(b block) string {
	last := b.key
	if last == nil {
		last = b.local
	}
	return list(append(g.windowOrder(b, g.below(2)), textsOf(last)...))
}

func (g *generator) windowOrder(b block, n int) []string {
	if b.order != nil && !g.chance(12) {
		return slices.Clip(b.order)
	}
	return mapped(g.someColumns(b.local, n), func(col term) string { return col.sql + g.direction() })
}

func (g *generator) partitionBy(b block) string {
	cols := g.someColumns(b.local, g.weighted(4+only(b.order != nil, 14), 5, 1))
	return when(len(cols) > 0, "PARTITION BY "+list(textsOf(cols))+" ")
}

// windows returns a few calls. Without a key only the first may tell ties apart: two could pair up equal rows
// either way.
func (g *generator) windows(b block) []term {
	var calls []term
	partition := g.partitionBy(b)
	for i := range 1 + g.weighted(5, 2, 1) {
		if i > 0 && g.chance(40) {
			partition = g.partitionBy(b)
		}
		calls = append(calls, term{sql: g.window(b, partition, i == 0 || b.key != nil), computed: true})
	}
	return calls
}

// window returns a call that gives an integer.
func (g *generator) window(b block, partition string, seesTies bool) string {
	defer g.enter("window")()
	arg := g.leaf(scope{local: b.local}, integer).sql
	over := func(call, order, frame string) string {
		return call + " OVER (" + partition + when(order != "", "ORDER BY "+order) + frame + ")"
	}
	aggregate := pick(g, "count(*)", "count("+arg+")", "min("+arg+")", "max("+arg+")", "sum("+arg+")")
	if g.chance(8) {
		// A FILTER cannot read an aggregate.
		aggregate = g.guardedCall(scope{local: uncomputed(b.local)})
	}
	var call string
	switch g.weighted(4, 4, only(seesTies, 5), only(seesTies, 3), 1, 1) {
	case 0:
		return over(pick(g, "rank()", "dense_rank()"), list(g.windowOrder(b, 1+g.below(2))), "")
	case 1:
		call = over(aggregate, list(g.windowOrder(b, g.below(3))), "")
	case 2:
		f := pick(g, "row_number()", "row_number()", "lag("+arg+")", "lead("+arg+")", "lead("+arg+", 2, 0)", "ntile(3)",
			"lag("+arg+", -1)")
		return over(f, g.totalOrder(b), "")
	case 3:
		f := pick(g, aggregate, aggregate, "first_value("+arg+")", "last_value("+arg+")", "nth_value("+arg+", 2)")
		call = over(f, g.totalOrder(b), g.frame("ROWS"))
	case 4:
		call = over(aggregate, "CAST("+arg+" AS bigint)"+g.direction(), g.frame(pick(g, "RANGE", "GROUPS")))
	default:
		share := over(pick(g, "cume_dist()", "percent_rank()"), list(g.windowOrder(b, 1)), "")
		call = "floor(" + share + " * 6 + 0.00001)"
	}
	return "CAST(" + call + " AS bigint)"
}

func (g *generator) frame(unit string) string {
	bounds := []string{
		"UNBOUNDED PRECEDING", "2 PRECEDING", "1 PRECEDING", "CURRENT ROW", "1 FOLLOWING", "2 FOLLOWING",
		"UNBOUNDED FOLLOWING",
	}
	start := g.below(len(bounds) - 1)
	exclusion := []string{"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"}[g.weighted(9, 1, 1, 1)]
	return fmt.Sprintf(" %s BETWEEN %s AND %s%s", unit, bounds[start], pick(g, bounds[max(start, 1):]...), exclusion)
}

// ranked bounds a rank, in a query around its window or by QUALIFY, at times beside a function that reads dropped rows.
func (g *generator) ranked(e env, want []kind) relation {
	defer g.enter("ranked")()
	b := g.fromWhere(e.deeper())
	partition, order, function := g.partitionBy(b), g.totalOrder(b), "row_number"
	if g.chance(55) {
		function, order = pick(g, "rank", "dense_rank"), list(g.windowOrder(b, 1+g.below(2)))
	}
	over := " OVER (" + partition + "ORDER BY " + order + ")"
	bound := pick(g, " <= ", " < ", " = ", " <= ", " > ") + fmt.Sprint(pick(g, 1, 2, 3, 0))
	items := []term{{sql: function + "()" + over}}
	if g.chance(50) {
		whole := strings.TrimSuffix(over, ")") + " RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING)"
		beside := pick(g, "count(*)"+over, "count(*)"+whole, "count(*) OVER ("+partition+")",
			"rank()"+over, "dense_rank()"+over)
		items = append(items, term{sql: beside})
	}
	if g.chance(15) {
		return g.qualify(b, items[0].sql, bound, want)
	}
	from := g.derived(g.finish(b, slices.Concat(items, g.items(b.scope, g.shape()))))
	s := scope{env: e.deeper(), local: from.cols, favored: len(items)}
	bounded := block{scope: s, sql: from.sql + " WHERE " + from.cols[0].sql + bound, key: from.key}
	return g.finish(bounded, g.items(s, want))
}

// qualify bounds a rank by QUALIFY. PostgreSQL lacks that, so there the rank is a column, which the reader bounds.
func (g *generator) qualify(b block, rank, bound string, want []kind) relation {
	qualify := " QUALIFY " + rank + bound
	b.sql += spelt(qualify, qualify, "")
	inner, name := g.finish(b, g.items(b.scope, want)), g.name("c")
	inner.sql = "SELECT " + spelt("", "", rank+" AS "+name+", ") + strings.TrimPrefix(inner.sql, "SELECT ")
	from := g.derived(inner)
	return g.finish(block{sql: from.sql + spelt("", "", " WHERE "+name+bound), key: from.key}, from.cols)
}
