package sqlgen

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// sortKeys writes an ordering, always with the place of NULLs, on which the engines differ.
// Keys that cannot vary are left out unless all is set.
func (g *generator) sortKeys(b *block, order logical.Ordering, all bool) string {
	var keys []string
	for _, key := range order {
		t := g.column(b, key.Col)
		if !t.varies && !all {
			continue
		}
		keys = append(keys, g.nanKey(key, t)+t.operand()+direction(key))
	}
	return strings.Join(keys, ", ")
}

// direction returns what follows a sort key.
func direction(key logical.SortKey) (text string) {
	if key.Desc {
		text = " DESC"
	}
	if key.NullsFirst {
		return text + " NULLS FIRST"
	}
	return text + " NULLS LAST"
}

// ordered returns b, or a block around it, that yields its rows in order.
func (g *generator) ordered(b *block, order logical.Ordering) *block {
	if b.stage == sealed && g.repeatsVolatile(b, order) || b.limit != "" && !b.order.HasPrefix(order) {
		b = g.nest(b)
	}
	if b.limit == "" {
		b.orderBy = g.orderBy(b, order)
	}
	return b
}

// repeatsVolatile reports whether the result's columns and order name a volatile term twice.
func (g *generator) repeatsVolatile(b *block, order logical.Ordering) bool {
	seen := order.Cols()
	for _, out := range g.plan.Output {
		if seen.Has(out.Col) && b.cols[out.Col].volatile {
			return true
		}
		seen = seen.With(out.Col)
	}
	return false
}

func (g *generator) limit(b *block, l logical.Limit) *block {
	count, offset := g.count(l.Count), g.count(l.Offset)
	// PostgreSQL plans for few rows only under its own clause, which takes no NULL.
	if n, _ := l.Count.Const(); l.Ties && n > 0 && g.dialect.native && g.dialect.limit == nil {
		b = g.upTo(windowing, b)
		if b.oneGroup {
			b = g.nest(b) // PostgreSQL would keep the ties in its own search of an index for a min or max, and fail
		}
		if keys := g.orderBy(b, l.Order); keys != "" {
			b.stage, b.order, b.orderBy = limiting, l.Order, keys
			b.limit = "OFFSET " + cmp.Or(offset, "0") + " FETCH FIRST " + count + " ROWS WITH TIES"
			return b
		}
	}
	if l.Ties && count != "" {
		// A row ties with one of the first n exactly if its rank is at most n.
		if need := g.count(l.Need()); need != "" {
			if n, _ := l.Count.Const(); n == 0 { // or is not known
				need = "CASE WHEN " + count + " = 0 THEN 0 ELSE " + need + " END"
			}
			b = g.ranked(b, logical.Rank, scalar.ColSet{}, l.Order, "<= "+need)
		}
		count = ""
	}
	if !g.dialect.native && !scalar.ColsOf(l.Count.Expr(), l.Offset.Expr()).Empty() {
		// Only PostgreSQL lets the clause read an enclosing row.
		skipped := "coalesce(" + cmp.Or(offset, "0") + ", 0)"
		return g.ranked(b, logical.RowNumber, scalar.ColSet{}, l.Order, "> "+skipped, "- "+skipped+" <= "+cmp.Or(count, "NULL"))
	}
	if offset == "0" {
		offset = ""
	}
	if count == "" && offset == "" {
		return b
	}
	b = g.upTo(windowing, b)
	b.stage, b.order, b.orderBy = limiting, l.Order, g.orderBy(b, l.Order)
	if b.orderBy == "" && g.dialect.dropsLimits {
		offset = cmp.Or(offset, "0")
	}
	b.limit = g.dialect.limitClause(count, offset)
	return b
}

// count returns a limit's count or offset, or nothing if it is absent.
func (g *generator) count(c logical.Count) string {
	if e := c.Expr(); e != nil && e.Cols().Empty() {
		if e = g.bind(e); !e.Traits().Has(scalar.Stable | scalar.Volatile) {
			if v, err := scalar.Eval(e, nil); err == nil {
				c = logical.CountOf(scalar.Const(v, scalar.BigInt))
			}
		}
	}
	if n, ok := c.Const(); ok {
		return strconv.FormatInt(n, 10)
	}
	if !c.IsSet() {
		return ""
	}
	return g.spell("limit", scalar.BigInt, []term{g.expr(&block{}, c.Expr())}).operand()
}

// bind replaces the parameters of e that have values.
func (g *generator) bind(e *scalar.Expr) *scalar.Expr {
	if e.Op() == scalar.OpParam && e.Param() <= len(g.params) {
		given := g.params[e.Param()-1]
		if cast, err := scalar.Cast(scalar.Literal(given), e.Type()); err == nil && cast.Traits().Has(scalar.Stable) {
			return cast
		}
		v, err := scalar.Convert(given, e.Type())
		g.err = cmp.Or(g.err, err)
		return scalar.Const(v, e.Type())
	}
	if len(e.Args()) == 0 {
		return e
	}
	return e.WithArgs(scalar.Map(e.Args(), g.bind)...)
}

// ranked keeps the rows whose place in their partition passes the tests. A test against NULL, which is no limit, passes.
func (g *generator) ranked(b *block, ranking logical.Ranking, partition scalar.ColSet, order logical.Ordering, tests ...string) *block {
	b = g.upTo(grouping, b)
	place := item{term{sql: ranking.String() + "()" + g.over(b, partition, order, ""), form: computed}, "place"}
	alias := g.alias("ranked")
	b = g.named(enclose(b.render(append(g.selectList(b), place))), alias, b)
	for _, test := range tests {
		cond := alias + ".place " + test
		if strings.Trim(test, "<=> 0123456789") != "" {
			cond = "coalesce(" + cond + ", TRUE)"
		}
		b.where = append(b.where, term{sql: cond, form: infix})
	}
	return b
}
