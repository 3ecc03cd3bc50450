package stats

import (
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Estimator estimates cardinalities. It must be safe for concurrent use.
type Estimator interface {
	// Begin starts on one query, whose columns may grow while it is planned.
	Begin(columns *logical.Columns) Estimation
}

// Estimation is an Estimator at work on one query, on one goroutine.
type Estimation interface {
	// Derive estimates the output of op, which has properties p. A Consumer's one input is the CTE's definition.
	// It may keep inputs.
	Derive(op logical.Operator, p *logical.Props, inputs []Relation) Relation
	// Joins prepares to size many subsets of one join tree.
	Joins(tree JoinTree) JoinSizer
}

// Relation is the estimate of one relation.
type Relation interface {
	// Rows returns the number of rows, which is finite and above zero unless the relation is known to be empty.
	Rows() float64
	// Distinct returns the number of distinct combinations of values in cols, NULL counting as one.
	Distinct(cols scalar.ColSet) float64
}

// JoinTree is a tree of joins as it was written. Relation i of a joinorder.Set is Inputs[i].
type JoinTree struct {
	Inputs []JoinInput
	// Joins lists each join after those below it.
	Joins []TreeJoin
}

// JoinInput is a leaf of a JoinTree.
type JoinInput struct {
	Relation Relation
	Props    *logical.Props
}

// TreeJoin is a join of a JoinTree, with the inputs that lie on each side of it.
type TreeJoin = logical.Step

// JoinSizer estimates the joins of subsets of a JoinTree's inputs.
type JoinSizer interface {
	// Rows returns the size of the join of set, under every condition that lies within it or follows from equalities.
	Rows(set joinorder.Set) float64
}
