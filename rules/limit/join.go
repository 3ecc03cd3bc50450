package limit

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/region"
	"github.com/weir/weir/scalar"
)

// belowLookup moves a limit, offset and all, below every join that yields exactly one row for each that it reads.
//
//	Limit (orders ⋈ customer ⋈ nation)  →  Limit (orders) ⋈ customer ⋈ nation
var belowLookup = overJoins("LimitBelowLookup", func(b *rules.Builder, limit logical.Limit, joins *joinList) {
	joins.peel(&limit.Order, len(limit.Order), exactlyOne)
	if !b.Unless(len(joins.peeled) > 0, "no join is a lookup that the order does not use") {
		b.YieldGroup(joins.restore(b.Add(limit, joins.core())))
	}
}).Doc("Move a limit below joins that yield exactly one row for each")

// belowOuterJoin copies a limit to the preserved side, where each row yields at least one output row.
//
//	Limit (customer ⟕ orders)  →  Limit (Limit (customer) ⟕ orders)
var belowOuterJoin = overJoins("LimitBelowOuterJoin", func(b *rules.Builder, limit logical.Limit, joins *joinList) {
	pushed, rest, ok := pushDown(b, limit)
	if !ok {
		return
	}
	joins.peel(&pushed.Order, min(len(pushed.Order), 1), atLeastOne)
	if b.Unless(len(joins.peeled) > 0, "no join preserves the side that has the first sort key") {
		return
	}
	if joins.onlyLookups && pushed.Order.Cols().SubsetOf(joins.cols()) && b.Enabled(belowLookup) {
		b.Decline("the whole limit moves below these lookups")
		return
	}
	core := joins.core()
	if shorter := cutByPrefix(b, pushed, core); shorter != core {
		b.Yield(rest, joins.restore(shorter))
	}
}).Doc("Copy a limit to the preserved side of outer joins")

// belowCrossJoin copies a bare limit to every side of a cross join, and a top-N to the side with its first key. Either
// another side is empty, or each row yields at least one.
var belowCrossJoin = overJoins("LimitBelowCrossJoin", func(b *rules.Builder, limit logical.Limit, joins *joinList) {
	if len(joins.semis) > 0 || len(joins.keys) > 0 {
		return
	}
	sides := joins.Sides()
	if b.Unless(len(sides) > 1, "the join has a condition between its sides") {
		return
	}
	pushed, rest, ok := pushDown(b, limit)
	if !ok {
		return
	}
	product, shortened := region.Region{}, false
	for _, side := range sides {
		whole := side.Build(b)
		g := whole
		if len(pushed.Order) == 0 || g.Props.Cols.Has(pushed.Order[0].Col) {
			g = cutByPrefix(b, pushed, g)
		}
		product.Inputs, shortened = append(product.Inputs, g), shortened || g != whole
	}
	if shortened {
		b.Yield(rest, product.Build(b))
	}
}).Doc("Copy a limit to the sides of a cross join")

// overJoins returns a rule for a limit over joins as they were written, perhaps with computed sort keys between.
func overJoins(name string, apply func(b *rules.Builder, limit logical.Limit, joins *joinList)) *rules.Rule {
	return over(name, func(b *rules.Builder, limit logical.Limit, lower rules.Match[logical.Operator]) {
		top := lower.Expr
		var keys []logical.Item
		if project, ok := lower.Op.(logical.Project); ok && computesOnly(project, limit.Order.Cols()) {
			keys, top = project.Items, lower.Input(0).Exprs[0]
		}
		if joins, ok := listJoins(b, top, keys); ok {
			apply(b, limit, joins)
		}
	})
}

func computesOnly(project logical.Project, cols scalar.ColSet) bool {
	for _, item := range project.Items {
		if !cols.Has(item.Col) || item.Expr.Op() == scalar.OpColumn || item.Expr.Traits().Has(scalar.Volatile) {
			return false
		}
	}
	return len(project.Items) > 0
}
