package limit

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// isPlain reports whether an aggregate has keys and is as the query wrote it.
func isPlain(agg rules.Match[logical.Aggregate]) bool {
	return !agg.Op.Keys.Empty() && agg.Op.Phase == logical.Whole && !agg.Expr.Settled
}

// hasOneGroup reports whether an aggregate's keys, if it has any, are the same in all its rows, as they are in a probe.
func hasOneGroup(agg rules.Match[logical.Aggregate]) bool {
	return agg.Op.Keys.Empty() || agg.Op.Keys.SubsetOf(agg.Input(0).Props.Facts().Closure(scalar.ColSet{}))
}

// belowAggregate copies a limit on grouping keys to the side of the joins whose rows are the groups.
// Each surviving group still gets all its rows.
//
//	Limit (Aggregate by c (customer ⟕ orders))  →  Limit (Aggregate by c (Limit (customer) ⟕ orders))
var belowAggregate = over("LimitBelowAggregate", pushBelowAggregate).
	Doc("Copy a limit on grouping keys to the side whose rows are the groups")

func pushBelowAggregate(b *rules.Builder, limit logical.Limit, agg rules.Match[logical.Aggregate]) {
	if !isPlain(agg) {
		return
	}
	pushed, ok := limit.PushDown()
	if b.Unless(ok, needsEveryRow) ||
		b.Unless(len(pushed.Order) == 0 || agg.Op.Keys.Has(pushed.Order[0].Col), "the order starts with a measure") {
		return
	}
	joins := peelingOf(b, agg.Input(0).Exprs[0], nil)
	if b.Unless(joins != nil, "the aggregate reads no join") {
		return
	}
	if !joins.peel(&pushed.Order, min(len(pushed.Order), 1), atLeastOne) {
		b.Decline(noPreservedSide)
		return
	}
	// Each row of the core makes at least one group that no other row adds to.
	core := joins.coreGroup()
	if !core.Props.Facts().IsKey(agg.Op.Keys.Intersect(core.Props.Cols)) {
		b.Decline("the preserved side has several rows for a group")
		return
	}
	if shorter := cutByPrefix(b, pushed, core); shorter != core {
		b.YieldSettled(limit, b.AddSettled(agg.Op, joins.restore(shorter)))
	}
}

// firstGroupsOnly keeps the rows of the first distinct keys only, so that no other group is aggregated.
var firstGroupsOnly = over("FirstGroupsOnly", keepFirstGroups).
	Doc("Aggregate only the groups that a top-N on their keys can keep")

func keepFirstGroups(b *rules.Builder, limit logical.Limit, agg rules.Match[logical.Aggregate]) {
	if !isPlain(agg) {
		return
	}
	pushed, ok := limit.PushDown()
	need, known := pushed.Count.Const()
	order := leading(limit.Order, agg.Op.Keys)
	if !ok || !known || b.Unless(len(order) > 0, "the order does not start with a grouping key") {
		return
	}
	if len(order) == len(limit.Order) && !limit.Ties {
		order = slices.Clip(order)
		for col := range agg.Op.Keys.Minus(order.Cols()).All() {
			order = append(order, logical.Asc(col))
		}
	}
	input := agg.Input(0)
	share := float64(need) / max(input.Estimate().Distinct(order.Cols()), 1)
	if b.Unless(share < 1, "there are no more groups than the need") {
		return
	}
	firstKeys := logical.PartitionLimit{Order: order, Count: need, Ranking: logical.DenseRank}
	groups := b.AddSettled(agg.Op, b.AddSized(input.Rows()*share, firstKeys, input))
	groups.SetRows(agg.Group().Rows() * share)
	b.YieldSettled(limit, groups)
}
