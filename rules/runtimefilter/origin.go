package runtimefilter

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// origin returns a column of n's i-th input such that dropping the input's rows with some of its values drops just rows
// of n that have those in col, and changes no other. It returns zero if there is none, as under a limit, on the side
// that an outer join pads, or below an operator that it does not know.
func origin(n *physical.Node, i int, col scalar.ColID) scalar.ColID {
	input := n.Inputs[i].Cols
	if join, ok := physical.JoinOf(n.Op); ok {
		return throughJoin(n, join, i, col)
	}
	var passed scalar.ColSet
	switch op := n.Op.(type) {
	case physical.Filter, physical.Sort, physical.Exchange:
		passed = input
	case physical.Sequence:
		if i == 1 {
			passed = input
		}
	case physical.Project:
		passed = input
		if at := slices.IndexFunc(op.Items, func(item logical.Item) bool { return item.Col == col }); at >= 0 {
			col = op.Items[at].Expr.Col()
		}
	case physical.UnionAll:
		if at := slices.Index(op.Cols, col); at >= 0 {
			passed, col = input, op.From[i][at]
		}
	case physical.HashAggregate:
		passed = op.Keys
	case physical.StreamAggregate:
		passed = op.Keys
	case physical.PartitionwiseAggregate:
		passed = op.Keys
	case physical.Window:
		passed = op.Partition
	case physical.PartitionTopN:
		passed = op.Partition
	case physical.GroupingSets:
		return keyOfAllSets(op.GroupingSets, col)
	}
	if !passed.Has(col) || !input.Has(col) {
		return 0
	}
	return col
}

func keyOfAllSets(op logical.GroupingSets, col scalar.ColID) scalar.ColID {
	at := slices.Index(op.Cols, col)
	if at < 0 || slices.ContainsFunc(op.Sets, func(set scalar.ColSet) bool { return !set.Has(op.Keys[at]) }) {
		return 0
	}
	return op.Keys[at]
}

// throughJoin follows a column to the side that has it, and by an equality to the other.
func throughJoin(n *physical.Node, join logical.Join, i int, col scalar.ColID) scalar.ColID {
	_, repeats := n.Op.(physical.Apply)
	needsMatch := join.Kind == logical.InnerJoin || join.Kind == logical.SemiJoin
	if join.Kind == logical.FullJoin || i == 1 && (repeats || !needsMatch) {
		return 0
	}
	input := n.Inputs[i].Cols
	if input.Has(col) {
		return col
	}
	for _, cond := range join.Conds {
		a, b, ok := cond.EquatedCols()
		if b == col {
			a, b = b, a
		}
		if ok && needsMatch && a == col && input.Has(b) {
			return b
		}
	}
	return 0
}

// streams reports whether an operator yields rows while it reads an input. If not, a top-N above it has no bound yet.
func streams(op physical.Operator, i int) bool {
	switch op := op.(type) {
	case physical.Filter, physical.Project, physical.UnionAll, physical.Exchange, physical.Sequence:
		return true
	case physical.HashJoin:
		return i == 0 && !op.BuildLeft
	}
	_, joins := physical.JoinOf(op)
	return joins && i == 0
}
