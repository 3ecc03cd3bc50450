package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// pushJoin pushes into a join that is not an inner join.
func (z *normalizer) pushJoin(
	n *logical.Node, op logical.Join, conds []*scalar.Expr, rejected scalar.ColSet,
) *logical.Node {
	left, right := n.Inputs[0], n.Inputs[1]
	if op.Kind == logical.FullJoin {
		return z.where(withInputs(n, z.push(left, nil, scalar.ColSet{}), z.push(right, nil, scalar.ColSet{})), conds)
	}
	leftCols, rightCols := left.Props().Cols, right.Props().Cols
	toLeft, above := z.splitFor(conds, leftCols)
	toRight, on := z.splitFor(op.Conds, rightCols)
	matched := z.rejecting(scalar.ColSet{}, op.Conds)
	if op.Kind == logical.SemiJoin {
		// Only here does a left row that fails the join's conditions leave the output.
		var own []*scalar.Expr
		own, on = z.splitFor(on, leftCols)
		toLeft, rejected = slices.Concat(own, toLeft, z.inferredFor(leftCols, op.Conds, right)), rejected.Union(matched)
	}
	toRight = concat(toRight, z.mirrored(toLeft, op.Conds, leftCols, rightCols))
	left = z.push(left, z.moving(toLeft), rejected)
	toRight = concat(toRight, z.inferredFor(rightCols, op.Conds, left))
	return z.where(z.rejoin(n, op, z.combine(on), left, z.push(right, toRight, matched)), above)
}

// splitFor returns the conditions that an input with cols can apply, with what ORs among the others imply for it,
// and those others.
func (z *normalizer) splitFor(conds []*scalar.Expr, cols scalar.ColSet) (move, stay []*scalar.Expr) {
	move, stay = partition(conds, func(cond *scalar.Expr) bool { return z.within(cond, cols) && !isVolatile(cond) })
	for _, cond := range stay {
		move = z.appendImplied(move, cond, cols)
	}
	return move, stay
}

func (z *normalizer) pushApply(
	n *logical.Node, op logical.Apply, conds []*scalar.Expr, rejected scalar.ColSet,
) *logical.Node {
	leftCols := n.Inputs[0].Props().Cols
	toLeft, above := z.splitFor(conds, leftCols)
	left := z.push(n.Inputs[0], z.moving(toLeft), rejected)
	outer := z.outer
	z.outer = outer.Union(leftCols)
	right := z.push(n.Inputs[1], nil, z.rejecting(scalar.ColSet{}, op.Conds))
	z.outer = outer
	return z.where(withInputs(n, left, right), above)
}
