package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) simplifyAggregate(n *logical.Node, op logical.Aggregate) *logical.Node {
	input, order := z.simplify(n.Inputs[0])
	if len(order) > 0 {
		op.Calls = inOrder(op.Calls, order)
		n = logical.New(op, input)
	}
	n = z.remap(n, input)
	if !op.Keys.Empty() {
		return z.emptyWithInput(n)
	}
	if !isEmpty(input) {
		return n
	}
	items := make([]logical.Item, len(op.Calls))
	for i, call := range op.Calls {
		v, ok := call.Func.OnEmpty()
		if !ok {
			return n
		}
		items[i] = logical.Item{Col: call.Col, Expr: scalar.Const(v, z.Columns.Get(call.Col).Type())}
	}
	if !z.Fire(propagateEmpty) {
		return n
	}
	return extend(oneRow(), items...)
}

// inOrder gives the order of a sorted input to the calls that can see it.
func inOrder(calls []logical.Call, order logical.Ordering) []logical.Call {
	calls = slices.Clone(calls)
	for i, call := range calls {
		if !call.Func.IgnoresOrder && !call.Distinct && len(call.Order) == 0 {
			calls[i].Order = order
		}
	}
	return calls
}

func (z *normalizer) simplifyGroupingSets(n *logical.Node, op logical.GroupingSets) *logical.Node {
	input, order := z.simplify(n.Inputs[0])
	// Two keys that are now one column must stay apart, since a set may have just one of them.
	var seen scalar.ColSet
	for _, key := range op.Keys {
		col := z.current(key)
		if seen.Has(col) {
			twin := z.Columns.Like(col)
			input = extend(input, logical.Item{Col: twin, Expr: z.Columns.Ref(col)})
			op.Keys = scalar.Map(op.Keys, replacing(key, twin))
			op.Sets = scalar.Map(op.Sets, logical.Mapper{ColFunc: replacing(key, twin)}.Set)
		}
		seen = seen.With(col)
	}
	if len(order) > 0 {
		op.Calls = inOrder(op.Calls, order)
	}
	n = z.remap(rebuild(n, op, input), input)
	if slices.ContainsFunc(op.Sets, scalar.ColSet.Empty) {
		return n
	}
	return z.emptyWithInput(n)
}

func replacing(old, fresh scalar.ColID) func(scalar.ColID) scalar.ColID {
	return func(col scalar.ColID) scalar.ColID {
		if col == old {
			return fresh
		}
		return col
	}
}
