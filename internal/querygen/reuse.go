package querygen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// twins has several aggregates over the same joins, which differ in their conditions, keys and calls: as the arms of a
// union, joined to each other, or as sibling subqueries.
func (g *generator) twins(_ env, want []kind) relation {
	from := g.table()
	for range g.weighted(5, 3, 1) {
		right := g.table()
		from = combine(from, g.innerOrLeft(), right, g.link(from.cols, right.cols))
	}
	common := g.perhaps(30, over(from.cols))
	if g.chance(10) {
		other := g.table()
		exists := "EXISTS (SELECT 1 FROM " + other.sql + where(g.link(other.cols, from.cols)) + ")"
		common = append(common, when(g.chance(40), "NOT ")+exists)
	}
	form, keys := g.weighted(3, 2, 2), g.someColumns(append(from.cols, g.crowded(from)), g.weighted(1, 3, 2))
	twins := make([]source, 2+g.weighted(4, 2, 1))
	for i := range twins {
		twins[i] = g.twin(from, common, keys[:only(form != 2, len(keys)-g.weighted(3, only(len(keys) > 0, 2)))])
	}
	switch form {
	case 1:
		joined := twins[0]
		for _, twin := range twins[1:] {
			last := twin.cols[len(twin.cols)-1]
			joined = combine(joined, g.innerOrLeft(), twin, pick(g, "TRUE", g.equated(last, joined.cols)))
		}
		return g.showing(joined.sql, want, nil, joined.cols)
	case 2:
		value := func(twin source) term { return term{sql: "(SELECT " + twin.cols[0].sql + " FROM " + twin.sql + ")"} }
		outer := g.table()
		return g.showing(outer.sql, want, mapped(twins, value), outer.cols)
	}
	arms := mapped(twins, func(twin source) relation { return g.showing(twin.sql, want, nil, twin.cols) })
	cols := mapped(arms[0].cols, func(col term) term { return term{sql: col.sql, kind: col.kind} })
	texts := mapped(arms, func(arm relation) string { return arm.sql })
	return relation{sql: strings.Join(texts, " UNION ALL "), cols: cols}
}

// twin aggregates the rows that pass some conditions of its own too. It has an integer first, and its keys last.
func (g *generator) twin(from source, common []string, keys []term) source {
	defer g.enter("twin")()
	s, conds := over(from.cols), slices.Clone(common)
	calls := g.aggregates(s)
	switch r := g.risk(s); g.weighted(2, 4, 4, 2, 1, 1) {
	case 1:
		conds = append(conds, g.predicate(s))
	case 2:
		conds = append(conds, g.point(g.crowded(from), over()))
	case 3:
		conds, calls[0].sql = append(conds, r.guard()), "max("+r.value()+")"
	case 4:
		conds = append(conds, r.guard(), g.riskyTest(r))
	case 5:
		// It reads no column, and cannot be folded.
		conds = append(conds, "current_date"+pick(g, " < ", " > ")+"DATE '2000-01-01'")
	}
	return g.derived(g.selectFrom(slices.Concat(calls, keys), from.sql+where(conds...)+groupedBy(keys)))
}

// running aggregates the rows of a table that come before or after each of its own, by a subquery or by a join.
func (g *generator) running(_ env, want []kind) relation {
	t := pick(g, g.db.Tables...).Table
	rows, earlier := g.read(t), g.read(t)
	compared := func(op string, i int) string {
		theirs := rows.cols[i]
		if g.chance(8) {
			theirs = g.leaf(over(rows.cols), theirs.kind)
		}
		return pick(g, earlier.cols[i].sql+op+theirs.sql, theirs.sql+op+earlier.cols[i].sql)
	}
	ordered := g.below(len(rows.cols))
	conds := append(g.perhaps(30, over(earlier.cols)), compared(pick(g, " < ", " <= ", " > ", " >= "), ordered))
	for range g.weighted(4, 4, 1) {
		conds = append(conds, compared(" = ", g.below(len(rows.cols))))
	}
	from, calls := rows, g.aggregates(over(earlier.cols))
	if g.chance(15) {
		calls = []term{{sql: "count(DISTINCT " + earlier.cols[ordered].sql + ")", computed: true}}
	}
	if g.chance(20) {
		from = g.joinOn(env{depth: 3}, g.table(), rows)
	}
	filter := where(g.perhaps(30, over(from.cols))...)
	if g.chance(50) {
		totals := g.derived(g.selectFrom(calls, earlier.sql+where(conds...)))
		return g.showing(combine(from, "CROSS JOIN LATERAL", totals, "").sql+filter, want, totals.cols, from.cols)
	}
	keys := g.someColumns(slices.Concat(from.cols, from.key), g.weighted(1, 4, 2))
	joined := combine(from, g.innerOrLeft(), earlier, strings.Join(conds, " AND "))
	return g.showing(joined.sql+filter+groupedBy(keys), want, calls, keys)
}

// ownGroup joins each row of a table to the aggregates of its own group.
func (g *generator) ownGroup(_ env, want []kind) relation {
	t := pick(g, g.db.Tables...).Table
	rows, members := g.read(t), g.read(t)
	keys := g.someColumns(append(members.cols, g.crowded(members)), g.weighted(1, 5, 2))
	groups := g.twin(members, nil, keys)
	conds := g.perhaps(40, over(groups.cols, rows.cols))
	for i, key := range groups.cols[len(groups.cols)-len(keys):] {
		op := []string{" = ", " IS NOT DISTINCT FROM "}[g.weighted(6, 1)]
		conds = append(conds, key.sql+op+rows.cols[indexOf(members.cols, keys[i])].sql)
	}
	from := combine(rows, g.innerOrLeft(), groups, cmp.Or(strings.Join(conds, " AND "), "TRUE"))
	return g.showing(from.sql+where(g.perhaps(30, over(rows.cols))...), want, groups.cols, rows.cols)
}

// neighbours joins each row to the one with the next or the last number. Numbers may have gaps, and may repeat.
func (g *generator) neighbours(_ env, want []kind) relation {
	t := pick(g, g.db.Tables...).Table
	rows, next := g.read(t), g.read(t)
	number, with := pick(g, idColumn, idColumn, uColumn), ""
	if g.chance(50) {
		order := g.totalOrder(block{scope: over(rows.cols), key: rows.key})
		partition := when(g.chance(50), "PARTITION BY "+rows.cols[aColumn].sql+" ")
		function := pick(g, "row_number", "row_number", "rank")
		rank := term{sql: function + "() OVER (" + partition + "ORDER BY " + order + ")"}
		c := &cte{name: g.name("w"), relation: g.selectFrom(append(rows.cols, rank), rows.sql)}
		number, with = len(rows.cols), "WITH "+c.name+" AS ("+c.sql+") "
		rows, next = c.read(g.name("x")), c.read(g.name("x"))
	}
	step := next.cols[number].sql + " = " + rows.cols[number].sql + pick(g, " - 1", " + 1", " - 1", " + 2")
	conds := append(g.perhaps(25, over(next.cols, rows.cols)), step)
	if g.chance(60) {
		conds = append(conds, next.cols[aColumn].sql+" = "+rows.cols[aColumn].sql)
	}
	from := combine(rows, g.innerOrLeft(), next, strings.Join(conds, " AND "))
	r := g.showing(from.sql+where(g.perhaps(30, over(rows.cols))...), want, next.cols, rows.cols)
	r.sql, r.sealed = with+r.sql, with != ""
	return r
}

// beyond asks whether a row with the same key has a lesser, a greater or another value.
func (g *generator) beyond(_ env, want []kind) relation {
	outer, inner, k := g.table(), g.table(), g.kind()
	conds := g.perhaps(20, over(pick(g, inner, outer).cols))
	for range g.weighted(1, 3, 1) {
		conds = append(conds, g.link(inner.cols, outer.cols))
	}
	value, bound := g.leaf(over(inner.cols), k).sql, g.expression(over(outer.cols), k).sql
	op := pick(g, " <> ", " < ", " <= ", " > ", " >= ")
	conds = append(conds, pick(g, value+op+bound, bound+op+value))
	exists := when(g.chance(40), "NOT ") + "EXISTS (SELECT 1 FROM " + inner.sql + where(conds...) + ")"
	if g.chance(30) {
		return g.showing(outer.sql, want, []term{{sql: "CAST(" + exists + " AS int)"}}, outer.cols)
	}
	return g.showing(outer.sql+where(exists), want, nil, outer.cols)
}

// fanOut aggregates several tables that each have many rows for a row of another.
func (g *generator) fanOut(_ env, want []kind) relation {
	hub := g.table()
	from, calls := hub, []term{{sql: "count(*)", computed: true}}
	for range 2 + g.weighted(5, 1) {
		side := g.table()
		on := append(g.perhaps(10, over(side.cols, hub.cols)), g.crowded(side).sql+" = "+g.crowded(hub).sql)
		from = combine(from, g.innerOrLeft(), side, strings.Join(on, " AND "))
		call := g.aggregate(over(side.cols), g.kind())
		if g.chance(25) {
			call = term{sql: "count(DISTINCT " + pick(g, side.cols...).sql + ")", computed: true}
		}
		calls = append(calls, call)
	}
	if factors := ofKind(from.cols, decimal); len(factors) > 0 && g.chance(30) {
		product := pick(g, factors...).sql + " * " + pick(g, factors...).sql
		calls = append(calls, term{sql: "CAST(sum(" + product + ") * 100 AS bigint)", computed: true})
	}
	keys := g.someColumns(slices.Concat(hub.key, hub.key, hub.cols, from.cols[len(from.cols)-3:]), g.weighted(1, 4, 2))
	return g.showing(from.sql+where(g.perhaps(15, over(from.cols))...)+groupedBy(keys), want, calls, keys)
}

// pivot adds up the values of one table under conditions on another, or by a key that is costly to compute.
func (g *generator) pivot(_ env, want []kind) relation {
	facts, labels := g.table(), g.table()
	from := combine(facts, g.innerOrLeft(), labels, g.crowded(facts).sql+" = "+g.crowded(labels).sql)
	calls := make([]term, 1+g.below(3))
	for i := range calls {
		k := pick(g, integer, decimal)
		cond, value := g.predicate(over(labels.cols)), g.leaf(over(facts.cols), k).sql
		f := pick(g, "sum", "sum", "min", "count")
		call := pick(g,
			fmt.Sprintf("%s(CASE WHEN %s THEN %s%s END)", f, cond, value, pick(g, "", " ELSE 0", " ELSE 0", " ELSE 1")),
			fmt.Sprintf("%s(%s) FILTER (WHERE %s)", f, value, cond))
		calls[i] = term{sql: "CAST(" + call + " * 2 AS bigint)", computed: true}
	}
	keys := g.someColumns(from.cols, g.weighted(2, 3, 1))
	if g.chance(30) {
		digest := "md5(" + pick(g, facts, labels).cols[sColumn].sql + ")"
		keys = append(keys, term{sql: digest, kind: text, computed: true})
	}
	return g.showing(from.sql+groupedBy(keys), want, calls, keys)
}

// wholePartitions is a DISTINCT over windows that see all of their partition, or nearly do.
func (g *generator) wholePartitions(_ env, want []kind) relation {
	from := g.table()
	keys, order := g.someColumns(from.cols, 1+g.below(2)), " ORDER BY "+pick(g, from.cols...).sql
	frame := pick(g, "", "", order, order+" ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING")
	call := pick(g, "count(*)", "count(%s)", "max(%s)", "min(%s)")
	call = strings.Replace(call, "%s", g.crowded(from).sql, 1)
	window := term{sql: call + " OVER (PARTITION BY " + list(textsOf(keys)) + frame + ")", computed: true}
	r := g.selectFrom(append([]term{window}, keys[:len(keys)-g.below(2)]...), from.sql)
	r.sql = "SELECT DISTINCT" + strings.TrimPrefix(r.sql, "SELECT")
	return g.reshaped(r, want, 0, 1)
}
