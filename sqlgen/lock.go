package sqlgen

import (
	"cmp"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// holdsRows reports whether a plan changes or locks rows. The engine then runs its joins as it likes: settings would
// reach into triggers, and a fence between a lock and its table would lock rows that are not asked for.
func holdsRows(plan *physical.Plan) bool {
	if p := plan.Root.Props; p != nil && !p.Traits.Has(scalar.SideEffects) {
		return false
	}
	return contains[physical.Modify](plan.Root) || contains[physical.Lock](plan.Root)
}

// lock writes one SELECT with the tables to lock, the conditions and the limit.
func (g *generator) lock(op logical.Lock, n *physical.Node) *block {
	if !g.dialect.native || !g.dialect.changesRows {
		g.unsupported("%s", op.Tables[0].Strength)
	}
	g.locks++
	b := g.node(n.Inputs[0])
	g.locks--
	b = g.upTo(filtering, b)
	g.host(b, op.Subqueries, n.Inputs[1:])
	b.where = append(b.where, g.engineConditions(b, op.Where)...)
	for _, key := range op.Keys {
		b.cols[key.Col] = g.expr(b, key.Expr)
	}
	g.limitLocked(b, op.Limit)
	for _, t := range op.Tables {
		alias, direct := strings.CutSuffix(g.column(b, t.Row).sql, "."+g.quote("ctid"))
		if !direct {
			g.unsupported("%s on a table that the plan reads in a subquery", t.Strength)
		}
		b.limit = strings.TrimSpace(b.limit + " " + t.Strength.String() + " OF " + alias + " " + t.Wait.String())
	}
	return b
}

func (g *generator) limitLocked(b *block, l logical.Limit) {
	count := func(c logical.Count) string {
		if c.Expr() == nil || c.Expr().Cols().Empty() {
			return g.count(c)
		}
		return g.expr(b, c.Expr()).operand() // it may be one of the lock's subqueries
	}
	b.stage, b.order, b.orderBy = limiting, l.Order, g.orderBy(b, l.Order)
	if l.Ties {
		b.limit = "OFFSET " + cmp.Or(count(l.Offset), "0") + " FETCH FIRST (" + count(l.Count) + ") ROWS WITH TIES"
	} else if l.Count.IsSet() || l.Offset.IsSet() {
		b.limit = g.dialect.limitClause(count(l.Count), count(l.Offset))
	}
}

func (g *generator) sample(op logical.Sample) *block {
	b, none := g.scan(op.Scan), &block{}
	switch percent, err := scalar.Eval(g.bind(op.Args[0]), nil); {
	case g.dialect.native, !g.dialect.hasLists && op.Percent() != nil && op.Seed == nil:
		b.from += " TABLESAMPLE " + op.Method + " (" + g.expr(none, op.Args[0]).sql + ")"
	case err != nil || op.Percent() == nil || op.Seed != nil || !(percent.Float() >= 0 && percent.Float() <= 100):
		g.unsupported("this TABLESAMPLE")
	default:
		b.from += " TABLESAMPLE " + op.Method + " (" + scalar.DecimalValue(int64(percent.Float()*1e6), 6).String() + " PERCENT)"
	}
	if op.Seed != nil {
		b.from += " REPEATABLE (" + g.expr(none, op.Seed).sql + ")"
	}
	return b
}
