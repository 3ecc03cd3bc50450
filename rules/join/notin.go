package join

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// splitNotIn takes the NULLs out of NOT IN, which leaves an anti join that any method can run. A row goes if the
// subquery has a NULL, if it is NULL itself and the subquery has a row, or if it finds its equal.
//
//	A ▷ B on (a = b) IS NOT FALSE  →  A ▷ Limit 1 (Filter b IS NULL (B)) ▷ Limit 1 (B) on a IS NULL ▷ B on a = b
var splitNotIn = rules.Explore("SplitNotIn", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if join.Op.Kind != logical.AntiJoin || len(join.Op.Conds) != 1 || join.Expr.Superseded {
		return
	}
	rows, list := join.Input(0), join.Input(1)
	key, ok := physical.NullAwareKey(join.Op, rows.Props.Cols, list.Props.Cols)
	if !ok || join.Op.Conds[0].Traits().Has(scalar.Fallible) ||
		b.Unless(list.Props.Repeatable() && list.Props.Producers.Empty(), "the subquery cannot be copied") ||
		!b.MayCopy(list, 2) {
		return
	}
	anti := func(conds ...*scalar.Expr) logical.Join { return logical.Join{Kind: logical.AntiJoin, Conds: conds} }
	// A list with a NULL leaves no row, so nobody writes NOT IN who expects one.
	drop := func(join logical.Join, first *group.Group) {
		before := rows.Rows()
		rows = b.AddSettled(join, rows, first)
		rows.SetRows(before)
	}
	if !key.Right.NeverNull(list.Props.NotNull) {
		drop(anti(), firstRow(b, list, scalar.IsNull(key.Right)))
	}
	if !key.Left.NeverNull(rows.Props.NotNull) {
		drop(anti(scalar.IsNull(key.Left)), firstRow(b, list, scalar.True))
	}
	b.YieldSettled(anti(scalar.Eq(key.Left, key.Right)), rows, list)
}).Doc("Run NOT IN as an anti join on its equality, and look for NULLs apart from that")

// firstRow returns a row without columns if a row of g passes cond, from a copy of g.
func firstRow(b *rules.Builder, g *group.Group, cond *scalar.Expr) *group.Group {
	passing := logical.New(logical.Filter{Conds: []*scalar.Expr{cond}}, g.Tree())
	first := logical.New(logical.Limit{Count: logical.Rows(1)}, passing)
	copied := logical.NewCopier(b.Columns, g.Props.Outer).Node(first)
	return b.AddTree(normalize.Subtree(b.Context, copied, scalar.ColSet{}))
}
