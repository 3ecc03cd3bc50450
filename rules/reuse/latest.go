package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// antiJoinAsTopN serves the rows that no row with the same key comes after: they rank first.
//
//	t AS a ▷ t AS b on b.k = a.k AND b.at > a.at  →  PartitionLimit rank 1 per k by at DESC (t)
var antiJoinAsTopN = rules.Explore("AntiJoinAsTopN", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if join.Op.Kind != logical.AntiJoin {
		return
	}
	s := newSelfJoin(b, join, 0, join.Input(1))
	if s == nil {
		return
	}
	first := logical.PartitionLimit{Partition: s.twin.Set(s.equated()), Count: 1, Ranking: logical.Rank}
	if len(join.Op.Conds) != first.Partition.Len()+1 {
		return
	}
	for _, cond := range join.Op.Conds {
		first.Order = append(first.Order, s.rivalsOrder(cond)...)
	}
	rivals, compared := scalar.Map(s.second, s.twin.ExprFunc), first.Partition.Union(first.Order.Cols())
	isShared := func(cond *scalar.Expr) bool { return slices.ContainsFunc(rivals, cond.Equal) }
	isForeign := func(cond *scalar.Expr) bool { return !slices.ContainsFunc(s.first, cond.Equal) }
	if len(first.Order) == 0 || scalar.TraitsOf(rivals...).Has(scalar.Fallible) ||
		b.Unless(compared.SubsetOf(join.Input(0).Props.NotNull), "a row with a NULL has no rival") ||
		b.Unless(!slices.ContainsFunc(rivals, isForeign), "a row need not be among its rivals") {
		return
	}
	own := slices.DeleteFunc(slices.Clone(s.first), isShared)
	// A rival with a NULL comes after no row.
	for col := range first.Order.Cols().Minus(s.reads[0].Props.NotNull).All() {
		rivals = append(rivals, scalar.Not(scalar.IsNull(b.Columns.Ref(col))))
	}
	rows := filter(logical.New(first, filter(logical.New(s.merged), rivals)), own)
	b.YieldGroup(b.AddTree(normalize.Subtree(b.Context, rows, join.Group().Props.Cols)))
}).Doc("Find the rows that no row of the same table and key comes after, as the first of each key")

// rivalsOrder returns the order in which the second read's row stands first, if cond compares it with the other's.
func (s *selfJoin) rivalsOrder(cond *scalar.Expr) (order logical.Ordering) {
	op, rival, own := cond.RowComparison()
	if cond.Op().IsRange() {
		op, rival, own = cond.Op(), cond.Args()[:1], cond.Args()[1:]
	}
	if op != scalar.OpLt && op != scalar.OpGt {
		return nil
	}
	if !s.join.Input(1).Props.Cols.Has(rival[0].Col()) {
		op, rival, own = op.Mirror(), own, rival
	}
	for i := range rival {
		col := own[i].Col()
		if col == 0 || rival[i].Col() == col || s.twin.Col(rival[i].Col()) != col {
			return nil
		}
		order = append(order, logical.SortKey{Col: col, Desc: op == scalar.OpGt, NullsFirst: op == scalar.OpGt})
	}
	return order
}
