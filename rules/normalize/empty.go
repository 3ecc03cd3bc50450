package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

var propagateEmpty = rules.Rewrite("PropagateEmpty", rules.Simplify,
	func(w *rules.Rewriter, op logical.Operator, n *logical.Node) *logical.Node {
		simpler := withoutEmptyInput(w.Columns, op, n)
		if simpler == nil || hasEffects(n) {
			return nil
		}
		// A CTE may have lost a reader, or a join the input that kept a condition above it.
		if len(n.Inputs) > 1 || !n.Props().Producers.Empty() {
			w.Again()
		}
		return simpler
	}).Doc("Replaces what can have no rows, LIMIT 0 too, by the empty relation.")

// withoutEmptyInput returns what is left of n where it, or an input, has no rows. Otherwise it returns nil.
func withoutEmptyInput(columns *logical.Columns, op logical.Operator, n *logical.Node) *logical.Node {
	empty := len(n.Inputs) == 1 && isEmpty(n.Inputs[0])
	switch op := op.(type) {
	case logical.Project, logical.Window, logical.PartitionLimit, logical.Fence:
	case logical.Filter:
		empty = empty || slices.ContainsFunc(op.Conds, neverTrue)
	case logical.Limit:
		count, known := op.Count.Const()
		empty = isPlain(op) && (empty || known && count == 0)
	case logical.GroupingSets:
		empty = empty && !slices.ContainsFunc(op.Sets, scalar.ColSet.Empty)
	case logical.Consumer:
		empty = isEmpty(op.CTE.Definition)
	case logical.Aggregate:
		if empty && op.Keys.Empty() {
			return aggregatesOfNothing(columns, op)
		}
	case logical.Join:
		return unmatchedJoin(columns, op, n)
	case logical.UnionAll:
		return withoutEmptyArms(columns, op, n)
	default:
		return nil
	}
	if !empty {
		return nil
	}
	return emptyLike(n)
}

func emptyLike(n *logical.Node) *logical.Node {
	return logical.New(logical.Values{Cols: n.Props().Cols.Slice()})
}

func aggregatesOfNothing(columns *logical.Columns, op logical.Aggregate) *logical.Node {
	items := make([]logical.Item, len(op.Calls))
	for i, call := range op.Calls {
		v, ok := call.Func.OnEmpty()
		if !ok {
			return nil
		}
		items[i] = logical.Item{Col: call.Col, Expr: scalar.Const(v, columns.Get(call.Col).Type())}
	}
	return extend(oneRow(), items...)
}

// unmatchedJoin returns what is left of a join in which nothing matches, or nil.
func unmatchedJoin(columns *logical.Columns, op logical.Join, n *logical.Node) *logical.Node {
	left, right := n.Inputs[0], n.Inputs[1]
	if op.Kind == logical.FullJoin && isEmpty(left) {
		left, right = right, left
	}
	switch {
	case !isEmpty(right) &&
		(op.Kind == logical.FullJoin || !isEmpty(left) && !slices.ContainsFunc(op.Conds, neverTrue)):
		return nil
	case isEmpty(left) || op.Kind == logical.InnerJoin || op.Kind == logical.SemiJoin:
		return emptyLike(n)
	case op.Kind == logical.AntiJoin:
		return left
	case op.Kind == logical.MarkJoin:
		return extend(left, logical.Item{Col: op.Mark, Expr: scalar.False})
	}
	return pad(columns, left, right.Props().Cols)
}

func withoutEmptyArms(columns *logical.Columns, op logical.UnionAll, n *logical.Node) *logical.Node {
	if !slices.ContainsFunc(n.Inputs, isEmpty) {
		return nil
	}
	var kept []int
	for i, input := range n.Inputs {
		if !isEmpty(input) {
			kept = append(kept, i)
		}
	}
	switch len(kept) {
	case 0:
		return emptyLike(n)
	case 1:
		return logical.New(renaming(columns, op.Cols, op.From[kept[0]]), n.Inputs[kept[0]])
	}
	return logical.New(logical.UnionAll{Cols: op.Cols, From: pick(op.From, kept)}, pick(n.Inputs, kept)...)
}
