package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// An ORDER BY in a nested SELECT reaches up through projects and filters, to the first operator that can see it.

func (z *normalizer) simplifyLimit(n *logical.Node) (*logical.Node, logical.Ordering) {
	z.limits++
	input, nested := z.simplify(n.Inputs[0])
	z.limits--
	z.over(nil, nil)
	op := n.Op.Remap(z.mapper).(logical.Limit)
	if len(op.Order) == 0 {
		op.Order = nested
	}
	var order logical.Ordering
	if z.asWritten {
		order = op.Order
	}
	switch {
	case !op.Count.IsSet() && !op.Offset.IsSet():
		return z.fenced(input), order
	case !isPlain(op):
		return z.unnestOperator(rebuild(n, op, input)), order
	}
	return rebuild(n, op, input), order
}

// simplifyPartitionLimit lets a nested order choose the row that DISTINCT ON keeps.
func (z *normalizer) simplifyPartitionLimit(n *logical.Node, op logical.PartitionLimit) *logical.Node {
	input, order := z.simplify(n.Inputs[0])
	if len(order) > 0 && op.Ranking == logical.RowNumber && op.Order.Cols().SubsetOf(op.Partition) {
		op.Order = order
		n = logical.New(op, input)
	}
	return z.remap(n, input)
}

// simplifyWindow gives a nested order to the calls of a window without one that can tell its rows apart. All the rows
// of its partitions are peers, so a frame that goes by peers has them all.
func (z *normalizer) simplifyWindow(n *logical.Node, op logical.Window) (*logical.Node, logical.Ordering) {
	input, order := z.simplify(n.Inputs[0])
	if len(order) == 0 || len(op.Order) > 0 {
		return z.remap(n, input), nil
	}
	plain, ordered := partition(op.Calls, func(c logical.WindowCall) bool {
		return c.IgnoresTies() || c.Frame.Exclude >= logical.ExcludeGroup || c.Frame.Unit != logical.RowsFrame &&
			(c.Frame.Start.Offset != nil || c.Frame.End.Offset != nil)
	})
	ordered = slices.Clone(ordered)
	for i := range ordered {
		if frame := &ordered[i].Frame; frame.Unit != logical.RowsFrame {
			frame.Unit = logical.RowsFrame
			frame.Start.Kind = logical.UnboundedPreceding
			frame.End.Kind = logical.UnboundedFollowing
		}
	}
	for _, part := range []logical.Window{{Calls: plain}, {Order: order, Calls: ordered}} {
		if len(part.Calls) > 0 {
			part.Partition = op.Partition
			input = z.remap(logical.New(part, input), input)
		}
	}
	if !op.Partition.Empty() {
		order = nil
	}
	return input, order
}

func (z *normalizer) simplifyAggregate(n *logical.Node, op logical.Aggregate) *logical.Node {
	input, order := z.simplify(n.Inputs[0])
	if len(order) > 0 {
		op.Calls = inOrder(op.Calls, order)
		n = logical.New(op, input)
	}
	return z.remap(n, input)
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
	return z.remap(rebuild(n, op, input), input)
}

func replacing(old, fresh scalar.ColID) func(scalar.ColID) scalar.ColID {
	return func(col scalar.ColID) scalar.ColID {
		if col == old {
			return fresh
		}
		return col
	}
}
