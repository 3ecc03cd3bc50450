// Package group is the memo's unit: a set of logical expressions that yield the same rows, what is known of those rows,
// and the cheapest plan found for each requirement.
package group

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/stats"
)

// Group is a set of equivalent expressions. One of them may yield more columns than Props has; nothing reads those.
type Group struct {
	// ID counts from 1, in order of creation.
	ID    int
	Props *logical.Props
	// Exprs[0] is the expression that made the group, and gave it its properties and its estimate.
	Exprs   []*Expr
	Winners []*Winner
	// Explored is how many of Exprs the exploration rules have been started on.
	Explored int

	estimation stats.Estimation
	estimate   stats.Relation
	// source stands in for the inputs when the estimate is derived: a consumer's definition.
	source *Group
	rows   float64
	sized  bool

	exprRoom     [2]*Expr
	winnerRoom   [2]*Winner
	estimateRoom [2]stats.Relation
}

// Expr is an operator over groups.
type Expr struct {
	Op     logical.Operator
	Inputs []*Group
	Group  *Group
	// Rule is the name of the rule that made it, and From the expression that the rule matched. The query's own have neither.
	Rule string
	From *Expr
	// Depth is the length of the chain of From.
	Depth int32
	// Superseded says that a rule has yielded something that is always as good, so that it is matched but not implemented.
	Superseded bool
}

// Init makes g the group of its first expression. source is nil, or the group whose rows a leaf operator reads.
func (g *Group) Init(id int, first *Expr, props *logical.Props, estimation stats.Estimation, source *Group) {
	g.ID, g.Props, g.estimation, g.source = id, props, estimation, source
	g.Exprs, g.Winners = append(g.exprRoom[:0], first), g.winnerRoom[:0]
	first.Group = g
}

// Estimate returns the estimate of the group's rows, derived on first use.
func (g *Group) Estimate() stats.Relation {
	if g.estimate == nil {
		first := g.Exprs[0]
		inputs := g.estimateRoom[:0]
		for _, input := range first.Inputs {
			inputs = append(inputs, input.Estimate())
		}
		if g.source != nil {
			inputs = append(inputs, g.source.Estimate())
		}
		g.estimate = g.estimation.Derive(first.Op, g.Props, inputs)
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

// Width returns the number of columns.
func (g *Group) Width() float64 { return float64(g.Props.Cols.Len()) }
