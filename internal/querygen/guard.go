package querygen

import "fmt"

// hazard is an expression that fails on some values of its operand, and otherwise gives a small integer.
type hazard struct {
	operand kind
	// risky and safe are templates: the expression, and a condition under which it succeeds.
	risky, safe string
	// safeValues is a VALUES list on which it succeeds.
	safeValues string
}

var hazards = []hazard{
	{integer, "(6 / %s)", "(%s <> 0)", "(VALUES (1), (2), (3))"},
	{integer, "(7 %% %s)", "(%s > 0)", "(VALUES (1), (2), (3))"},
	{text, "CAST(%s AS int)", "(%s IN ('7', '12'))", "(VALUES ('7'), ('12'))"},
	{integer, "(CAST(%s AS int) * 1000000000 %% 7)", "(abs(%s) < 3)", "(VALUES (0), (1), (2))"},
	{integer, "(CAST(%s * 20000 AS smallint) %% 7)", "(abs(%s) < 2)", "(VALUES (0), (1))"},
}

// risk is a hazard on a column.
type risk struct {
	hazard
	col term
}

func (g *generator) hazard() hazard {
	return pick(g, hazards...)
}

func (g *generator) risk(s scope) risk {
	h := g.hazard()
	return risk{h, g.leaf(s, h.operand)}
}

func (r risk) on(col term) risk { return risk{r.hazard, col} }

func (r risk) value() string { return fmt.Sprintf(r.risky, r.col.sql) }

func (r risk) guard() string { return fmt.Sprintf(r.safe, r.col.sql) }

func (g *generator) riskyTest(r risk) string { return r.value() + g.comparison() + g.constant(integer) }

// guardedValue is an integer that would fail if it were evaluated in full for every row.
func (g *generator) guardedValue(s scope) string {
	defer g.enter("guard")()
	r := g.risk(s)
	switch g.weighted(3, 1, 2, only(g.room(s.env), 3)) {
	case 1:
		return "CASE WHEN NOT " + r.guard() + " THEN " + g.constant(integer) + " ELSE " + r.value() + " END"
	case 2:
		return "coalesce(CASE WHEN NOT " + r.guard() + " THEN 0 END, " + r.value() + ")"
	case 3:
		return g.unreached(s)
	}
	return "CASE WHEN " + r.guard() + " THEN " + r.value() + " END"
}

// unreached has a subquery that may fail, and that no row needs.
func (g *generator) unreached(s scope) string {
	from := g.table()
	r := g.risk(scope{local: from.cols})
	never := "abs(" + g.leaf(s, integer).sql + ") < 0"
	maximum := "(SELECT max(" + r.value() + ") FROM " + from.sql + ")"
	switch g.below(4) {
	case 1:
		return "coalesce((SELECT count(*) FROM " + g.table().sql + "), " + maximum + ")"
	case 2:
		return "CASE WHEN " + never + " THEN CAST(EXISTS (SELECT 1 FROM " + from.sql + " WHERE " + g.riskyTest(r) +
			") AS int) ELSE 1 END"
	case 3:
		return "CASE WHEN " + never + " THEN CAST(1 IN (SELECT " + r.value() + " FROM " + from.sql + ") AS int) END"
	}
	return "CASE WHEN " + never + " THEN " + maximum + " ELSE 0 END"
}

// guardedTest puts a condition before one that could fail. SQL promises no order for AND and OR, but PostgreSQL starts
// with the cheaper. Only a guard on the query's own columns stays first whichever rules are off.
func (g *generator) guardedTest(s scope) string {
	r := g.risk(scope{local: s.local})
	test := r.value() + g.comparison() + g.leaf(s, integer).sql
	if g.chance(25) {
		return "NOT " + r.guard() + " OR " + test
	}
	return r.guard() + " AND " + test
}

// guardedCall is an aggregate whose FILTER guards its argument.
func (g *generator) guardedCall(s scope) string {
	r := g.risk(s)
	return pick(g, "max(", "min(", "count(") + r.value() + ") FILTER (WHERE " + r.guard() + ")"
}

// guarded is a relation in which one operator keeps from another the rows that it would fail on.
func (g *generator) guarded(e env) source {
	defer g.enter("guarded")()
	flat := env{outer: e.outer, ctes: e.ctes, depth: 3}
	switch g.weighted(3, 4, 2, 4) {
	case 1:
		return g.fenced(flat)
	case 2:
		return g.excepted()
	case 3:
		return g.correlated()
	}
	from, r := g.hazardous(flat)
	b := block{sql: from.sql + " WHERE " + r.guard(), key: from.key}
	return g.derived(g.finish(b, append(from.cols, term{sql: r.value()})))
}

// hazardous returns a relation whose first column is the operand of a risk.
func (g *generator) hazardous(e env) (source, risk) {
	h, b := g.hazard(), g.fromWhere(e)
	from := g.derived(g.finish(b, g.items(b.scope, []kind{h.operand, integer})))
	return from, risk{h, from.cols[0]}
}

// exposed evaluates a risk for all the rows of a source, in a condition or in the select list.
func (g *generator) exposed(from source, r risk) relation {
	b := block{sql: from.sql, key: from.key}
	if g.chance(70) {
		b.sql += " WHERE " + g.riskyTest(r)
	}
	return g.finish(b, append(from.cols, term{sql: r.value()}))
}

// fenced drops the bad rows in a subquery that PostgreSQL does not merge with its reader.
func (g *generator) fenced(e env) source {
	from, r := g.hazardous(e)
	alias := g.name("x")
	from.sql += pick(g,
		" JOIN "+r.safeValues+" "+alias+" (v) ON "+alias+".v = "+r.col.sql,
		" WHERE "+r.col.sql+" IN "+r.safeValues,
		" WHERE "+r.guard())
	safe := g.finish(block{sql: from.sql, key: from.key}, from.cols)
	if g.chance(50) {
		safe.sql += " OFFSET 0"
		inside := g.derived(safe)
		return g.derived(g.exposed(inside, r.on(inside.cols[0])))
	}
	c := &cte{relation: safe, name: g.name("w")}
	inside := c.read(g.name("x"))
	reader := g.exposed(inside, r.on(inside.cols[0]))
	reader.sql = "WITH " + c.name + " AS MATERIALIZED (" + safe.sql + ") " + reader.sql
	return g.derived(reader)
}

// excepted drops the bad rows by EXCEPT.
func (g *generator) excepted() source {
	from := g.table()
	r := g.risk(scope{local: from.cols})
	cols := []term{r.col, pick(g, from.cols...)}
	safe := g.selectFrom(cols, from.sql)
	safe.sql += pick(g, " EXCEPT ", " EXCEPT ALL ") + g.selectFrom(cols, from.sql+" WHERE NOT "+r.guard()).sql
	inside := g.derived(safe)
	return g.derived(g.exposed(inside, r.on(inside.cols[0])))
}

// correlated has a subquery that would fail on the rows that no outer row asks for.
func (g *generator) correlated() source {
	t := pick(g, g.db.Tables...).Table
	outer, inner := g.read(t), g.read(t)
	asked := g.risk(scope{local: outer.cols})
	r := asked.on(inner.cols[indexOf(outer.cols, asked.col)])
	link := r.col.sql + " = " + asked.col.sql
	if len(outer.key) == 1 && g.chance(50) {
		link = inner.key[0].sql + " = " + outer.key[0].sql
	}
	rows := " FROM " + inner.sql + " WHERE " + link
	subquery := pick(g,
		"(SELECT max("+r.value()+")"+rows+")",
		"(SELECT count(*)"+rows+" AND "+g.riskyTest(r)+")",
		"(SELECT "+r.value()+rows+" ORDER BY 1 LIMIT 1)")
	b := block{sql: outer.sql + " WHERE " + asked.guard(), key: outer.key}
	if g.chance(30) {
		greatest := r.on(term{sql: "max(" + r.col.sql + ")"})
		b.sql += " AND EXISTS (SELECT 1" + rows + " HAVING " + g.riskyTest(greatest) + ")"
	}
	return g.derived(g.finish(b, []term{outer.cols[0], asked.col, {sql: subquery}}))
}
