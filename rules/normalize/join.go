package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// simplifyJoin simplifies a Join or an Apply.
func (z *normalizer) simplifyJoin(n *logical.Node, op logical.Join) *logical.Node {
	left := z.unordered(n.Inputs[0])
	right := z.unordered(n.Inputs[1])
	z.over(left, right)
	now := op
	now.Conds, now.Test = z.conditions(op.Conds), z.mapper.Expr(op.Test)
	z.hasPadding = z.hasPadding || op.Kind == logical.LeftJoin || op.Kind == logical.FullJoin
	switch lateral := is[logical.Apply](n); {
	case slices.ContainsFunc(now.Conds, hasSubquery) || hasSubquery(now.Test):
		return z.unnestJoin(now, left, right)
	case lateral && right.Props().Traits.Has(scalar.Volatile) &&
		(!z.asWritten || isCorrelated(n.Inputs[0], n.Inputs[1])):
		// It draws new values for each row, even if it no longer reads that row.
		return rebuild(n, logical.Apply{Join: now}, left, right)
	case lateral:
		return z.apply(now, left, right)
	case scalar.Same(now.Conds, op.Conds) && now.Test == op.Test:
		return withInputs(n, left, right)
	}
	return logical.New(now, left, right)
}

func isCorrelated(left, right *logical.Node) bool {
	return right.Props().Outer.Intersects(left.Props().Cols)
}

var removeOneRowJoin = rules.Rewrite("RemoveOneRowJoin", rules.Simplify,
	func(_ *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		left, right := n.Inputs[0], n.Inputs[1]
		if op.Kind == logical.InnerJoin && isOneRow(left) {
			left, right = right, left
		}
		if op.Kind != logical.InnerJoin && op.Kind != logical.SemiJoin || !isOneRow(right) {
			return nil
		}
		return filter(left, op.Conds...)
	}).Doc("Drops a join to a SELECT that has no FROM.")

var simplifyOuterJoin = rules.Rewrite("SimplifyOuterJoin", rules.Push,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		left, right := n.Inputs[0], n.Inputs[1]
		switch {
		case op.Kind == logical.LeftJoin && w.Rejected.Intersects(right.Props().Cols):
			op.Kind = logical.InnerJoin
		case op.Kind == logical.FullJoin && w.Rejected.Intersects(left.Props().Cols):
			op.Kind = logical.LeftJoin
		case op.Kind == logical.FullJoin && w.Rejected.Intersects(right.Props().Cols):
			op.Kind, left, right = logical.LeftJoin, right, left
		default:
			return nil
		}
		w.Again() // a project below may now leave the joins
		return logical.New(op, left, right)
	}).Doc("Makes an outer join inner, or a full join left, when its padded rows are discarded.")

// leftToAntiJoin applies where a condition asks for NULL in a column that every matching right row fills.
var leftToAntiJoin = rules.Rewrite("LeftToAntiJoin", rules.Push,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		left, right := n.Inputs[0], n.Inputs[1]
		keepsOnlyPadded := func(cond *scalar.Expr) bool {
			return cond.Op() == scalar.OpIsNull && right.Props().Cols.Has(cond.Arg(0).Col()) &&
				right.Props().NotNull.Union(logical.NullRejected(op.Conds)).Has(cond.Arg(0).Col())
		}
		if op.Kind != logical.LeftJoin || !slices.ContainsFunc(w.Conds, keepsOnlyPadded) {
			return nil
		}
		// The right columns become NULLs above the join, so the input itself needs others.
		copier := logical.NewCopier(w.Columns, left.Props().Cols.Union(n.Props().Outer))
		anti := logical.Join{Kind: logical.AntiJoin, Conds: scalar.Map(op.Conds, copier.Expr)}
		return pad(w.Columns, logical.New(anti, left, copier.Node(right)), right.Props().Cols)
	}).Doc("Makes an anti join of a left join when only its padded rows are kept.")

var markToSemiJoin = rules.Rewrite("MarkToSemiJoin", rules.Push,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		for _, cond := range w.Conds {
			kind, mark := logical.SemiJoin, scalar.True
			if cond.Op() == scalar.OpNot {
				kind, mark, cond = logical.AntiJoin, scalar.False, cond.Arg(0)
			}
			if op.Kind == logical.MarkJoin && cond.Col() == op.Mark {
				conds := concat(op.Conds, matching(kind, op.Test, n.Inputs[0], n.Inputs[1]))
				join := logical.New(logical.Join{Kind: kind, Conds: conds}, n.Inputs...)
				return extend(join, logical.Item{Col: op.Mark, Expr: mark})
			}
		}
		return nil
	}).Doc("Makes a semi or anti join of a mark join that is filtered by its mark.")
