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
		belowAggregate, firstGroupsOnly, minMaxByIndex, stopCounting,
		belowWindow, rankBound, extremeBound, split,
	}
}

// over returns a rule for a limit that may still move, over each U in its input.
func over[U logical.Operator](name string, apply func(*rules.Builder, logical.Limit, rules.Match[U])) *rules.Rule {
	return rules.Explore2(name, func(b *rules.Builder, limit rules.Match[logical.Limit], lower rules.Match[U]) {
		switch {
		case limit.Expr.Settled || limit.Expr.Superseded:
		case lower.Group().Props.Traits.Has(scalar.SideEffects):
			b.Decline("the input has side effects")
		default:
			apply(b, limit.Op, lower)
		}
	})
}

const needsEveryRow = "the limit needs every row"

// cut returns g under a pushed limit, or g itself where the limit could drop nothing.
func cut(b *rules.Builder, pushed logical.Limit, g *group.Group) *group.Group {
	pushed.Order = g.Props.Reduce(pushed.Order)
	n, known := pushed.Count.Const()
	if known && g.Props.Facts().MaxRows <= uint64(n) || pushed.Ties && len(pushed.Order) == 0 {
		return g
	}
	return b.Add(pushed, g)
}

// cutByPrefix is cut for a g that may have only the leading sort keys. Unless those are unique, later keys choose among
// the rows that tie on them, so all those rows must stay.
func cutByPrefix(b *rules.Builder, pushed logical.Limit, g *group.Group) *group.Group {
	if prefix := leading(pushed.Order, g.Props.Cols); len(prefix) < len(pushed.Order) {
		pushed.Order, pushed.Ties = prefix, !g.Props.Facts().IsKey(prefix.Cols())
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
