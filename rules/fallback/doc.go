// Package fallback restates in plainer operators what an engine cannot run: see physical.Capabilities.
//
// The search drops every offer that the engine lacks something for. The rules here add alternatives, down to inner and
// left joins, aggregates and filters, and cost chooses among those that are left. So an engine whose nested loops run
// anti joins, and whose hash joins do not, gets the first for small inputs and a left hash join for large ones.
package fallback

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's pass and rules. The pass must follow normalization, and come before that of the CTEs.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		rules.Pass("SplitFullJoins", splitFullJoins), fullJoinAsUnion,
		semiAsInnerJoin, antiAsLeftJoin, markAsLeftJoin, applyAsInner,
		filterAsCase, sumCountsAsSum, limitByRank,
	}
}

func null(t scalar.Type) *scalar.Expr { return scalar.Const(scalar.Null, t) }

func number(n int64) *scalar.Expr { return logical.Rows(n).Expr() }

// when returns CASE WHEN cond THEN e END.
func when(cond, e *scalar.Expr) *scalar.Expr {
	return scalar.New(scalar.OpCase, e.Type(), cond, e, null(e.Type()))
}

func filter(conds ...*scalar.Expr) logical.Filter { return logical.Filter{Conds: conds} }

// compute returns g with a column that holds e.
func compute(b *rules.Builder, g *group.Group, name string, e *scalar.Expr) (*group.Group, *scalar.Expr) {
	if g.Props.Cols.Has(e.Col()) {
		return g, e
	}
	item := logical.Item{Col: b.Columns.New(name, e.Type()), Expr: e}
	return b.Add(logical.Project{Pass: g.Props.Cols, Items: []logical.Item{item}}, g), b.Columns.Ref(item.Col)
}

// firstRow returns one row without columns, if g has any.
func firstRow(b *rules.Builder, g *group.Group) *group.Group {
	return b.Add(logical.Project{}, b.Add(logical.Limit{Count: logical.Rows(1)}, g))
}

func rankCall(b *rules.Builder, r logical.Ranking) logical.WindowCall {
	call := logical.Call{Col: b.Columns.New(r.String(), scalar.BigInt), Func: scalar.Builtin(r.String())}
	return logical.WindowCall{Call: call, Frame: logical.DefaultFrame}
}
