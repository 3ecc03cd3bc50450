package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// pushJoin pushes into a join that is not an inner join.
func (z *normalizer) pushJoin(n *logical.Node, op logical.Join, conds []*scalar.Expr, rejected scalar.ColSet) *logical.Node {
	rejected = z.rejecting(rejected, conds)
	if simpler := z.simplerJoin(n, op, conds, rejected); simpler != nil {
		z.untidy = true
		return z.push(simpler, conds, rejected)
	}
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
	left = z.push(left, z.moving(toLeft), rejected)
	toRight = concat(toRight, z.inferredFor(rightCols, op.Conds, left))
	return z.where(z.rejoin(n, op, z.combine(on), left, z.push(right, toRight, matched)), above)
}

// splitFor returns the conditions that an input with cols can apply, with what ORs among the others imply for it,
// and those others.
func (z *normalizer) splitFor(conds []*scalar.Expr, cols scalar.ColSet) (move, stay []*scalar.Expr) {
	// A condition that may fail stays with a guard that decorrelation has tied to both sides.
	guarded := func(cond *scalar.Expr) bool {
		return cond.IsRisky() && slices.ContainsFunc(conds, func(guard *scalar.Expr) bool {
			return guard.Op() == scalar.OpCase && !z.within(guard, cols) && cond.Cols().SubsetOf(guard.Cols())
		})
	}
	move, stay = partition(conds, func(cond *scalar.Expr) bool { return z.within(cond, cols) && !isVolatile(cond) && !guarded(cond) })
	for _, cond := range stay {
		move = z.appendImplied(move, cond, cols)
	}
	return move, stay
}

// simplerJoin returns a plainer kind of join that gives the same rows under conds, or nil.
func (z *normalizer) simplerJoin(n *logical.Node, op logical.Join, conds []*scalar.Expr, rejected scalar.ColSet) *logical.Node {
	left, right := n.Inputs[0], n.Inputs[1]
	switch op.Kind {
	case logical.FullJoin:
		if !rejected.Intersects(left.Props().Cols) {
			left, right = right, left
		}
		if rejected.Intersects(left.Props().Cols) && z.Fire(simplifyOuterJoin) {
			op.Kind = logical.LeftJoin
			return logical.New(op, left, right)
		}
	case logical.LeftJoin:
		if rejected.Intersects(right.Props().Cols) && z.Fire(simplifyOuterJoin) {
			op.Kind = logical.InnerJoin
			return logical.New(op, left, right)
		}
		if keepsOnlyPadded(op, right.Props(), conds) && z.Fire(leftToAntiJoin) {
			// The right columns become NULLs above the join, so the input itself needs others.
			copier := logical.NewCopier(z.Columns, left.Props().Cols.Union(n.Props().Outer))
			anti := logical.Join{Kind: logical.AntiJoin, Conds: scalar.Map(op.Conds, copier.Expr)}
			return z.pad(logical.New(anti, left, copier.Node(right)), right.Props().Cols)
		}
	case logical.MarkJoin:
		return z.filteredMarkJoin(op, left, right, conds)
	}
	return nil
}

// keepsOnlyPadded reports whether a condition asks for NULL in a column that every matching right row fills.
func keepsOnlyPadded(op logical.Join, right *logical.Props, conds []*scalar.Expr) bool {
	return slices.ContainsFunc(conds, func(cond *scalar.Expr) bool {
		if cond.Op() != scalar.OpIsNull {
			return false
		}
		col := cond.Arg(0).Col()
		return right.NotNull.Has(col) || right.Cols.Has(col) && logical.NullRejected(op.Conds).Has(col)
	})
}

func (z *normalizer) filteredMarkJoin(op logical.Join, left, right *logical.Node, conds []*scalar.Expr) *logical.Node {
	for _, cond := range conds {
		kind, mark := logical.SemiJoin, scalar.True
		if cond.Op() == scalar.OpNot {
			kind, mark, cond = logical.AntiJoin, scalar.False, cond.Arg(0)
		}
		if cond.Col() == op.Mark && z.Fire(markToSemiJoin) {
			join := logical.Join{Kind: kind, Conds: concat(op.Conds, matching(kind, op.Test, left, right))}
			return extend(logical.New(join, left, right), logical.Item{Col: op.Mark, Expr: mark})
		}
	}
	return nil
}

func (z *normalizer) pushApply(n *logical.Node, op logical.Apply, conds []*scalar.Expr, rejected scalar.ColSet) *logical.Node {
	leftCols := n.Inputs[0].Props().Cols
	toLeft, above := z.splitFor(conds, leftCols)
	left := z.push(n.Inputs[0], z.moving(toLeft), rejected)
	outer := z.outer
	z.outer = outer.Union(leftCols)
	right := z.push(n.Inputs[1], nil, z.rejecting(scalar.ColSet{}, op.Conds))
	z.outer = outer
	return z.where(withInputs(n, left, right), above)
}
