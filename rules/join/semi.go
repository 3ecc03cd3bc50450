package join

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// semiJoinToInner turns the semi joins of a tree into inner joins, which can start from either side and share their
// equalities with the joins around them. Each left row must match at most once, so the right side is made distinct:
//
//	A ⋉ B on A.x = B.y  →  A ⋈ Distinct(B.y) on A.x = B.y
var semiJoinToInner = rules.Explore("SemiJoinToInner", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if join.Expr.Settled || join.Expr.Rule == pipelineName || !movable(join.Op) || isOrdered(join.Expr) {
		return
	}
	if op, left, right, changed := withoutSemiJoins(b, join); changed {
		b.Yield(op, left, right)
	}
}).Doc("Join a semi join's right side, made distinct, as an inner join")

func withoutSemiJoins(b *rules.Builder, join rules.Match[logical.Join],
) (op logical.Join, left, right *group.Group, changed bool) {
	op, left, right = join.Op, innerOnly(b, join.Input(0)), innerOnly(b, join.Input(1))
	if op.Kind == logical.SemiJoin {
		if keys := equatedOnRight(join); keys.Empty() {
			b.Decline("a condition is no equality with a right column")
		} else {
			op.Kind, right = logical.InnerJoin, b.AddSettled(logical.Aggregate{Keys: keys}, right)
		}
	}
	return op, left, right, op.Kind != join.Op.Kind || left != join.Input(0) || right != join.Input(1)
}

// innerOnly returns g with the semi joins of its tree turned into inner joins.
func innerOnly(b *rules.Builder, g *group.Group) *group.Group {
	if !isJoin(g) {
		return g
	}
	if join, ok := rules.First[logical.Join](g); ok {
		if op, left, right, changed := withoutSemiJoins(b, join); changed {
			return b.Add(op, left, right)
		}
		return g
	}
	first := g.Exprs[0]
	if input := innerOnly(b, first.Inputs[0]); input != first.Inputs[0] {
		return b.Add(first.Op, input)
	}
	return g
}

// equatedOnRight returns the right columns that a join reads, or none unless every condition equates one of them.
func equatedOnRight(join rules.Match[logical.Join]) (keys scalar.ColSet) {
	for _, cond := range join.Op.Conds {
		key, ok := logical.EqualityBetween(cond, join.Input(0).Props.Cols, join.Input(1).Props.Cols)
		if !ok || key.Right.Col() == 0 {
			return scalar.ColSet{}
		}
		keys = keys.With(key.Right.Col())
	}
	return keys
}

// joinThenDistinct serves the semi joins whose right side cannot be made distinct, since a condition is no equality.
// It joins first, and then keeps one copy of each left row, which needs a key to tell them apart:
//
//	A ⋉ B on A.x = B.x AND A.y < B.y  →  Distinct(A.*, A ⋈ B on A.x = B.x AND A.y < B.y)
var joinThenDistinct = rules.Explore("JoinThenDistinct", func(b *rules.Builder, join rules.Match[logical.Join]) {
	switch left := join.Input(0).Props; {
	case join.Op.Kind != logical.SemiJoin || join.Expr.Superseded || !join.Op.Movable():
	case !equatedOnRight(join).Empty():
		b.Decline("the right side can be made distinct instead")
	case left.Cols.Empty() || !left.Facts().IsKey(left.Cols):
		b.Decline("the left side has no key")
	default:
		inner := b.Add(logical.Join{Conds: join.Op.Conds}, join.Input(0), join.Input(1))
		b.YieldSettled(logical.Aggregate{Keys: left.Cols}, inner)
	}
}).Doc("Run a semi join as an inner join, and then drop the repeated left rows")
