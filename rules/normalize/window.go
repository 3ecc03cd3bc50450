package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// windowToAggregate applies where all the rows of a partition come out alike, and nothing counts them.
//
//	Distinct k, n (Window count(*) n per k)  →  Distinct k, n (Aggregate count(*) n by k)
var windowToAggregate = rules.Rewrite("WindowToAggregate", rules.Prune,
	func(w *rules.Rewriter, op logical.Window, n *logical.Node) *logical.Node {
		if !w.IgnoresDuplicates || op.Partition.Empty() {
			return nil
		}
		live := w.Live(n.Inputs[0].Props().Cols)
		differs := func(c logical.WindowCall) bool { return !op.SeesWholePartition(c) }
		if !live.SubsetOf(op.Partition) || !areExact(w.Columns, live) || slices.ContainsFunc(op.Calls, differs) {
			return nil
		}
		agg := logical.Aggregate{Keys: op.Partition}
		for _, c := range op.Calls {
			agg.Calls = append(agg.Calls, c.Call)
		}
		return logical.New(agg, n.Inputs...)
	}).Doc("Makes a grouping of a DISTINCT over windows that see their whole partition.")
