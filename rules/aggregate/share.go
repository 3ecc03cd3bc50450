package aggregate

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// restrictByShared is Restrict for another side that a limit keeps small, but that a copy might not repeat. It is
// computed once, as a CTE, and the whole join is returned.
//
//	Limit (A) ⋈ Aggregate by k (B)  →  With c = Limit (A): c ⋈ Aggregate by k (B ⋉ c)
func restrictByShared(b *rules.Builder, join logical.Join, side, other *group.Group) (*group.Group, bool) {
	agg, ok := restrictable(side)
	// The readers of the query's own CTEs have been weighed without a copy.
	if !ok || !other.Props.Producers.Empty() || other.Props.Facts().MaxRows == logical.NoBound ||
		other.Props.Repeatable() || other.Rows() >= agg.Group().Rows() {
		return nil, false
	}
	isKey := func(cond *scalar.Expr) bool {
		_, ok := keyEquality(cond, agg.Op, side, other)
		return ok
	}
	if !slices.ContainsFunc(join.Conds, isKey) {
		return nil, false
	}
	copier := logical.NewCopier(b.Columns, other.Props.Outer)
	cte := b.Columns.NewCTE("survivors", copier.Node(other.Tree()))
	cte.Materialization = logical.Materialized
	definition := b.AddTree(cte.Definition)

	rows := logical.Consumer{CTE: cte, Read: b.Columns.NewRead(), Cols: other.Props.Cols.Slice()}
	rows.From = scalar.Map(rows.Cols, copier.Col)
	keys, semi := logical.Consumer{CTE: cte, Read: b.Columns.NewRead()}, logical.Join{Kind: logical.SemiJoin}
	for _, cond := range join.Conds {
		if eq, ok := keyEquality(cond, agg.Op, side, other); ok {
			key := b.Columns.Like(eq.Left.Col())
			keys.Cols, keys.From = append(keys.Cols, key), append(keys.From, copier.Col(eq.Left.Col()))
			semi.Conds = append(semi.Conds, scalar.Compare(cond.Op(), eq.Right, b.Columns.Ref(key)))
		}
	}
	restricted := replace(b, side, b.AddSettled(agg.Op, b.Add(semi, agg.Input(0), b.Add(keys))))
	return b.Add(logical.With{CTE: cte}, definition, b.AddSettled(join, b.Add(rows), restricted)), true
}
