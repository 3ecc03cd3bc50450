package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// simplifyJoin simplifies a Join or an Apply.
func (z *normalizer) simplifyJoin(n *logical.Node, op logical.Join) *logical.Node {
	left := z.unordered(n.Inputs[0])
	right := z.unordered(n.Inputs[1])
	z.over(left, right)
	now := op
	now.Conds, now.Test = z.conditions(op.Conds), z.mapper.Expr(op.Test)
	z.hasPadding = z.hasPadding || op.Kind == logical.LeftJoin || op.Kind == logical.FullJoin
	_, lateral := n.Op.(logical.Apply)
	switch {
	case slices.ContainsFunc(now.Conds, hasSubquery) || hasSubquery(now.Test):
		return z.unnestJoin(now, left, right)
	case lateral && right.Props().Traits.Has(scalar.Volatile) && (!z.asWritten || isCorrelated(n.Inputs[0], n.Inputs[1])):
		// It draws new values for each row, even if it no longer reads that row.
		return rebuild(n, logical.Apply{Join: now}, left, right)
	case lateral:
		return z.apply(now, left, right)
	}
	if simpler := z.trivialJoin(now, left, right); simpler != nil {
		return simpler
	}
	left, items := z.liftProject(&now, left, op.Kind == logical.FullJoin)
	right, more := z.liftProject(&now, right, op.Kind == logical.LeftJoin || op.Kind == logical.FullJoin)
	if op.Kind.KeepsRight() {
		items = concat(items, more)
	}
	if isOneRow(left) || isOneRow(right) {
		if simpler := z.trivialJoin(now, left, right); simpler != nil {
			return extend(simpler, items...)
		}
	}
	if scalar.Same(now.Conds, op.Conds) && now.Test == op.Test {
		return extend(withInputs(n, left, right), items...)
	}
	return extend(logical.New(now, left, right), items...)
}

func isCorrelated(left, right *logical.Node) bool {
	return right.Props().Outer.Intersects(left.Props().Cols)
}

// trivialJoin returns what is left of a join in which nothing matches or one input is a bare row, or else nil.
func (z *normalizer) trivialJoin(op logical.Join, left, right *logical.Node) *logical.Node {
	if isEmpty(left) || isEmpty(right) || slices.ContainsFunc(op.Conds, neverTrue) {
		return z.unmatchedJoin(op, left, right)
	}
	if op.Kind == logical.InnerJoin && isOneRow(left) {
		left, right = right, left
	}
	if op.Kind != logical.InnerJoin && op.Kind != logical.SemiJoin || !isOneRow(right) || !z.Fire(removeOneRowJoin) {
		return nil
	}
	z.unpushed = true
	return filter(left, op.Conds...)
}

func (z *normalizer) unmatchedJoin(op logical.Join, left, right *logical.Node) *logical.Node {
	whole := logical.New(op, left, right)
	if op.Kind == logical.FullJoin && isEmpty(left) {
		left, right = right, left
	}
	if z.effects(whole) || op.Kind == logical.FullJoin && !isEmpty(right) || !z.Fire(propagateEmpty) {
		return nil
	}
	z.again()
	switch {
	case isEmpty(left) || op.Kind == logical.InnerJoin || op.Kind == logical.SemiJoin:
		return z.emptied(whole)
	case op.Kind == logical.AntiJoin:
		return left
	case op.Kind == logical.MarkJoin:
		return extend(left, logical.Item{Col: op.Mark, Expr: scalar.False})
	}
	return z.pad(left, right.Props().Cols)
}
