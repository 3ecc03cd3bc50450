package search

import (
	"errors"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// choice picks a candidate for a winner, and returns the choice to make for each of its inputs.
type choice interface {
	pick(w *group.Winner) *group.Candidate
	input(i int) choice
}

// best is the choice of the cheapest plan.
type best struct{}

func (best) pick(w *group.Winner) *group.Candidate { return &w.Best }
func (best) input(int) choice                      { return best{} }

// plan copies a plan out of the memo, whose memory it does not share.
func (s *search) plan(root *group.Winner, c choice) *physical.Plan {
	q := s.context.Query
	plan := &physical.Plan{
		Root: extract(root, c, q.Needs()), Columns: q.Columns, Output: q.Output, Order: q.Order,
		Workers: s.context.Workers, Expressions: s.memo.Size(),
	}
	for _, finish := range s.finishers {
		finish(plan)
	}
	return plan
}

// onlyPasses reports whether op only passes its input on, and is left out of plans.
func onlyPasses(op physical.Operator) bool {
	project, ok := op.(physical.Project)
	return ok && len(project.Items) == 0
}

// extract builds the node for w, of which the operators above read the needed columns.
func extract(w *group.Winner, c choice, needed scalar.ColSet) *physical.Node {
	candidate, g := c.pick(w), w.Group
	needed = needed.Intersect(g.Props.Cols).Union(w.Requirement.Cols())
	if e := candidate.Expr; e != nil && !provides(e, needed) {
		panic(rules.Abort{Err: &rules.Error{Rule: e.Rule, Err: errLosesColumns}})
	}
	if onlyPasses(candidate.Op) {
		node := extract(candidate.Inputs[0].Winner, c.input(0), needed)
		node.SeenAs = g.Props
		return node
	}
	both := &struct {
		physical.Node
		room [2]*physical.Node
	}{Node: physical.Node{
		Op: candidate.Op, Cols: needed, Rows: g.Rows(), Cost: candidate.Cost, RowGoal: w.Requirement.RowGoal,
		Required: w.Requirement.Required, Props: g.Props, Group: g.ID,
	}}
	node := &both.Node
	if len(candidate.Inputs) == 0 {
		return node
	}
	needed = needed.Union(candidate.Op.Reads())
	for _, input := range candidate.Inputs {
		needed = needed.Union(input.Group.Props.Outer)
	}
	node.Inputs = both.room[:0]
	for i, input := range candidate.Inputs {
		child := extract(input.Winner, c.input(i), needed)
		child.Times = input.Times
		node.Inputs = append(node.Inputs, child)
		node.Cost += (child.Cost - input.Best.Cost) * input.Times
		if child.Times < 1 { // a run-time filter saves the rest
			child.Cost, child.Times = child.Cost*child.Times, 1
		}
	}
	return node
}

var errLosesColumns = errors.New("loses a column that is read")

// provides reports whether an expression has the needed columns, and all that it reads.
func provides(e *group.Expr, needed scalar.ColSet) bool {
	// A projection's properties take its word for the columns that it passes.
	if op, ok := e.Op.(logical.Project); ok && !op.Pass.Intersect(needed).SubsetOf(e.Inputs[0].Props.Cols) {
		return false
	}
	if e == e.Group.Exprs[0] {
		return true
	}
	inputs := make([]*logical.Props, 0, 4)
	for _, input := range e.Inputs {
		inputs = append(inputs, input.Props)
	}
	p := logical.Derive(e.Op, inputs...)
	return needed.SubsetOf(p.Cols) && p.Outer.SubsetOf(e.Group.Props.Outer)
}
