package normalize

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// isPlain reports whether a limit's count and offset are numbers or absent.
func isPlain(l logical.Limit) bool {
	_, knowsCount := l.Count.Const()
	_, knowsOffset := l.Offset.Const()
	return knowsCount == l.Count.IsSet() && knowsOffset == l.Offset.IsSet()
}

var mergeLimits = rules.Rewrite("MergeLimits", rules.Simplify,
	func(w *rules.Rewriter, op logical.Limit, n *logical.Node) *logical.Node {
		merged := mergedLimit(op, n.Inputs[0])
		if merged != nil && !is[logical.Limit](merged) {
			w.Again() // the limit under the project may now keep no row
		}
		return merged
	}).Doc("Merges a limit with the limit below it.")

// mergedLimit returns outer merged with the limit that stands below it, under projects at most, or else nil.
func mergedLimit(outer logical.Limit, input *logical.Node) *logical.Node {
	switch op := input.Op.(type) {
	case logical.Project:
		if itemTraits(op.Items).Has(scalar.SideEffects) || !outer.Order.Cols().SubsetOf(op.Pass) {
			return nil
		}
		if below := mergedLimit(outer, input.Inputs[0]); below != nil {
			return withInputs(input, below)
		}
	case logical.Limit:
		if merged, ok := outer.Over(op); ok {
			return logical.New(merged, input.Inputs[0])
		}
	}
	return nil
}

// removeLimit leaves a fence, since a limit keeps conditions out even where it drops no row.
var removeLimit = rules.Rewrite("RemoveLimit", rules.Prune,
	func(_ *rules.Rewriter, op logical.Limit, n *logical.Node) *logical.Node {
		count, _ := op.Count.Const()
		offset, _ := op.Offset.Const()
		if !isPlain(op) || offset > 0 || op.Count.IsSet() && n.Inputs[0].Props().Facts().MaxRows > uint64(count) {
			return nil
		}
		return logical.New(logical.Fence{}, n.Inputs[0])
	}).Doc("Drops a limit that its input cannot exceed.")

var reduceOrder = rules.Rewrite("ReduceOrder", rules.Prune,
	func(_ *rules.Rewriter, op logical.Limit, n *logical.Node) *logical.Node {
		// WITH TIES needs an order, even one in which all rows tie.
		order := n.Inputs[0].Props().Reduce(op.Order)
		if len(order) == len(op.Order) || len(order) == 0 && op.Ties {
			return nil
		}
		op.Order = order
		return logical.New(op, n.Inputs...)
	}).Doc("Drops sort keys that are constant or determined by earlier ones.")

var removePartition = rules.Rewrite("RemovePartition", rules.Prune,
	func(_ *rules.Rewriter, op logical.PartitionLimit, n *logical.Node) *logical.Node {
		limit, ok := op.AsLimit(n.Inputs[0].Props())
		if !ok || limit.Ties && len(limit.Order) == 0 {
			return nil
		}
		return logical.New(limit, n.Inputs...)
	}).Doc("Makes a plain limit of one whose rows are all in one partition.")
