package sqlgen

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (g *generator) hashJoin(op physical.HashJoin, left, right *physical.Node) *block {
	j := op.Join
	j.Conds = scalar.Map(j.Conds, func(cond *scalar.Expr) *scalar.Expr {
		key, isKey := logical.EqualityBetween(cond, left.Cols, right.Cols)
		unhashed := isKey && op.OnlyKey != nil && key != *op.OnlyKey
		// The plan has the filters that follow from an OR already, and the engine would add them again.
		if unhashed || g.dialect.filtersScans && cond.Op() == scalar.OpOr {
			return hidden(cond)
		}
		return cond
	})
	if op.Padded == 0 {
		return g.join(j, g.node(left), g.node(right), op.BuildLeft)
	}
	j.Kind = logical.LeftJoin
	b := g.join(j, g.node(left), g.node(right), op.BuildLeft)
	b.where, b.stage = append(b.where, g.expand("$1 IS NULL", g.column(b, op.Padded))), filtering
	return b
}

// hidden returns a condition that passes the same rows as cond, and that an engine only evaluates.
func hidden(cond *scalar.Expr) *scalar.Expr { return scalar.New(scalar.OpIsTrue, scalar.Bool, cond) }

// unhidden is the inverse of hidden.
func unhidden(cond *scalar.Expr) *scalar.Expr {
	if cond.Op() == scalar.OpIsTrue {
		return cond.Arg(0)
	}
	return cond
}
