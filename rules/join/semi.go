package join

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// semiJoinToInner turns the semi joins of a tree into inner joins, which can start from either side and share their
// equalities with the joins around them. Each left row must match at most once, so the right side is made distinct:
//
//	A ⋉ B on A.x = B.y  →  A ⋈ Distinct(B.y) on A.x = B.y
var semiJoinToInner = rules.Explore("SemiJoinToInner", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if !movable(join.Op) {
		return
	}
	if op, left, right, changed := (converter{b}).join(join); changed {
		b.Yield(op, left, right)
	}
}).Doc("Join a semi join's right side, made distinct, as an inner join")

// A converter rewrites the semi joins of a tree.
type converter struct{ b *rules.Builder }

func (c converter) join(join rules.Match[logical.Join]) (op logical.Join, left, right *group.Group, changed bool) {
	op, left, right = join.Op, c.group(join.Input(0)), c.group(join.Input(1))
	if op.Kind == logical.SemiJoin {
		keys, ok := equatedOnRight(join)
		if !c.b.Unless(ok, "a condition is no equality with a right column") &&
			!c.b.Unless(c.b.Exhaustive || drivesLookups(c.b, join), "the right side is not small enough to drive lookups") {
			op.Kind, right = logical.InnerJoin, c.b.Add(logical.Aggregate{Keys: keys, Pushed: true}, right)
		}
	}
	return op, left, right, op.Kind != join.Op.Kind || left != join.Input(0) || right != join.Input(1)
}

func (c converter) group(g *group.Group) *group.Group {
	if !isJoin(g) {
		return g
	}
	if join, ok := rules.First[logical.Join](g); ok {
		if op, left, right, changed := c.join(join); changed {
			return c.b.Add(op, left, right)
		}
		return g
	}
	first := g.Exprs[0]
	if input := c.group(first.Inputs[0]); input != first.Inputs[0] {
		return c.b.Add(first.Op, input)
	}
	return g
}

// equatedOnRight returns the right columns that a join reads, if every condition is an equality with one of them.
func equatedOnRight(join rules.Match[logical.Join]) (keys scalar.ColSet, ok bool) {
	for _, cond := range join.Op.Conds {
		key, ok := logical.EqualityBetween(cond, join.Input(0).Props.Cols, join.Input(1).Props.Cols)
		if !ok || key.Right.Col() == 0 {
			return scalar.ColSet{}, false
		}
		keys = keys.With(key.Right.Col())
	}
	return keys, !keys.Empty()
}

// lookupGain is how many times larger than the side that looks rows up a table must be for that to be worth costing.
const lookupGain = 5

// drivesLookups reports whether a semi join's right side is small, and could find its matches through an index.
func drivesLookups(b *rules.Builder, join rules.Match[logical.Join]) bool {
	left, right := join.Input(0), join.Input(1)
	return slices.ContainsFunc(join.Op.Conds, func(cond *scalar.Expr) bool {
		key, ok := logical.EqualityBetween(cond, left.Props.Cols, right.Props.Cols)
		return ok && key.Left.Col() != 0 && implement.LeadsIndex(b.Columns.Get(key.Left.Col())) &&
			lookupGain*right.Rows() < tableRows(left, key.Left.Col())
	})
}

// tableRows returns the size of the table that g's joins take col from, or zero if they take it from no table.
func tableRows(g *group.Group, col scalar.ColID) float64 {
	if scan, _, ok := implement.TableOf(g); ok {
		return scan.Group().Rows()
	}
	if _, ok := rules.First[logical.Join](g); ok || isJoin(g) {
		for _, input := range g.Exprs[0].Inputs {
			if input.Props.Cols.Has(col) {
				return tableRows(input, col)
			}
		}
	}
	return 0
}

// joinThenDistinct serves the semi joins whose right side cannot be made distinct, since a condition is no equality.
// It joins first, and then keeps one copy of each left row, which needs a key to tell them apart:
//
//	A ⋉ B on A.x = B.x AND A.y < B.y  →  Distinct(A.*, A ⋈ B on A.x = B.x AND A.y < B.y)
var joinThenDistinct = rules.Explore("JoinThenDistinct", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if join.Op.Kind != logical.SemiJoin || join.Expr.Superseded || volatile(join.Op.Conds) {
		return
	}
	left := join.Input(0)
	_, _, isTable := implement.TableOf(left)
	_, simpler := equatedOnRight(join)
	if b.Unless(!simpler, "the right side can be made distinct instead") ||
		b.Unless(b.Exhaustive || isTable && drivesLookups(b, join), "the right side is not small enough to drive lookups") ||
		b.Unless(!left.Props.Cols.Empty() && left.Props.Facts().IsKey(left.Props.Cols), "the left side has no key") {
		return
	}
	inner := logical.Join{Ordered: true, Conds: join.Op.Conds}
	b.Yield(logical.Aggregate{Keys: left.Props.Cols, Pushed: true}, b.Add(inner, left, join.Input(1)))
}).Doc("Run a semi join as an inner join, and then drop the repeated left rows")
