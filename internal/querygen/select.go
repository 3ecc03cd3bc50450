package querygen

import (
	"fmt"
	"slices"
	"strings"
)

// block is a SELECT from its FROM on, with what its select list may use.
type block struct {
	scope
	sql string
	// key tells its rows apart, unless it is nil.
	key []term
	// order, unless nil, is one that its windows tend to have, without a partition.
	order []string
}

func (g *generator) fromWhere(e env) block {
	from := g.from(e)
	b := block{scope: scope{env: e, local: from.cols}, sql: from.sql, key: from.key}
	var conds []string
	for range g.weighted(5, only(len(e.outer) > 0, 12), only(len(e.outer) > 0, 3)) {
		conds = append(conds, g.link(from.cols, e.outer))
	}
	for range g.weighted(11, 7, 2) {
		conds = append(conds, g.predicate(b.scope))
	}
	if g.weighted(95, only(from.joined, 5)) == 1 {
		conds = append(conds, pick(g, from.cols[len(from.cols)/2:]...).sql+" IS NULL")
	}
	b.sql += when(len(conds) > 0, " WHERE "+strings.Join(conds, " AND "))
	return b
}

func (g *generator) selection(e env, want []kind) relation {
	defer g.enter("select")()
	b := g.fromWhere(e)
	form := g.weighted(52, 22, 4, 8, 2, 3, 9)
	switch form {
	case 1, 2:
		b = g.grouped(b, form == 1)
	case 3:
		b.local = append(g.windows(b), b.local...)
		b.favored = 1
	case 4:
		return g.distinctOn(b, want)
	case 5:
		b = g.groupingSets(b)
	}
	items := g.items(b.scope, want)
	if form == 6 {
		r := g.selectFrom(items, b.sql)
		r.sql = "SELECT DISTINCT" + strings.TrimPrefix(r.sql, "SELECT")
		return r
	}
	return g.finish(b, items)
}

// finish selects items, and keeps what is known of the block's key.
func (g *generator) finish(b block, items []term) relation {
	r := g.selectFrom(items, b.sql)
	r.identity = b.key
	for _, col := range b.key {
		r.key = append(r.key, indexOf(items, col))
	}
	if slices.Contains(r.key, -1) {
		r.key = nil
	}
	return r
}

func (g *generator) items(s scope, want []kind) []term {
	return mapped(want, func(k kind) term { return g.expression(s, k) })
}

func (g *generator) someColumns(from []term, n int) []term {
	var cols []term
	for range n {
		if col := pick(g, from...); !slices.Contains(cols, col) {
			cols = append(cols, col)
		}
	}
	return cols
}

func (g *generator) grouped(b block, hasKeys bool) block {
	defer g.enter("group")()
	out := block{scope: scope{env: b.env}, sql: b.sql}
	if hasKeys {
		out.key = g.someColumns(b.local, 1+g.weighted(6, 3, 1))
		if g.chance(12) {
			parity := "(" + g.leaf(scope{local: b.local}, integer).sql + " % 2)"
			out.key = append(out.key, term{sql: parity, computed: true})
		}
		out.sql += " GROUP BY " + list(textsOf(out.key))
	}
	out.local = slices.Concat(out.key, g.aggregates(b.scope))
	if having := g.chance(20); having || !hasKeys {
		// Without keys, a SELECT aggregates only if it mentions an aggregate.
		out.sql += " HAVING " + when(having, g.predicate(out.scope)+" AND ") + "count(*) >= 0"
	}
	if g.chance(6) {
		out.local = append(g.windows(out), out.local...)
	}
	return out
}

func (g *generator) groupingSets(b block) block {
	defer g.enter("sets")()
	// DuckDB mistakes the row of an empty set over an empty, correlated input.
	g.misleadsDuckDB = g.misleadsDuckDB || len(b.outer) > 0
	keys := g.someColumns(b.local, 2)
	first, all := keys[0].sql, list(textsOf(keys))
	sets := pick(g, "ROLLUP ("+all+")", "CUBE ("+all+")",
		"GROUPING SETS (("+all+"), ("+first+"))", "GROUPING SETS (("+all+"), (), ())")
	local := slices.Concat(keys, g.aggregates(b.scope), []term{{sql: "grouping(" + all + ")", computed: true}})
	out := block{scope: scope{env: env{depth: 3}, local: local}, sql: b.sql + " GROUP BY " + sets}
	if g.chance(30) {
		out.sql += " HAVING " + g.predicate(out.scope)
	}
	return out
}

func (g *generator) aggregates(s scope) []term {
	calls := []term{g.aggregate(s, integer)}
	for range g.below(3) {
		calls = append(calls, g.aggregate(s, g.kind()))
	}
	return calls
}

// aggregate returns a call that belongs to the query of s, since it reads no outer column.
func (g *generator) aggregate(s scope, k kind) term {
	defer g.enter("aggregate")()
	s = scope{env: env{depth: 3}, local: s.local}
	form := g.weighted(4, 2, 2, 3, 1, only(k == integer, 1))
	arg := func(k kind) string { return g.expression(s, k).sql }
	var before, call, after string
	switch {
	case form == 5:
		return term{sql: g.guardedCall(s), computed: true}
	case (k == float || k == interval) && form != 1:
		call = "sum(" + arg(k) + ")"
	case form == 1, k != integer && form == 2, k > decimal:
		call = g.extreme(k, arg(k))
	case k == text:
		call = fmt.Sprintf("string_agg(%s, '' ORDER BY %[1]s)", g.leaf(s, text).sql+" || '.'")
	case k == decimal:
		call = "sum(" + when(g.chance(15), "DISTINCT ") + arg(pick(g, integer, decimal)) + ")"
	case form == 2:
		call = "count(" + when(g.chance(35), "DISTINCT ") + arg(g.kind()) + ")"
	case form == 3:
		before, call, after = "CAST(", "sum("+arg(integer)+")", " AS bigint)"
	case form == 4:
		// The nudge keeps an engine that averages in floating point on the same side of a whole number.
		before, call, after = "CAST(floor(", "avg("+arg(integer)+")", " * 6 + 0.00001) AS int)"
	default:
		call = "count(*)"
	}
	if g.chance(10) {
		call += " FILTER (WHERE " + g.predicate(s) + ")"
	}
	return term{sql: before + call + after, kind: k, computed: true}
}

func (g *generator) extreme(k kind, arg string) string {
	if k == boolean {
		return pick(g, "bool_and(", "bool_or(") + arg + ")"
	}
	return pick(g, "min(", "max(") + arg + ")"
}

func (g *generator) distinctOn(b block, want []kind) relation {
	on := list(textsOf(g.someColumns(b.local, 1+g.weighted(4, 1))))
	r := g.selectFrom(g.items(b.scope, want), b.sql+" ORDER BY "+on+", "+g.totalOrder(b))
	r.sql, r.sealed = "SELECT DISTINCT ON ("+on+")"+strings.TrimPrefix(r.sql, "SELECT"), true
	return r
}
