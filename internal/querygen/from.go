package querygen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
)

// source is an item of a FROM clause.
type source struct {
	sql  string
	cols []term
	// key tells its rows apart, unless it is nil.
	key []term
	// lookups are the foreign keys among its columns.
	lookups []lookup
	joined  bool
}

type lookup struct {
	cols []string
	catalog.ForeignKey
}

func qualified(sql, alias string, r relation) source {
	s := source{sql: sql}
	for _, col := range r.cols {
		col.sql, col.computed = alias+"."+col.sql, false
		s.cols = append(s.cols, col)
		if col.refers != nil {
			s.lookups = append(s.lookups, lookup{[]string{col.sql}, *col.refers})
		}
	}
	for _, i := range r.key {
		s.key = append(s.key, s.cols[i])
	}
	return s
}

func (g *generator) derived(r relation) source {
	alias := g.name("x")
	return qualified("("+r.sql+") "+alias, alias, r)
}

func (g *generator) table() source { return g.read(pick(g, g.db.Tables...).Table) }

func (g *generator) read(t *catalog.Table) source {
	g.reads++
	r := relation{cols: mapped(t.Columns, func(c catalog.Column) term { return term{sql: c.Name, kind: kindOf(c)} })}
	if len(t.Keys) > 0 && t.Keys[0].Primary {
		r.key = t.Keys[0].Columns
	}
	alias := g.name("x")
	var composite []lookup
	for _, key := range t.ForeignKeys {
		if len(key.Columns) == 1 {
			r.cols[key.Columns[0]].refers = &key
		} else {
			cols := mapped(key.Columns, func(i int) string { return alias + "." + t.Columns[i].Name })
			composite = append(composite, lookup{cols, key})
		}
	}
	s := qualified(t.Name+" "+alias, alias, r)
	s.lookups = append(s.lookups, composite...)
	return s
}

func (g *generator) source(e env) source {
	defer g.enter("source")()
	switch g.weighted(60, only(g.room(e), 25), only(len(e.ctes) > 0, 60), 2, 2, only(g.room(e), 2), 2, 6, 2,
		1+only(len(g.db.kinds) > 0, 3)) {
	case 1:
		return g.derived(g.query(e.deeper(), g.shape()))
	case 2:
		g.reads++
		return pick(g, e.ctes...).read(g.name("x"))
	case 3:
		alias, row := g.name("x"), func() string { return "(" + g.constant(integer) + ", " + g.constant(text) + ")" }
		rows := []string{row()}
		for range g.below(4) {
			rows = append(rows, row())
		}
		return qualified(fmt.Sprintf("(VALUES %s) %s (v, s)", list(rows), alias), alias,
			relation{cols: []term{{sql: "v"}, {sql: "s", kind: text}}})
	case 4:
		alias := g.name("x")
		if g.chance(30) {
			elements := "unnest(" + g.array(g.leaf(scope{env: e}, integer).sql) + ") WITH ORDINALITY " + alias + " (v, n)"
			return qualified(elements, alias, relation{cols: []term{{sql: "v"}, {sql: "n"}}, key: []int{1}})
		}
		series := fmt.Sprintf("generate_series(%d, %s) %s (n)", g.below(3), g.leaf(scope{env: e}, integer).sql, alias)
		return qualified(series, alias, relation{cols: []term{{sql: "n"}}, key: []int{0}})
	case 5:
		return g.derived(g.ordered(g.query(e.deeper(), g.shape())))
	case 6:
		return g.volatile(e)
	case 7:
		return g.guarded(e)
	case 8:
		return g.using()
	case 9:
		return g.lookalikes()
	}
	return g.table()
}

// volatile draws a number for each row, and shows only that it is equal to itself.
func (g *generator) volatile(e env) source {
	b := g.fromWhere(env{outer: e.outer, ctes: e.ctes, depth: 3})
	from := g.derived(g.finish(b, append(g.items(b.scope, g.shape()), draw)))
	drawn := &from.cols[len(from.cols)-1]
	drawn.sql, drawn.computed = "("+drawn.sql+" - "+drawn.sql+")", true
	return from
}

var draw = term{sql: "CAST(floor(random() * 1000000) AS int)"}

// using selects the merged column of a join with USING, and one of each side.
func (g *generator) using() source {
	left, right, merged := g.table(), g.table(), pick(g, "a", "id", "b")
	return g.derived(g.selectFrom([]term{{sql: merged}, pick(g, left.cols...), pick(g, right.cols...)},
		left.sql+pick(g, " JOIN ", " LEFT JOIN ", " RIGHT JOIN ", " FULL JOIN ")+right.sql+" USING ("+merged+")"))
}

// joinTree joins n tables in any shape, for the reordering of outer joins.
func (g *generator) joinTree(n int) source {
	defer g.enter("tree")()
	if n == 1 {
		return g.table()
	}
	left := 1 + g.below(n-1)
	return g.joinOn(env{depth: 3}, g.joinTree(n-left), g.joinTree(left))
}

func (g *generator) from(e env) source {
	defer g.enter("from")()
	if g.weighted(95, only(g.reads < 3, 5)) == 1 {
		return g.joinTree(3 + g.below(5))
	}
	from := g.source(e)
	for range g.weighted(40+20*e.depth, only(g.reads < 9, 35), only(g.room(e), 15), only(g.room(e), 5)) {
		from = g.join(e, from)
	}
	return from
}

func (g *generator) join(e env, left source) source {
	defer g.enter("join")()
	switch g.weighted(50, only(len(left.lookups) > 0, 45), only(g.room(e), 8), only(g.room(e), 7), 7) {
	case 1:
		return g.lookUp(e, left)
	case 2:
		return g.joinOn(e, left, g.join(e.deeper(), g.source(e.deeper())))
	case 3:
		inner := scope{env: e, local: left.cols}.nested()
		right := g.derived(g.query(inner, g.shape()))
		if g.chance(50) {
			return combine(left, "LEFT JOIN LATERAL", right, "TRUE")
		}
		return combine(left, "CROSS JOIN LATERAL", right, "")
	case 4:
		return combine(left, "CROSS JOIN", g.source(e), "")
	}
	return g.joinOn(e, left, g.source(e))
}

func combine(left source, operator string, right source, on string) source {
	if right.joined {
		right.sql = "(" + right.sql + ")"
	}
	s := source{
		sql:  left.sql + " " + operator + " " + right.sql + when(on != "", " ON "+on),
		cols: slices.Concat(left.cols, right.cols), lookups: slices.Concat(left.lookups, right.lookups), joined: true,
	}
	// A key that may be NULL throughout could not tell the padded rows of a full join's two sides apart.
	if left.key != nil && right.key != nil && operator != "FULL JOIN" {
		s.key = slices.Concat(left.key, right.key)
	}
	return s
}

func (g *generator) joinOn(e env, left, right source) source {
	operator := []string{"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"}[g.weighted(8, 8, 2, 3)]
	both := scope{env: e, local: slices.Concat(left.cols, right.cols)}
	if operator != "JOIN" && !g.chance(10) {
		both.env = env{depth: 3}
	}
	var conds []string
	for range g.weighted(1, 10, 2) {
		conds = append(conds, g.link(left.cols, right.cols))
	}
	if len(conds) == 0 || g.chance(25) {
		conds = append(conds, g.predicate(both))
	}
	on := strings.Join(conds, " AND ")
	if operator == "FULL JOIN" {
		// PostgreSQL wants an equality of the two sides, so it gets one that always holds.
		crutch := fmt.Sprintf(" AND num_nulls(%s) * 0 = num_nulls(%s) * 0", left.cols[0].sql, right.cols[0].sql)
		on += spelt("", "", crutch)
	}
	return combine(left, operator, right, on)
}

// link compares a column of one list with one of another, mostly for equality.
func (g *generator) link(left, right []term) string {
	defer g.enter("link")()
	k := g.kind()
	operator := []string{"=", "IS NOT DISTINCT FROM", "<", "<>", ">="}[g.weighted(20, 2, 2, 1, 1)]
	a, b := g.leaf(scope{local: left}, k).sql, g.leaf(scope{local: right}, k).sql
	switch g.weighted(40, 2, 2, 2+only(k != integer, 14)) {
	case 1:
		a = "coalesce(" + a + ", " + g.constant(k) + ")"
	case 2:
		b = "coalesce(" + b + ", " + g.constant(k) + ")"
	case 3:
		b = g.leaf(scope{local: right}, g.partner(k)).sql
	}
	return "(" + a + " " + operator + " " + b + ")"
}

// lookUp joins along a foreign key, written either way round, and now and then with a flaw that makes it no lookup.
func (g *generator) lookUp(e env, left source) source {
	l := pick(g, left.lookups...)
	target := g.db.table(l.References)
	right := g.read(target)
	var conds []string
	for i, col := range l.cols {
		conds = append(conds, col+" = "+right.cols[target.Ordinal(l.Referenced[i])].sql)
	}
	if g.chance(15) {
		both := scope{env: env{depth: e.depth + 3}, local: slices.Concat(right.cols, left.cols)}
		conds = append(conds, g.predicate(both))
	}
	var s source
	switch on := strings.Join(conds, " AND "); g.weighted(6, 5, 2, 1) {
	case 0:
		s = combine(left, "JOIN", right, on)
	case 1:
		s = combine(left, "LEFT JOIN", right, on)
	case 2:
		s = combine(right, "JOIN", left, on)
	default:
		s = combine(right, "RIGHT JOIN", left, on)
	}
	s.key = left.key
	return s
}
