package limit

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// belowLookup moves a limit, offset and all, below every join that yields exactly one row for each that it reads.
//
//	Limit (orders ⋈ customer ⋈ nation)  →  Limit (orders) ⋈ customer ⋈ nation
var belowLookup = overJoins("LimitBelowLookup", func(b *rules.Builder, limit logical.Limit, joins *peeling) {
	if joins.peel(&limit.Order, len(limit.Order), exactlyOne) {
		b.YieldGroup(joins.restore(b.Add(limit, joins.coreGroup())))
	} else {
		b.Decline("no join is a lookup that the order does not use")
	}
}).Doc("Move a limit below joins that yield exactly one row for each")

// belowOuterJoin copies a limit to the preserved side, where each row yields at least one output row.
//
//	Limit (customer ⟕ orders)  →  Limit (Limit (customer) ⟕ orders)
var belowOuterJoin = overJoins("LimitBelowOuterJoin", func(b *rules.Builder, limit logical.Limit, joins *peeling) {
	switch pushed, bounded := limit.PushDown(); {
	case !bounded:
		b.Decline(needsEveryRow)
	case !joins.peel(&pushed.Order, min(len(pushed.Order), 1), atLeastOne):
		b.Decline(noPreservedSide)
	case !joins.multiplies && joins.Owners(pushed.Order.Cols()).SubsetOf(joins.core) && b.Enabled(belowLookup):
		b.Decline("the whole limit moves below these lookups")
	default:
		core := joins.coreGroup()
		if shorter := cutByPrefix(b, pushed, core); shorter != core {
			b.YieldSettled(limit, joins.restore(shorter))
		}
	}
}).Doc("Copy a limit to the preserved side of outer joins")

const noPreservedSide = "no join preserves the side that has the first sort key"

// belowCrossJoin copies a bare limit to every side of a cross join, and a top-N to the side with its first key. Either
// another side is empty, or each row yields at least one.
var belowCrossJoin = overJoins("LimitBelowCrossJoin", func(b *rules.Builder, limit logical.Limit, joins *peeling) {
	pushed, bounded := limit.PushDown()
	sides := joins.sides()
	if len(joins.keys) > 0 || b.Unless(len(sides) > 1, "the join has a condition between its sides") ||
		b.Unless(bounded, needsEveryRow) {
		return
	}
	var product *group.Group
	shortened := false
	for _, side := range sides {
		whole := b.Join(joins.Region, side)
		g := whole
		if len(pushed.Order) == 0 || g.Props.Cols.Has(pushed.Order[0].Col) {
			g = cutByPrefix(b, pushed, g)
		}
		shortened = shortened || g != whole
		if product != nil {
			g = b.Add(logical.Join{}, product, g)
		}
		product = g
	}
	if shortened {
		b.YieldSettled(limit, product)
	}
}).Doc("Copy a limit to the sides of a cross join")

// overJoins returns a rule for a limit over joins, perhaps with computed sort keys between.
func overJoins(name string, apply func(b *rules.Builder, limit logical.Limit, joins *peeling)) *rules.Rule {
	return over(name, func(b *rules.Builder, limit logical.Limit, lower rules.Match[logical.Operator]) {
		top := lower.Expr
		var keys []logical.Item
		if project, ok := lower.Op.(logical.Project); ok && computesOnly(project, limit.Order.Cols()) {
			keys, top = project.Items, lower.Input(0).Exprs[0]
		}
		if joins := peelingOf(b, top, keys); joins != nil {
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
