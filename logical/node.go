package logical

import (
	"sync/atomic"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/scalar"
)

// Query is a logical plan with its result's columns and order. Optimizing does not change it.
type Query struct {
	Root    *Node
	Columns *Columns
	Output  []Output
	// Order names columns of Root, which need not be in Output.
	Order Ordering
	// Hints overrule the optimizer's estimates and choices.
	Hints []hint.Hint
	// Views has the materialized views that may answer it. It is nil if none reads any of its tables.
	Views catalog.Materializer
}

// Output is a column of a query's result.
type Output struct {
	Name string
	Col  scalar.ColID
}

// Needs returns the columns that Root must provide.
func (q *Query) Needs() scalar.ColSet {
	cols := make([]scalar.ColID, 0, 32)
	for _, out := range q.Output {
		cols = append(cols, out.Col)
	}
	return scalar.Cols(cols...).Union(q.Order.Cols())
}

// Supply returns the hint on how a CTE's readers get its rows, if there is one.
func (q *Query) Supply(cte *CTE) (hint.CTE, bool) {
	for _, h := range q.Hints {
		if h, ok := h.(hint.CTE); ok && h.Name == cte.Name {
			return h, true
		}
	}
	return hint.CTE{}, false
}

// Node is an operator with its inputs. It is not changed once its Props have been asked for.
type Node struct {
	Op     Operator
	Inputs []*Node
	Source Source

	props atomic.Pointer[Props]
	room  [2]*Node
}

// Source ties a node to the text that it came from. Only passes that run before normalization can rely on it.
type Source struct {
	// Pos is the byte offset in the text plus one, or zero.
	Pos int32
	// Clause is the clause that the node evaluates.
	Clause Clause
	// Boundary is set on the topmost node of a nested SELECT.
	Boundary Boundary
}

// Clause is a part of a SELECT.
type Clause uint8

// The clauses that the shape of a plan does not tell apart.
const (
	NoClause Clause = iota
	RowFilterClause
	WhereClause
	HavingClause
	QualifyClause
)

// Boundary says how a nested SELECT is used.
type Boundary uint8

// The uses of a nested SELECT.
const (
	NoBoundary Boundary = iota
	SubqueryBoundary
	ViewBoundary
	CTEBoundary
	SetOperationBoundary
)

// New returns a node.
func New(op Operator, inputs ...*Node) *Node {
	n := &Node{Op: op}
	n.Inputs = append(n.room[:0], inputs...)
	return n
}

// Props returns what is known of the node's rows, derived on first use.
func (n *Node) Props() *Props {
	if p := n.props.Load(); p != nil {
		return p
	}
	inputs := make([]*Props, 0, 4)
	for _, input := range n.Inputs {
		inputs = append(inputs, input.Props())
	}
	p := Derive(n.Op, inputs...)
	n.props.Store(p)
	return p
}

// Summary implements scalar.Relation, so that a node can be a subquery.
func (n *Node) Summary() (provides, outer scalar.ColSet, traits scalar.Traits) {
	p := n.Props()
	return p.Cols, p.Outer, p.Traits
}

// MapInputs returns n with f applied to each input, or n itself when nothing changes.
func (n *Node) MapInputs(f func(*Node) *Node) *Node {
	inputs, changed := make([]*Node, 0, 4), false
	for _, input := range n.Inputs {
		mapped := f(input)
		inputs, changed = append(inputs, mapped), changed || mapped != input
	}
	if !changed {
		return n
	}
	c := New(n.Op, inputs...)
	c.Source = n.Source
	return c
}
