package implement

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// HashJoin builds on either side. Building on the larger one pays only to keep the other's order or to stop early.
var HashJoin = rules.Implement("HashJoin", func(b *rules.Implementer, join rules.Match[logical.Join]) {
	if b.UnorderedHashJoins && len(b.Order) > 0 {
		b.Decline("the engine's hash join keeps no order")
		return
	}
	left, right := join.Input(0), join.Input(1)
	if !hasEquality(join) {
		if _, ok := physical.NullAwareKey(join.Op, left.Props.Cols, right.Props.Cols); ok {
			offerProbing(b, physical.HashJoin{Join: join.Op}, join.Op, left, right)
		}
		return
	}
	either := b.Exhaustive || b.Thorough || b.Workers > 1 || len(b.Order) > 0 || b.RowGoal > 0
	leftSmaller := left.Rows()*(buildWidth+left.Width()) < right.Rows()*(buildWidth+right.Width())
	if either || !leftSmaller || join.Op.Kind == logical.MarkJoin {
		offerProbing(b, physical.HashJoin{Join: join.Op}, join.Op, left, right)
	}
	switch {
	case !either && !leftSmaller || join.Op.Kind == logical.MarkJoin:
	case commutes(join.Op):
		offerProbing(b, physical.HashJoin{Join: join.Op}, join.Op, right, left)
	case len(b.Order) == 0:
		// Unmatched left rows are known only at the end, and only where all their partners are: no broadcast.
		var room [4]placement
		for _, p := range copartitionings(room[:0], b, join.Op, left, right) {
			b.Offer(physical.HashJoin{Join: join.Op, BuildLeft: true},
				rules.Drain(left, physical.Required{Distribution: p.left}), rules.Drain(right, physical.Required{Distribution: p.right}))
		}
	}
}).Doc("Join by a hash table of one input")

// buildWidth is about how many columns a hash table's own overhead is worth.
const buildWidth = 20

// NestedLoopJoin serves any condition.
var NestedLoopJoin = rules.Implement("NestedLoopJoin", func(b *rules.Implementer, join rules.Match[logical.Join]) {
	const few = 4
	left, right := join.Input(0), join.Input(1)
	if !b.Exhaustive && !b.Thorough && min(left.Rows(), right.Rows()) > few && b.Enabled(HashJoin) && hasEquality(join) {
		b.Decline("a hash join is cheaper")
		return
	}
	op := physical.Operator(physical.NestedLoopJoin{Join: join.Op})
	offerProbing(b, op, join.Op, left, right)
	if commutes(join.Op) {
		offerProbing(b, op, join.Op, right, left)
	}
}).Doc("Join by trying every pair")

func commutes(join logical.Join) bool {
	return join.Kind == logical.InnerJoin || join.Kind == logical.FullJoin
}

func hasEquality(join rules.Match[logical.Join]) bool {
	return physical.HasHashKey(join.Op, join.Input(0).Props.Cols, join.Input(1).Props.Cols)
}

// offerProbing offers a join that stores one input and streams the other past it, in that one's order.
func offerProbing(b *rules.Implementer, op physical.Operator, join logical.Join, probe, stored *group.Group) {
	order, ok := passOrder(b, probe)
	if !ok || len(order) > 0 && join.Kind == logical.FullJoin {
		return
	}
	var room [4]placement
	for _, p := range placements(room[:0], b, join, probe, stored) {
		b.Offer(op, rules.Stream(probe, physical.Required{Order: order, Distribution: p.left}),
			rules.Drain(stored, physical.Required{Distribution: p.right}))
	}
}

// MergeJoin merges on one equality of columns, and checks the other conditions on each pair.
var MergeJoin = rules.Implement("MergeJoin", func(b *rules.Implementer, join rules.Match[logical.Join]) {
	if join.Op.Kind == logical.FullJoin || join.Op.Kind == logical.MarkJoin {
		return
	}
	offerMerges(b, join.Op, join.Input(0), join.Input(1))
	if b.Thorough && join.Op.Kind == logical.InnerJoin {
		offerMerges(b, join.Op, join.Input(1), join.Input(0))
	}
}).Doc("Join two sorted inputs in one pass")

func offerMerges(b *rules.Implementer, join logical.Join, left, right *group.Group) {
	for _, cond := range join.Conds {
		l, r, ok := colsEquated(cond, left, right)
		if !ok {
			continue
		}
		key := logical.Asc(l)
		if len(b.Order) > 0 {
			key = logical.SortKey{Col: l, Desc: b.Order[0].Desc, NullsFirst: b.Order[0].NullsFirst}
		} else if !b.Thorough && b.Enabled(HashJoin) && (!mayBeSorted(b.Context, l) || !mayBeSorted(b.Context, r)) {
			b.Decline("an input would have to be sorted, and a hash join is cheaper")
			continue
		}
		if !b.Group.Props.Satisfies(logical.Ordering{key}, b.Order) {
			continue
		}
		orders := logical.Ordering{key, {Col: r, Desc: key.Desc, NullsFirst: key.NullsFirst}}
		op := physical.MergeJoin{Join: join, Left: orders[:1:1], Right: orders[1:]}
		var room [4]placement
		for _, p := range copartitionings(room[:0], b, join, left, right) {
			b.Offer(op, rules.Stream(left, physical.Required{Order: op.Left, Distribution: p.left}),
				rules.Stream(right, physical.Required{Order: op.Right, Distribution: p.right}))
		}
	}
}

// colsEquated returns the columns of a condition left = right.
func colsEquated(cond *scalar.Expr, left, right *group.Group) (l, r scalar.ColID, ok bool) {
	if l, r, ok = cond.EquatedCols(); !left.Props.Cols.Has(l) {
		l, r = r, l
	}
	return l, r, ok && left.Props.Cols.Has(l) && right.Props.Cols.Has(r)
}

// Apply runs on one worker.
var Apply = rules.Implement("Apply", func(b *rules.Implementer, apply rules.Match[logical.Apply]) {
	left := apply.Input(0)
	if order, ok := passOrder(b, left); ok && single.Satisfies(b.Distribution, b.Group.Props) {
		b.Offer(physical.Apply{Apply: apply.Op},
			rules.Stream(left, b.Single(order)), rules.Repeat(left.Rows(), apply.Input(1), b.Single(nil)))
	}
}).Doc("Evaluate a correlated input once for each row")
