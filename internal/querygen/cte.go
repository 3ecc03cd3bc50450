package querygen

import (
	"fmt"
	"slices"
	"strings"
)

// cte is a named relation, with an order and a filter that its readers tend to share.
type cte struct {
	relation
	name   string
	order  []sortKey
	filter string
}

// read returns the CTE as a source. The alias may be its own name.
func (c *cte) read(alias string) source {
	return qualified(c.name+when(alias != c.name, " "+alias), alias, c.relation)
}

// with defines one CTE or two, and gives the last to body.
func (g *generator) with(e env, body func(env, *cte) relation) relation {
	defer g.enter("with")()
	var definitions []string
	var last *cte
	recursive := false
	for range 1 + g.weighted(3, 1) {
		c, want := &cte{name: g.name("w")}, g.shape()
		switch g.weighted(10, 2, only(last != nil, 12)) {
		case 1:
			c.relation, recursive = g.recursion(e.deeper(), c.name), true
		case 2:
			c.relation = g.readers(e.deeper(), last, want)
		default:
			c.relation = g.query(e.deeper(), want)
		}
		c.order = g.sortKeys(c.relation, 2)
		c.filter = g.predicate(scope{env: env{depth: 3}, local: c.read(c.name).cols})
		mode := []string{"", "MATERIALIZED ", "NOT MATERIALIZED "}[g.weighted(5, 5, 1)]
		definitions = append(definitions, fmt.Sprintf("%s AS %s(%s)", c.name, mode, c.sql))
		e.ctes, last = append(slices.Clip(e.ctes), c), c
	}
	g.reads /= 2
	r := body(e, last)
	if strings.HasPrefix(r.sql, "WITH") {
		r = g.unsealed(r)
	}
	r.sql, r.sealed = "WITH "+when(recursive, "RECURSIVE ")+list(definitions)+" "+r.sql, true
	return r
}

func (g *generator) recursion(e env, name string) relation {
	defer g.enter("recursion")()
	anchor := g.derived(g.query(e.deeper(), []kind{integer}))
	r := g.selectFrom([]term{{sql: "0"}, {sql: "CAST(" + anchor.cols[0].sql + " AS int)"}}, anchor.sql)
	work := (&cte{relation: r, name: name}).read(g.name("x"))
	from, flat := work, env{ctes: e.ctes, outer: e.outer, depth: 3}
	if g.chance(15) {
		// A CTE of the work table is evaluated anew in each round.
		inner := &cte{name: g.name("w"), relation: g.selectFrom(work.cols, work.sql)}
		again := inner.read(g.name("x"))
		body := g.selectFrom(again.cols, again.sql)
		body.sql = "WITH " + inner.name + " AS MATERIALIZED (" + inner.sql + ") " + body.sql
		work = g.derived(body)
		from = work
	}
	if g.chance(60) {
		table := g.source(flat)
		from.cols = slices.Concat(work.cols, table.cols)
		from.sql += pick(g, " JOIN ", " LEFT JOIN ") + table.sql + " ON " +
			work.cols[1].sql + " = " + g.leaf(scope{local: table.cols}, integer).sql
	}
	r.sql += fmt.Sprintf("%s SELECT %s + 1, CAST(%s AS int) FROM %s WHERE %[2]s < 2", pick(g, " UNION ALL", " UNION"),
		work.cols[0].sql, g.expression(scope{env: env{depth: 3}, local: from.cols}, integer).sql, from.sql)
	return r
}

// reader reads a CTE as the producer variants like it: perhaps filtered, perhaps ordered, and mostly bounded.
func (g *generator) reader(e env, c *cte, want []kind) relation {
	defer g.enter("reader")()
	from := c.read(c.name)
	s := scope{env: env{outer: e.outer, depth: 3}, local: from.cols}
	rest := from.sql
	switch g.weighted(6, 3, 2, 1) {
	case 1:
		rest += " WHERE " + c.filter
	case 2:
		rest += " WHERE " + g.predicate(s)
	case 3:
		rest += " WHERE " + g.guardedTest(s)
	}
	whole := g.selectFrom(from.cols, rest)
	whole.key = c.key
	switch g.weighted(1, 10, 1) {
	case 1:
		whole = g.limited(whole, c.order[:g.weighted(3, 3, 2)])
	case 2:
		whole = g.limited(whole, nil)
	}
	return g.reshaped(whole, want, 0, 0)
}

// readers returns a decided query with several reads of c.
func (g *generator) readers(e env, c *cte, want []kind) relation {
	defer g.enter("readers")()
	if !g.chance(60) {
		return g.query(e.deeper(), want)
	}
	r := g.decided(e, g.reader(e, c, want), want)
	r.sql = "(" + r.sql + ")"
	for range 1 + g.below(2) {
		r.sql += " UNION ALL (" + g.decided(e, g.reader(e, c, want), want).sql + ")"
	}
	return relation{sql: r.sql, cols: mapped(r.cols, func(col term) term { return term{sql: col.sql, kind: col.kind} })}
}

// readTwice counts the rows that one read of an open or volatile CTE has and another lacks: none, if it is
// evaluated once.
func (g *generator) readTwice(e env, want []kind) relation {
	name, definition := g.name("w"), g.limited(g.query(e.deeper(), g.shape()), nil)
	if g.chance(40) {
		from := g.table()
		definition = g.selectFrom([]term{from.cols[0], draw}, from.sql)
	}
	lacking := g.derived(g.selectFrom([]term{{sql: "count(*)"}},
		fmt.Sprintf("(SELECT * FROM %s EXCEPT ALL SELECT * FROM %[1]s) %s", name, g.name("x"))))
	r := g.selectFrom(g.items(scope{env: env{depth: 3}, local: lacking.cols}, want), lacking.sql)
	mode := spelt("", "MATERIALIZED ", "")
	r.sql = fmt.Sprintf("WITH %s AS %s(%s) %s", name, mode, unmark.Replace(definition.sql), r.sql)
	r.sealed = true
	return r
}
