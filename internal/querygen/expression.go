package querygen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// term is a scalar expression.
type term struct {
	sql  string
	kind kind
	// computed marks a call of an aggregate or a window function, which a subquery cannot refer to.
	computed bool
	// open marks a column whose values a limit leaves open.
	open bool
	// refers is the foreign key whose one column it holds.
	refers *catalog.ForeignKey
}

func textsOf(terms []term) []string { return mapped(terms, func(t term) string { return t.sql }) }

func indexOf(terms []term, sought term) int {
	return slices.IndexFunc(terms, func(t term) bool { return t.sql == sought.sql })
}

func ofKind(terms []term, k kind) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.kind != k })
}

func uncomputed(terms []term) []term {
	return slices.DeleteFunc(slices.Clone(terms), func(t term) bool { return t.computed })
}

// scope is what an expression can read.
type scope struct {
	env
	local []term
	// favored is how many of the leading local terms should be picked more often.
	favored int
	height  int
}

// nested returns what a subquery can see.
func (s scope) nested() env {
	e := s.deeper()
	e.outer = append(uncomputed(s.local), e.outer...)
	return e
}

func (s scope) operand() scope {
	s.height++
	return s
}

// leaf returns a column if there is one, and else a constant.
func (g *generator) leaf(s scope, k kind) term {
	defer g.enter("leaf")()
	local, outer := ofKind(s.local, k), ofKind(s.outer, k)
	switch choice := g.weighted(20, only(len(outer) > 0, 3), only(s.favored > 0 && k == integer, 25)); {
	case choice == 2:
		return pick(g, s.local[:s.favored]...)
	case len(outer) > 0 && (choice == 1 || len(local) == 0):
		return pick(g, outer...)
	case len(local) > 0:
		return pick(g, local...)
	}
	return term{sql: g.constant(k), kind: k}
}

func (g *generator) expression(s scope, k kind) term {
	defer g.enter("expression")()
	grows := s.height < 2
	arg := func() string { return g.expression(s.operand(), k).sql }
	var sql string
	switch g.weighted(75, 3, only(grows && k <= decimal, 7), only(grows, 4), only(grows, 3), only(grows, 1),
		only(g.room(s.env), 6), only(grows, 3+only(k > decimal, 12)), only(grows && k == integer, 3), only(grows, 1)) {
	case 0:
		return g.leaf(s, k)
	case 1:
		sql = g.constant(k)
	case 2:
		sql = g.arithmetic(s.operand(), k)
	case 3:
		sql = "coalesce(" + arg() + ", " + g.comparand(s.operand(), k) + ")"
	case 4:
		sql = "CASE WHEN " + g.predicate(s.operand()) + " THEN " + arg()
		if g.chance(70) {
			sql += " ELSE " + arg()
		}
		sql += " END"
	case 5:
		sql = "nullif(" + g.reusable(s, k) + ", " + g.comparand(s.operand(), k) + ")"
	case 6:
		sql = g.scalarSubquery(s, k)
	case 7:
		sql = g.call(s.operand(), k)
	case 8:
		sql = g.guardedValue(s)
	default:
		sql = pick(g, "greatest(", "least(") + arg() + ", " + g.comparand(s.operand(), k) + ")"
	}
	return term{sql: sql, kind: k, computed: true}
}

// reusable is an operand for a form that reads it twice, which the binder refuses in some clauses if it is volatile.
func (g *generator) reusable(s scope, k kind) string {
	if sql := g.expression(s.operand(), k).sql; !strings.Contains(sql, draw.sql) {
		return sql
	}
	return g.leaf(s, k).sql
}

func (g *generator) arithmetic(s scope, k kind) string {
	left, right := g.expression(s, k).sql, g.comparand(s, k)
	switch {
	case k == text:
		return "(" + left + " || " + right + ")"
	case k == decimal || !g.chance(30):
		return "(" + left + pick(g, " + ", " - ") + right + ")"
	}
	return "(" + left + pick(g, " % 2)", " * 2)", " / 2)")
}

// comparand is a constant, a parameter or an expression.
func (g *generator) comparand(s scope, k kind) string {
	switch g.weighted(12, 8, only(k == integer, 1)) {
	case 1:
		return g.expression(s, k).sql
	case 2:
		v := pick(g, scalar.IntValue(1), scalar.IntValue(3), scalar.Null)
		return "CAST(" + g.param(v, v.String()) + " AS int)"
	}
	return g.constant(k)
}

func (g *generator) comparison() string { return pick(g, " = ", " < ", " >= ", " <> ", " > ", " <= ") }

func (g *generator) predicate(s scope) string {
	defer g.enter("predicate")()
	grows, k := s.height < 2, g.kind()
	arg := func() string { return g.expression(s.operand(), k).sql }
	part := func() string { return g.predicate(s.operand()) }
	not := when(g.chance(35), "NOT ")
	var sql string
	switch g.weighted(40, 10, only(grows, 10), only(grows, 6), 5, 3, 3, 2, only(g.room(s.env), 30), 6, only(grows, 5),
		only(k != integer && k != decimal, 8), only(k == boolean, 40), 4) {
	case 0:
		sql = arg() + g.comparison() + g.comparand(s.operand(), k)
	case 1:
		sql = arg() + " IS " + not + "NULL"
	case 2:
		sql = part() + pick(g, " OR ", " OR ", " AND ") + part()
	case 3:
		sql = pick(g, "NOT %s", "%s IS NOT TRUE", "%s IS NOT FALSE", "%s IS NULL", "%s IS TRUE")
		sql = fmt.Sprintf(sql, part())
	case 4:
		sql = g.reusable(s, k) + " " + not + "IN (" +
			g.constant(k) + ", " + g.constant(k) + ", " + g.comparand(s.operand(), k) + ")"
	case 5:
		sql = g.reusable(s, k) + " " + not + "BETWEEN " + g.constant(k) + " AND " + g.comparand(s.operand(), k)
	case 6:
		sql = arg() + " IS " + not + "DISTINCT FROM " + g.comparand(s.operand(), k)
	case 7:
		sql = g.leaf(s, text).sql + " " + not + "LIKE " + pick(g, "'a%'", "'%b'", "'_'", "'a'")
	case 8:
		sql = g.subqueryTest(s, k, not)
	case 9:
		sql = g.leaf(s, k).sql + g.comparison() + g.comparand(s.operand(), g.partner(k))
	case 10:
		sql = g.repetitive(s.operand(), k)
	case 11:
		sql = g.leaf(s, k).sql + g.comparison() + scalar.QuoteLiteral(pick(g, g.db.values(k)...))
	case 12:
		sql = not + arg()
	default:
		sql = g.guardedTest(s)
	}
	return "(" + sql + ")"
}

// repetitive says a thing twice, or two things of one column, so that there is something to factor or combine.
func (g *generator) repetitive(s scope, k kind) string {
	first, second := g.leaf(s, k).sql, g.leaf(s, k).sql
	test := func(col string) string { return "(" + col + g.comparison() + g.constant(k) + ")" }
	switch g.below(4) {
	case 1:
		common := g.predicate(s)
		return common + " AND " + g.predicate(s) + " OR " + common + when(g.chance(80), " AND "+g.predicate(s))
	case 2:
		return test(first) + " AND " + test(second) + " OR " + test(first) + " AND " + test(second)
	case 3:
		return first + " = " + g.constant(k) + " OR " + first + " = " + g.constant(k)
	}
	return when(g.chance(25), "NOT ") + "(" + test(first) + " AND " + test(first) + ")"
}

// inner returns what a subquery sees: at times nothing of the query around it.
func (g *generator) inner(s scope) env {
	e := s.nested()
	if g.chance(30) {
		e.outer = nil
	}
	return e
}

func (g *generator) subqueryTest(s scope, k kind, not string) string {
	defer g.enter("subquery")()
	form := g.weighted(10, 10, 4, 2)
	if form == 3 {
		pair := list(textsOf([]term{g.leaf(s, k), g.leaf(s, integer)}))
		return "(" + pair + ") " + not + "IN (" + g.query(g.inner(s), []kind{k, integer}).sql + ")"
	}
	query := "(" + g.query(g.inner(s), []kind{k}).sql + ")"
	if g.chance(15) {
		k = g.partner(k)
	}
	switch sought := g.leaf(s, k).sql; form {
	case 1:
		return sought + " " + not + "IN " + query
	case 2:
		return sought + g.comparison() + pick(g, "ANY ", "ALL ") + query
	}
	return not + "EXISTS " + query
}

// scalarSubquery has one row at most: by aggregating, by a limit, by a key, or behind a guard.
func (g *generator) scalarSubquery(s scope, k kind) string {
	defer g.enter("scalar")()
	e := g.inner(s)
	switch g.weighted(5, 3, 2, 2) {
	case 1:
		r := g.unsealed(g.query(e, []kind{k}))
		return "(" + r.sql + r.orderBy(g.sortKeys(r, 1)) + " LIMIT 1" + when(g.chance(20), " OFFSET 1") + ")"
	case 2:
		if from := g.table(); len(from.key) == 1 {
			return fmt.Sprintf("(SELECT %s FROM %s WHERE %s = %s)",
				g.expression(scope{env: e, local: from.cols}, k).sql, from.sql, from.key[0].sql,
				g.leaf(scope{env: e}, integer).sql)
		}
	case 3:
		b := g.fromWhere(env{outer: e.outer, ctes: e.ctes, depth: 3})
		return fmt.Sprintf("CASE WHEN (SELECT count(*) FROM %s) <= 1 THEN (SELECT %s FROM %[1]s) END",
			b.sql, g.leaf(b.scope, k).sql)
	}
	b := g.fromWhere(e)
	return "(SELECT " + g.aggregate(b.scope, k).sql + " FROM " + b.sql + ")"
}
