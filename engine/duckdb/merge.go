package duckdb

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// renaming maps a subplan's columns to those of its twin. A column that the twin lacks stays as it is.
type renaming map[scalar.ColID]scalar.ColID

func (r renaming) col(col scalar.ColID) scalar.ColID {
	if to, ok := r[col]; ok {
		return to
	}
	return col
}

func (r renaming) mapper() logical.Mapper {
	rename := func(ref *scalar.Expr) *scalar.Expr { return scalar.Column(r.col(ref.Col()), ref.Type()) }
	return logical.Mapper{
		ColFunc:  r.col,
		ExprFunc: func(e *scalar.Expr) *scalar.Expr { return e.Substitute(e.Cols(), rename) },
	}
}

// isComparable reports whether an operator's rows follow from the logical operator that it embeds, or are its input's.
func isComparable(op physical.Operator) bool {
	switch op.(type) {
	case physical.TableScan, physical.Values, physical.Series, physical.Filter, physical.Project,
		physical.HashJoin, physical.NestedLoopJoin, physical.Apply, physical.UnionAll,
		physical.HashAggregate, physical.StreamAggregate, physical.GroupingSets, physical.Window,
		physical.Limit, physical.TopN, physical.PartitionTopN, physical.Sort, physical.Exchange:
		return true
	}
	return false
}

// merge returns a copy of a that also computes the columns of b, or nil if the two differ in more than which columns
// they compute. It notes in r where b's columns are.
func merge(a, b *physical.Node, r renaming) *physical.Node {
	if a.Op.Name() != b.Op.Name() || len(a.Inputs) != len(b.Inputs) {
		return nil
	}
	merged := *a
	merged.Inputs, merged.Cost = nil, max(ownCost(a), ownCost(b))
	for i := range a.Inputs {
		input := merge(a.Inputs[i], b.Inputs[i], r)
		if input == nil {
			return nil
		}
		merged.Inputs, merged.Cost = append(merged.Inputs, input), merged.Cost+input.Cost*max(input.Times, 1)
	}
	op, ok := mergeOperators(a.Op, b.Op, r)
	if !ok {
		return nil
	}
	merged.Op, merged.Cols = op, a.Cols.Union(r.mapper().Set(b.Cols))
	if !merged.Cols.SubsetOf(a.Props.Cols) {
		merged.Props, merged.SeenAs = propsOf(&merged), nil
	}
	return &merged
}

func ownCost(n *physical.Node) float64 {
	own := n.Cost
	for _, input := range n.Inputs {
		own -= input.Cost * max(input.Times, 1)
	}
	return max(own, 0)
}

// mergeOperators is merge for two comparable operators of one type, whose inputs have been merged.
func mergeOperators(a, b physical.Operator, r renaming) (merged physical.Operator, ok bool) {
	switch a := a.(type) {
	case physical.Sort, physical.Exchange:
		return a, true
	case physical.TableScan:
		a.Scan, ok = mergeScans(a.Scan, b.(physical.TableScan).Scan, r)
		return a, ok
	case physical.Project:
		a.Project = mergeProjects(a.Project, b.(physical.Project).Project, r)
		return a, true
	case physical.HashJoin:
		return a, sameOperators(a.Join, b.(physical.HashJoin).Join, r)
	case physical.HashAggregate:
		a.Aggregate, ok = mergeAggregates(a.Aggregate, b.(physical.HashAggregate).Aggregate, r)
		return a, ok
	case physical.StreamAggregate:
		a.Aggregate, ok = mergeAggregates(a.Aggregate, b.(physical.StreamAggregate).Aggregate, r)
		return a, ok
	}
	return a, sameOperators(a.(logical.Operator), b.(logical.Operator), r)
}

func mergeScans(a, b logical.Scan, r renaming) (logical.Scan, bool) {
	a.Cols, a.Ordinals = slices.Clip(a.Cols), slices.Clip(a.Ordinals)
	for i, ordinal := range b.Ordinals {
		if a.Col(ordinal) == 0 {
			a.Cols, a.Ordinals = append(a.Cols, b.Cols[i]), append(a.Ordinals, ordinal)
		}
		r[b.Cols[i]] = a.Col(ordinal)
	}
	return a, a.Table == b.Table
}

func mergeProjects(a, b logical.Project, r renaming) logical.Project {
	b = b.Remap(r.mapper()).(logical.Project)
	a.Pass, a.Items = a.Pass.Union(b.Pass), slices.Clip(a.Items)
	for _, item := range b.Items {
		i := slices.IndexFunc(a.Items, func(other logical.Item) bool { return other.Expr.Equal(item.Expr) })
		if i < 0 {
			a.Items = append(a.Items, item)
		} else {
			r[item.Col] = a.Items[i].Col
		}
	}
	return a
}

func mergeAggregates(a, b logical.Aggregate, r renaming) (logical.Aggregate, bool) {
	b = b.Remap(r.mapper()).(logical.Aggregate)
	a.Calls = slices.Clip(a.Calls)
	for _, call := range b.Calls {
		i := slices.IndexFunc(a.Calls, call.Same)
		if i < 0 {
			a.Calls = append(a.Calls, call)
		} else {
			r[call.Col] = a.Calls[i].Col
		}
	}
	return a, a.Keys == b.Keys && a.Phase == b.Phase
}

// sameOperators pairs the columns that two operators define, and reports whether they are then equal.
func sameOperators(a, b logical.Operator, r renaming) bool {
	mine, theirs := definedBy(a), definedBy(b)
	if len(mine) != len(theirs) {
		return false
	}
	for i, col := range theirs {
		r[col] = mine[i]
	}
	return a.Equal(b.Remap(r.mapper()))
}

// definedBy returns the columns that an operator names and does not read.
func definedBy(op logical.Operator) []scalar.ColID {
	var defined []scalar.ColID
	reads := op.Reads()
	op.Remap(logical.Mapper{ColFunc: func(col scalar.ColID) scalar.ColID {
		if !reads.Has(col) {
			defined = append(defined, col)
		}
		return col
	}})
	return defined
}

// propsOf derives the properties of a comparable node from those of its inputs.
func propsOf(n *physical.Node) *logical.Props {
	op, ok := n.Op.(logical.Operator)
	if !ok {
		return n.Inputs[0].Props
	}
	var inputs []*logical.Props
	for _, input := range n.Inputs {
		inputs = append(inputs, input.Props)
	}
	return logical.Derive(op, inputs...)
}

// logicalTree returns what a comparable subplan computes.
func logicalTree(n *physical.Node) *logical.Node {
	op, ok := n.Op.(logical.Operator)
	if !ok {
		return logicalTree(n.Inputs[0])
	}
	var inputs []*logical.Node
	for _, input := range n.Inputs {
		inputs = append(inputs, logicalTree(input))
	}
	return logical.New(op.Remap(logical.Mapper{}), inputs...) // Remap yields the embedded operator
}
