// Package group is the memo's unit: a set of logical expressions that yield the same rows, what is known of those rows,
// and the cheapest plan found for each requirement. Rules read groups, and change them only through a rules.Builder.
package group

import (
	"github.com/weir/weir/cost"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// Group is a set of equivalent expressions. One of them may yield more columns than Props has; nothing reads those.
type Group struct {
	// ID counts from 1, in order of creation.
	ID    int
	Props *logical.Props
	// Exprs[0] is the expression that made the group, and gave it its properties and its estimate.
	Exprs []*Expr
	// Winners are listed only by a search that keeps its memo.
	Winners []*Winner
	// Estimator derives the estimate, on first use.
	Estimator func(*Group) stats.Relation

	estimate stats.Relation
	rows     float64
	sized    bool
}

// Expr is an operator over groups.
type Expr struct {
	Op     logical.Operator
	Inputs []*Group
	Group  *Group
	// Rule names the rule that made it, and From is the expression which that matched. The query's own have neither.
	Rule string
	From *Expr
	// Shape is the same for all joins of one set of inputs, however they are spelled.
	Shape scalar.Hash
	// Settled says that its work has been moved or ordered already, so that rules which do that leave it alone.
	Settled bool
	// Superseded says that a rule has yielded something that is always as good. It is matched, but not implemented.
	Superseded bool
	// Fallback says that a rule has made it for an engine that lacks something. It is not explored.
	Fallback bool

	region *Region
}

// Estimate returns the estimate of the group's rows.
func (g *Group) Estimate() stats.Relation {
	if g.estimate == nil {
		g.estimate = g.Estimator(g)
	}
	return g.estimate
}

// Rows returns the estimated number of rows.
func (g *Group) Rows() float64 {
	if !g.sized {
		g.SetRows(g.Estimate().Rows())
	}
	return g.rows
}

// maxRows keeps products of row counts, and so costs, finite.
const maxRows = 1e100

// SetRows sizes a group whose size its maker knows, unless it has been sized already.
func (g *Group) SetRows(rows float64) {
	if !g.sized {
		g.rows, g.sized = min(rows, maxRows), true
	}
}

// Flow returns the group's rows and number of columns.
func (g *Group) Flow() cost.Flow {
	return cost.Flow{Rows: g.Rows(), Width: float64(g.Props.Cols.Len())}
}

// Tree returns the plan made of the first expression of g and of each group below it.
func (g *Group) Tree() *logical.Node {
	first := g.Exprs[0]
	inputs := make([]*logical.Node, 0, 4)
	for _, input := range first.Inputs {
		inputs = append(inputs, input.Tree())
	}
	return logical.New(first.Op, inputs...)
}
