// Package limit moves limits and top-Ns toward the rows' source, so that rows that nobody reads are not computed.
//
// A limit either moves, offset and all, past an operator that yields exactly one row for each that it reads; or it is
// copied below one that yields at least one, with its need and no offset, while the original stays. Each move is an
// alternative in the memo, and the moves compose. No rule passes a filter.
package limit

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's rules.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		belowProject, belowLimit, belowUnionAll, belowUnionDistinct,
		belowLookup, belowOuterJoin, belowCrossJoin,
		belowAggregate, firstGroupsOnly, aggregateByLookup, minMaxByIndex,
		belowWindow, rankBound, Split,
	}
}

// over returns a rule for a limit that may still move, over each U in its input.
func over[U logical.Operator](name string, apply func(b *rules.Builder, limit logical.Limit, lower rules.Match[U])) *rules.Rule {
	return rules.Explore(name, func(b *rules.Builder, limit rules.Match[logical.Limit]) {
		if limit.Op.Pushed || limit.Expr.Superseded {
			return
		}
		for lower := range rules.All[U](b.Context, limit.Input(0)) {
			if !b.Unless(!lower.Group().Props.Traits.Has(scalar.SideEffects), "the input has side effects") {
				apply(b, limit.Op, lower)
			}
		}
	})
}

// pushDown is Limit.PushDown that says why it fails.
func pushDown(b *rules.Builder, limit logical.Limit) (pushed, rest logical.Limit, ok bool) {
	pushed, rest, ok = limit.PushDown()
	return pushed, rest, !b.Unless(ok, "the limit needs every row")
}

// cut returns g under a pushed limit, or g itself where the limit could drop nothing.
func cut(b *rules.Builder, pushed logical.Limit, g *group.Group) *group.Group {
	pushed.Order = g.Props.Reduce(pushed.Order)
	if n, ok := pushed.Count.Const(); ok && g.Props.Facts().MaxRows <= uint64(n) || pushed.Ties && len(pushed.Order) == 0 {
		return g
	}
	return b.Add(pushed, g)
}

// cutByPrefix is cut for a g that may have only the leading sort keys. Unless those are unique, later keys choose among
// the rows that tie on them, so all those rows must stay.
func cutByPrefix(b *rules.Builder, pushed logical.Limit, g *group.Group) *group.Group {
	if prefix := leading(pushed.Order, g.Props.Cols); len(prefix) < len(pushed.Order) {
		pushed.Order, pushed.Ties = prefix, pushed.Ties || !g.Props.Facts().IsKey(prefix.Cols())
	}
	return cut(b, pushed, g)
}

// leading returns the keys that an order begins with, as far as they lie in cols.
func leading(order logical.Ordering, cols scalar.ColSet) logical.Ordering {
	for i, key := range order {
		if !cols.Has(key.Col) {
			return order[:i:i]
		}
	}
	return order
}

// renamed returns an order with its columns mapped.
func renamed(order logical.Ordering, f func(scalar.ColID) scalar.ColID) logical.Ordering {
	return logical.Mapper{ColFunc: f}.Order(order)
}
