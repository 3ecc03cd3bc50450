package group

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// Requirement is everything that a group's best plan depends on. The search interns them, so pointers compare.
type Requirement struct {
	physical.Required
	// RowGoal is how many rows are expected to be read, or zero for all. It changes costs, never rows.
	RowGoal float64
	// Producers are the CTE producers in force, of those that the group can reach.
	Producers logical.ProducerSet
}

// Winner is the outcome of optimizing a group for a requirement.
type Winner struct {
	Group       *Group
	Requirement *Requirement
	// Best has a nil Op while no plan is known.
	Best Candidate
	// Alternatives are all the candidates in the order tried, Best among them, if the search was asked to keep them.
	Alternatives []Candidate
}

// Candidate is a physical operator over the winners of its inputs.
type Candidate struct {
	Op     physical.Operator
	Inputs []Input
	// Cost includes the inputs.
	Cost float64
	// Rule is the name of the rule that offered it, and Expr what it implements: nil for an enforcer.
	Rule string
	Expr *Expr
}

// Input is a candidate's input.
type Input struct {
	*Winner
	// Times is how often it is evaluated.
	Times float64
}

// Found reports whether there is a plan.
func (w *Winner) Found() bool { return w.Best.Op != nil }
