package logical

import (
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/scalar"
)

// Region is a tree of joins and filters, taken apart so that it matters little how it was written.
// T is the form that the plan has: a node, a group of the memo or an estimate. Sets number the Inputs.
type Region[T any] struct {
	Inputs []T
	// Steps are the joins and filters, each after those below it.
	Steps []Step
	// Classes and Conds are set by Relate. Together they are the conditions of the inner joins and filters.
	Classes Classes
	Conds   []Cond

	inputs []regionInput
	// owners maps columns to inputs in a region that is too large to search.
	owners  map[scalar.ColID]int
	classes []class
	// equalities are those that Classes were made of.
	equalities []equality
}

type regionInput struct {
	props *Props
	// edge is the position of its Edge among the steps, plus one.
	edge int
}

// Step is a join of a Region, with the inputs on each side. A filter is an inner join with none on the right.
type Step struct {
	Op          Join
	Left, Right joinorder.Set
	// Lateral says that the join is an Apply.
	Lateral bool
}

// Opener returns the operator and inputs at the top of t, if the region goes on into it, and otherwise its properties.
// An optional t is the side of a join that is padded with NULLs or hidden.
type Opener[T any] func(t T, optional bool) (Operator, []T, *Props)

// Flatten makes r the region of a Join, an Apply or a Filter over the given inputs. It reuses the memory of r.
func (r *Region[T]) Flatten(op Operator, inputs []T, open Opener[T]) {
	if r.Inputs == nil {
		r.Inputs, r.inputs, r.Steps = make([]T, 0, 4), make([]regionInput, 0, 4), make([]Step, 0, 3)
	}
	r.Inputs, r.inputs, r.Steps, r.owners = r.Inputs[:0], r.inputs[:0], r.Steps[:0], nil
	r.addStep(op, inputs, open)
}

func (r *Region[T]) add(t T, optional bool, open Opener[T]) joinorder.Set {
	op, inputs, props := open(t, optional)
	if op != nil {
		return r.addStep(op, inputs, open)
	}
	r.Inputs, r.inputs = append(r.Inputs, t), append(r.inputs, regionInput{props: props})
	return joinorder.Set{}.With(len(r.Inputs) - 1)
}

func (r *Region[T]) addStep(op Operator, inputs []T, open Opener[T]) joinorder.Set {
	var step Step
	switch op := op.(type) {
	case Join:
		step.Op = op
	case Apply:
		step.Op, step.Lateral = op.Join, true
	case Filter:
		step.Op.Conds = op.Conds
	}
	step.Left = r.add(inputs[0], step.Op.Kind == FullJoin, open)
	if len(inputs) > 1 {
		step.Right = r.add(inputs[1], step.isEdge(), open)
	}
	r.Steps = append(r.Steps, step)
	if step.isEdge() && step.Right.Len() == 1 {
		r.inputs[step.Right.First()].edge = len(r.Steps)
	}
	return step.Left.Union(step.Right)
}

// isEdge reports whether the step keeps its conditions and its right side to itself, as all but plain inner joins do.
func (s *Step) isEdge() bool { return s.Op.Kind != InnerJoin || s.Lateral }

// Edge returns the step that has just this input on its right and is no plain inner join, or nil.
func (r *Region[T]) Edge(input int) *Step {
	if at := r.inputs[input].edge; at > 0 {
		return &r.Steps[at-1]
	}
	return nil
}

// Needs returns the other inputs that must be joined before one that has an Edge.
func (r *Region[T]) Needs(input int) joinorder.Set {
	edge := r.Edge(input)
	if edge == nil {
		return joinorder.Set{}
	}
	return r.Owners(edge.Op.Reads().Union(r.inputs[input].props.Outer)).Minus(edge.Right)
}

// Cols returns the columns that some inputs bring. A mark is brought by the right input of its join.
func (r *Region[T]) Cols(inputs joinorder.Set) scalar.ColSet {
	var cols scalar.ColSetBuilder
	for i := range inputs.All() {
		cols.AddAll(r.inputs[i].props.Cols)
		if edge := r.Edge(i); edge != nil && edge.Op.Kind == MarkJoin {
			cols.Add(edge.Op.Mark)
		}
	}
	return cols.Set()
}

// Among returns those of cols that some inputs bring. Unlike Cols, it takes no longer for many inputs.
func (r *Region[T]) Among(inputs joinorder.Set, cols scalar.ColSet) scalar.ColSet {
	var brought scalar.ColSetBuilder
	for col := range cols.All() {
		if owner := r.Owner(col); owner >= 0 && inputs.Has(owner) {
			brought.Add(col)
		}
	}
	return brought.Set()
}

// All returns the set of all the inputs.
func (r *Region[T]) All() joinorder.Set {
	top := &r.Steps[len(r.Steps)-1]
	return top.Left.Union(top.Right)
}

// Owner returns the input that brings a column, or -1 for a column of an enclosing row.
func (r *Region[T]) Owner(col scalar.ColID) int {
	const searchable = 24
	if len(r.inputs) <= searchable {
		for i, input := range r.inputs {
			if input.props.Cols.Has(col) || input.edge > 0 && r.Steps[input.edge-1].Op.Mark == col && col != 0 {
				return i
			}
		}
		return -1
	}
	if r.owners == nil {
		r.owners = map[scalar.ColID]int{}
		for i := range r.inputs {
			for own := range r.Cols(joinorder.SetOf(i)).All() {
				r.owners[own] = i + 1
			}
		}
	}
	return r.owners[col] - 1
}

// Owners returns the inputs that have some of the columns.
func (r *Region[T]) Owners(cols scalar.ColSet) (inputs joinorder.Set) {
	for col := range cols.All() {
		if i := r.Owner(col); i >= 0 {
			inputs = inputs.With(i)
		}
	}
	return inputs
}
