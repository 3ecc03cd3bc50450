package querygen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
)

// idiom is a query of a form that one rule looks for, and that parts chosen at random would seldom make. Now and then
// it has a flaw, for which the rule must leave it alone.
func (g *generator) idiom(e env, want []kind) relation {
	defer g.enter("idiom")()
	idioms := []func(env, []kind) relation{
		g.twins, g.running, g.ownGroup, g.neighbours, g.beyond, g.fanOut, g.pivot, g.wholePartitions,
		g.counted, g.orAcross, g.topMatches, g.probed, g.selfJoined, g.filteredRecursion, g.latest, g.inMonth, g.deepPage,
	}
	return idioms[g.weighted(8, 4, 2, 2, 2, 4, 3, 1, 2, 3, 2, 3, 2, 1, 3, 1, 1)](e, want)
}

// over is the scope of some columns, with no room for a subquery.
func over(cols ...[]term) scope { return scope{env: env{depth: 3}, local: slices.Concat(cols...)} }

func where(conds ...string) string {
	return when(len(conds) > 0, " WHERE "+strings.Join(conds, " AND "))
}

// perhaps returns a list that has a predicate, with the given chance.
func (g *generator) perhaps(percent int, s scope) []string {
	if g.chance(percent) {
		return []string{g.predicate(s)}
	}
	return nil
}

// showing selects from some terms, and favors those that the form is about.
func (g *generator) showing(rest string, want []kind, about, others []term) relation {
	s := over(ofKind(about, integer), about, about, others)
	s.favored = len(ofKind(about, integer))
	return g.finish(block{sql: rest}, g.items(s, want))
}

// groupedBy ends a block that aggregates, even if it has no keys and selects no call.
func groupedBy(keys []term) string {
	if len(keys) == 0 {
		return " HAVING count(*) >= 0"
	}
	return " GROUP BY " + list(textsOf(keys))
}

// crowded returns a column that has few values.
func (g *generator) crowded(from source) term {
	return from.cols[pick(g, aColumn, aColumn, bColumn, idColumn)]
}

func (g *generator) innerOrLeft() string { return pick(g, "JOIN", "JOIN", "LEFT JOIN") }

// indexed reads a table, and returns the columns of one of its indexes, followed by some other column.
func (g *generator) indexed() (source, []term) {
	t := pick(g, g.db.Tables...)
	from := g.read(t.Table)
	var cols []term
	if len(t.Indexes) > 0 {
		stored := func(c catalog.IndexColumn) term { return from.cols[c.Ordinal] }
		cols = mapped(pick(g, t.Indexes...).Columns, stored)
	}
	return from, append(cols, g.crowded(from), pick(g, from.cols...))
}

// equated compares a column with one of its kind among some others.
func (g *generator) equated(col term, others []term) string {
	return col.sql + " = " + g.leaf(over(others), col.kind).sql
}

// counted compares a count with constants, and sometimes reads it too.
func (g *generator) counted(e env, want []kind) relation {
	outer := g.table()
	inner, keys := g.indexed()
	conds := g.perhaps(30, over(inner.cols))
	if g.chance(70) {
		conds = append(conds, g.equated(keys[0], slices.Concat(outer.cols, e.outer)))
	}
	count := term{sql: "(SELECT count(*) FROM " + inner.sql + where(conds...) + ")"}
	from := g.derived(g.selectFrom(append([]term{count}, outer.cols...), outer.sql))
	count, shown := from.cols[0], from.cols[1:]
	test := func() string { return count.sql + g.comparison() + g.constant(integer) }
	about := []term{{sql: "CAST(" + test() + " AS int)"}}
	if g.chance(15) {
		about = append(about, count)
	}
	return g.showing(from.sql+when(g.chance(60), where(test())), want, about, shown)
}

// orAcross has an OR whose arms each join two tables, seek one, or ask a subquery.
func (g *generator) orAcross(e env, want []kind) relation {
	left, leftKeys := g.indexed()
	right, rightKeys := g.indexed()
	from := combine(left, "CROSS JOIN", right, "")
	if g.chance(50) {
		from = combine(left, g.innerOrLeft(), right, g.link(left.cols, right.cols))
	}
	arms := make([]string, 2+g.weighted(3, 1))
	for i := range arms {
		switch g.weighted(4, 3, 2) {
		case 0:
			arms[i] = g.link(left.cols, right.cols)
		case 1:
			arms[i] = g.point(pick(g, leftKeys[0], rightKeys[0]), over(e.outer))
		default:
			other := g.table()
			arms[i] = "EXISTS (SELECT 1 FROM " + other.sql + where(g.link(other.cols, from.cols)) + ")"
		}
		arms[i] = strings.Join(append(g.perhaps(20, over(from.cols)), arms[i]), " AND ")
	}
	or := "(" + strings.Join(arms, " OR ") + ")"
	if g.chance(25) {
		other := g.table()
		from = combine(from, "LEFT JOIN", other, g.link(from.cols, other.cols)+when(g.chance(50), " AND "+or))
	}
	return g.showing(from.sql+where(append(g.perhaps(20, over(from.cols)), or)...), want, nil, from.cols)
}

// topMatches is a top-N over a join to a table whose index has the matches of each row in order.
func (g *generator) topMatches(e env, want []kind) relation {
	outer := g.table()
	many, keys := g.indexed()
	from := combine(outer, "JOIN", many, g.equated(keys[0], outer.cols))
	if g.chance(25) {
		from = g.attach(env{depth: 3}, from)
	}
	b := block{sql: from.sql + where(g.perhaps(30, over(from.cols))...), key: from.key}
	items := slices.Concat(keys[1:2], g.someColumns(from.cols, 3))
	page := g.limited(g.finish(b, items), []sortKey{{0, g.direction()}})
	return g.decided(e, g.reshaped(page, want, 0, 0), want)
}

// probed joins a table to an aggregate, a window or a union, on a column that an index can find.
func (g *generator) probed(_ env, want []kind) relation {
	outer := g.table()
	inner, keys := g.indexed()
	key, s := keys[0], over(inner.cols)
	rows := inner.sql + where(g.perhaps(25, s)...)
	var r relation
	switch g.weighted(3, 2, 2) {
	case 0:
		r = g.selectFrom(append([]term{key}, g.aggregates(s)...), rows+groupedBy(keys[:1+g.below(2)]))
	case 1:
		rank := fmt.Sprintf("rank() OVER (PARTITION BY %s ORDER BY %s%s)", key.sql, keys[1].sql, g.direction())
		r = g.selectFrom([]term{key, {sql: rank}, pick(g, inner.cols...)}, rows)
	default:
		other := g.table()
		r = g.selectFrom([]term{key, g.leaf(s, integer)}, rows)
		r.sql += pick(g, " UNION ALL ", " UNION ") +
			g.selectFrom([]term{g.leaf(over(other.cols), key.kind), g.crowded(other)}, other.sql).sql
	}
	right := g.derived(r)
	conds := append(g.perhaps(30, over(right.cols, outer.cols)), g.equated(right.cols[0], outer.cols))
	if g.chance(25) {
		exists := when(g.chance(40), "NOT ") + "EXISTS (SELECT 1 FROM " + right.sql + where(conds...) + ")"
		return g.showing(outer.sql+where(exists), want, nil, outer.cols)
	}
	from := combine(outer, g.innerOrLeft(), right, strings.Join(conds, " AND "))
	return g.showing(from.sql+where(g.perhaps(40, over(outer.cols))...), want, right.cols[1:], from.cols)
}

// selfJoined joins two reads of a table on a key, on part of one, or on one that may be NULL.
func (g *generator) selfJoined(_ env, want []kind) relation {
	t := pick(g, g.db.Tables...)
	first, second := g.read(t.Table), g.read(t.Table)
	key := []int{idColumn}
	if len(t.Keys) > 0 && !g.chance(10) {
		key = pick(g, t.Keys...).Columns
	}
	conds := mapped(key, func(i int) string { return first.cols[i].sql + " = " + second.cols[i].sql })
	from := first
	if g.chance(40) {
		from = g.joinOn(env{depth: 3}, g.table(), first)
	}
	conds = append(conds, g.perhaps(25, over(second.cols, from.cols))...)
	from = combine(from, g.innerOrLeft(), second, strings.Join(conds, " AND "))
	return g.showing(from.sql+where(g.perhaps(30, over(from.cols))...), want, second.cols, from.cols)
}

// filteredRecursion filters a recursion by a column that its step hands on, and by others.
func (g *generator) filteredRecursion(_ env, want []kind) relation {
	anchor, table := g.table(), g.table()
	origin := anchor.cols[pick(g, idColumn, bColumn, sColumn)]
	r := g.selectFrom([]term{origin, {sql: "0"}, anchor.cols[aColumn]}, anchor.sql)
	c := &cte{relation: r, name: g.name("w")}
	work, all := c.read(g.name("x")), c.read(g.name("x"))
	step := combine(work, g.innerOrLeft(), table, work.cols[2].sql+" = "+g.crowded(table).sql)
	next := []term{work.cols[0], {sql: work.cols[1].sql + " + 1"}, pick(g, table.cols[aColumn], work.cols[2])}
	r.sql += pick(g, " UNION ALL ", " UNION ") + g.selectFrom(next, step.sql+where(work.cols[1].sql+" < 2")).sql
	conds := append(g.perhaps(40, over(all.cols)), g.point(all.cols[0], over()))
	body := g.showing(all.sql+where(conds...), want, nil, all.cols)
	body.sql, body.sealed = "WITH RECURSIVE "+c.name+" AS ("+r.sql+") "+body.sql, true
	return body
}
