package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

var mergeUnions = rules.Rewrite("MergeUnions", rules.Simplify,
	func(_ *rules.Rewriter, op logical.UnionAll, n *logical.Node) *logical.Node {
		if !slices.ContainsFunc(n.Inputs, is[logical.UnionAll]) {
			return nil
		}
		merged, arms := logical.UnionAll{Cols: op.Cols}, make([]*logical.Node, 0, 2*len(n.Inputs))
		for i, input := range n.Inputs {
			nested, ok := input.Op.(logical.UnionAll)
			if !ok {
				merged.From, arms = append(merged.From, op.From[i]), append(arms, input)
				continue
			}
			positions := make([]int, len(op.Cols))
			for k, col := range op.From[i] {
				positions[k] = slices.Index(nested.Cols, col)
			}
			for _, from := range nested.From {
				if !slices.Equal(op.From[i], nested.Cols) {
					from = pick(from, positions)
				}
				merged.From = append(merged.From, from)
			}
			arms = append(arms, input.Inputs...)
		}
		return logical.New(merged, arms...)
	}).Doc("Merges nested UNION ALLs.")
