// Package physical says how a query is computed: the operators that an engine runs, what each requires of its inputs,
// and the finished [Plan].
//
// With several workers, every operator runs on each of them, over that worker's partition of its inputs. Only the
// exchanges move rows. A result that is [Single] lies on the first worker.
package physical

import (
	"iter"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Operator is a step that an engine can run. It may also be a logical.Describer and a cost.Coster.
type Operator interface {
	Name() string
	// Reads returns the columns that the operator itself uses, beyond passing them on.
	Reads() scalar.ColSet
}

// Plan is the result of optimizing a query. Its root yields the rows in Order, on one worker.
type Plan struct {
	Root    *Node
	Columns *logical.Columns
	Output  []logical.Output
	Order   logical.Ordering
	Workers int
	// CTEs tells how each shared CTE was planned.
	CTEs []CTEReport
	// Settings are those that rules have chosen for the engine that the plan is made for.
	Settings []Setting
	// Expressions is the size of the memo.
	Expressions int
}

// Setting is a value for one of an engine's parameters, to hold while the plan runs.
type Setting struct {
	// Engine is the name of the SQL dialect that has the parameter. Any other engine runs the plan without it.
	Engine      string
	Name, Value string
	// Append says that the parameter is a list with commas, and that Value is one more element.
	Append bool
	// Rule names the rule that chose it.
	Rule string
}

// Node is an operator in a finished plan.
type Node struct {
	Op     Operator
	Inputs []*Node
	// Cols are the output columns that are read above. The operator may drop any other.
	Cols scalar.ColSet
	// Rows is the estimated output, over all workers, for one evaluation that is read to its end.
	Rows float64
	// Cost is that of one evaluation. It includes the inputs, and counts only the rows that are expected to be read.
	Cost float64
	// RowGoal is how many rows are expected to be read, or zero for all.
	RowGoal float64
	// Times is how many evaluations of the node its parent's Cost includes. Zero stands for one.
	Times float64
	// Required is what the parent relies on.
	Required Required
	// Props are the logical properties of the output.
	Props *logical.Props
	// SeenAs, unless nil, are those of another group with the same rows, by which the parent knows them.
	SeenAs *logical.Props
	// Pruning, unless nil, lets a scan skip parts of its table.
	Pruning *Pruning
	// Filters drop rows of the output early. Rows counts only those that pass.
	Filters []RuntimeFilter
	// Publishes, unless zero, is the number by which run-time filters below name this HashJoin or TopN.
	Publishes int
	// Group is the number of the memo group that the node implements.
	Group int
}

// All yields the node and those below it, parents first.
func (n *Node) All() iter.Seq[*Node] { return func(yield func(*Node) bool) { n.walk(yield) } }

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, input := range n.Inputs {
		if !input.walk(yield) {
			return false
		}
	}
	return true
}

// IsPlainRead reports whether n only filters and projects the rows of one table.
func (n *Node) IsPlainRead() bool {
	switch n.Op.(type) {
	case Filter, Project:
		return n.Inputs[0].IsPlainRead()
	case TableScan:
		return true
	}
	return false
}
