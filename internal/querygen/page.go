package querygen

import "slices"

// page is a limit over a form that some rule moves it through, in an order that suits that rule or nearly does.
// Its rows may be open.
func (g *generator) page(e env, want []kind) relation {
	defer g.enter("page")()
	e = e.deeper()
	first := g.table()
	from := first
	form := g.weighted(4, 3, 3, 2)
	for range g.weighted(1+only(form >= 2, 6), 5, 2, 1) {
		from = g.attach(e, from)
	}
	b := block{scope: scope{env: e, local: from.cols}, sql: from.sql, key: from.key}
	if g.chance(25) {
		b.sql += " WHERE " + g.predicate(b.scope)
	}
	sorting := g.someColumns(slices.Concat(first.cols, first.cols, first.cols, from.cols), g.weighted(1, 5, 2))
	keys := make([]sortKey, len(sorting))
	for i := range keys {
		keys[i] = sortKey{i, g.direction()}
		b.order = append(b.order, sorting[i].sql+keys[i].direction)
	}
	var extra []term
	switch form {
	case 1:
		b.key = slices.Concat(sorting, first.key, g.someColumns(first.cols, 1))
		b.sql += " GROUP BY " + list(textsOf(b.key))
		extra = g.aggregates(b.scope)
		b.local = slices.Concat(b.key, extra)
	case 2:
		extra = g.windows(b)
	case 3:
		extra = []term{{sql: g.scalarSubquery(b.scope, integer)}}
	}
	items := slices.Concat(sorting, extra, g.items(b.scope, want))
	if len(extra) > 0 && g.chance(15) {
		keys = []sortKey{{len(sorting), g.direction()}}
	}
	return g.reshaped(g.limited(g.finish(b, items), keys), want, len(sorting), len(extra))
}

// attach joins one more table, mostly in a way that keeps every row.
func (g *generator) attach(e env, from source) source {
	defer g.enter("attach")()
	switch g.weighted(4, only(len(from.lookups) > 0, 8), 1, 1) {
	case 1:
		return g.lookUp(e, from)
	case 2:
		return combine(from, "CROSS JOIN", g.source(e), "")
	case 3:
		return g.joinOn(e, from, g.source(e))
	}
	right := g.source(e)
	return combine(from, "LEFT JOIN", right, g.link(from.cols, right.cols))
}

// reshaped selects bare columns of the wanted kinds, so that what is open stays known. It favors n of them from
// first on.
func (g *generator) reshaped(r relation, want []kind, first, n int) relation {
	from := g.derived(r)
	favored := ofKind(from.cols[first:first+n], integer)
	s := scope{local: slices.Concat(favored, from.cols), favored: len(favored)}
	return g.selectFrom(mapped(want, func(k kind) term { return g.leaf(s, k) }), from.sql)
}

// summary aggregates a join, with arguments from one table and keys mostly from others, so that part may be done below.
func (g *generator) summary(e env, want []kind) relation {
	defer g.enter("summary")()
	flat := env{outer: e.outer, ctes: e.ctes, depth: 3}
	left, right := g.source(flat), g.source(flat)
	from := g.joinOn(flat, left, right)
	for range g.weighted(3, 2, 1) {
		from = g.attach(flat, from)
	}
	measured := scope{local: pick(g, left, right).cols}
	calls := []term{g.aggregate(measured, integer), g.aggregate(measured, g.kind())}
	if g.chance(15) {
		divisor := g.leaf(measured, integer).sql
		calls[0].sql = "max(6 / " + divisor + ")"
		from.sql += " JOIN (VALUES (1), (2), (3)) " + g.name("x") + " (nonzero) ON nonzero = " + divisor
	}
	b := block{sql: from.sql + " HAVING count(*) >= 0"}
	if keys := g.someColumns(slices.Concat(from.cols, from.key), g.weighted(1, 4, 2)); len(keys) > 0 {
		b = block{sql: from.sql + " GROUP BY " + list(textsOf(keys)), key: keys}
	}
	return g.finish(b, g.items(scope{env: env{depth: 3}, local: slices.Concat(calls, b.key), favored: 1}, want))
}

// matched keeps the rows of a table that have, or lack, a partner in another.
func (g *generator) matched(e env, want []kind) relation {
	defer g.enter("matched")()
	left, right := g.table(), g.source(env{ctes: e.ctes, depth: 3})
	conds := g.link(left.cols[:2], right.cols)
	if g.chance(60) {
		conds += " AND " + g.leaf(scope{local: left.cols}, integer).sql + g.comparison() +
			g.leaf(scope{local: right.cols}, integer).sql
	}
	b := block{scope: scope{env: e.deeper(), local: left.cols}, key: left.key}
	b.sql = left.sql + " WHERE " + when(g.chance(20), "NOT ") +
		"EXISTS (SELECT 1 FROM " + right.sql + " WHERE " + conds + ")"
	return g.finish(b, g.items(b.scope, want))
}

// extremes takes the least or greatest values of a table's columns, which an index may have at one end.
func (g *generator) extremes(e env, want []kind) relation {
	defer g.enter("extremes")()
	from := g.table()
	s := scope{env: env{depth: 3}, local: from.cols}
	switch g.weighted(4, 1, only(len(e.outer) > 0, 3)) {
	case 1:
		from.sql += " WHERE " + g.predicate(s)
	case 2:
		from.sql += " WHERE " + g.link(from.cols, e.outer)
	}
	return g.selectFrom(mapped(want, func(k kind) term {
		call := g.extreme(k, g.leaf(s, k).sql)
		if g.chance(15) {
			call += " FILTER (WHERE " + g.predicate(s) + ")"
		}
		return term{sql: call, kind: k}
	}), from.sql)
}
