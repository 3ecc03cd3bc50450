package normalize

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) simplifyLimit(n *logical.Node) (*logical.Node, logical.Ordering) {
	input, order := z.simplify(n.Inputs[0])
	z.over(nil, nil)
	op := n.Op.Remap(z.mapper).(logical.Limit)
	if len(op.Order) == 0 {
		op.Order = order
	}
	if order = nil; z.asWritten {
		order = op.Order
	}
	switch {
	case !op.Count.IsSet() && !op.Offset.IsSet():
		return input, order
	case !isPlain(op):
		return z.unnestOperator(rebuild(n, op, input)), order
	}
	if merged := z.mergedLimit(op, input); merged != nil {
		return merged, order
	}
	return z.limited(rebuild(n, op, input), op), order
}

func (z *normalizer) limited(n *logical.Node, op logical.Limit) *logical.Node {
	if count, ok := op.Count.Const(); ok && count == 0 {
		return z.emptied(n)
	}
	return z.emptyWithInput(n)
}

// isPlain reports whether a limit's count and offset are numbers or absent.
func isPlain(l logical.Limit) bool {
	_, knowsCount := l.Count.Const()
	_, knowsOffset := l.Offset.Const()
	return knowsCount == l.Count.IsSet() && knowsOffset == l.Offset.IsSet()
}

// mergedLimit returns outer merged with the limit that stands below it, under projects at most, or else nil.
func (z *normalizer) mergedLimit(outer logical.Limit, input *logical.Node) *logical.Node {
	switch op := input.Op.(type) {
	case logical.Project:
		if itemTraits(op.Items).Has(scalar.SideEffects) || !outer.Order.Cols().SubsetOf(op.Pass) {
			return nil
		}
		if below := z.mergedLimit(outer, input.Inputs[0]); below != nil {
			return z.emptyWithInput(withInputs(input, below))
		}
	case logical.Limit:
		if merged, ok := outer.Over(op); ok && z.Fire(mergeLimits) {
			return z.limited(logical.New(merged, input.Inputs[0]), merged)
		}
	}
	return nil
}

// boundedLimit drops a limit, or some of its sort keys, by what is known of its pruned input.
func (z *normalizer) boundedLimit(n *logical.Node, op logical.Limit, input *logical.Node) *logical.Node {
	count, _ := op.Count.Const()
	offset, _ := op.Offset.Const()
	fits := !op.Count.IsSet() || input.Props().Facts().MaxRows <= uint64(count)
	if isPlain(op) && offset == 0 && fits && z.Fire(removeLimit) {
		z.again()
		return input
	}
	// WITH TIES needs an order, even one in which all rows tie.
	if order := z.reduced(op.Order, input); len(order) < len(op.Order) && (len(order) > 0 || !op.Ties) {
		op.Order = order
		return logical.New(op, input)
	}
	return withInputs(n, input)
}

func (z *normalizer) reduced(order logical.Ordering, n *logical.Node) logical.Ordering {
	if shorter := n.Props().Reduce(order); len(shorter) < len(order) && z.Fire(reduceOrder) {
		return shorter
	}
	return order
}
