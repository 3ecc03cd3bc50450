package aggregate

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// restrictRule keeps an aggregate from computing the groups that a join would drop. A group that matches has the key of
// a row of the other side, and so of the relation there that supplies the key; a copy of that filters the input.
//
//	A ⋈ Aggregate by k (B) on A.k = k  →  A ⋈ Aggregate by k (B ⋉ A′ on A′.k = k) on A.k = k
var restrictRule = rules.Explore("RestrictAggregate", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if join.Expr.Superseded || join.Op.Kind == logical.FullJoin {
		return
	}
	left, right, yield := join.Input(0), join.Input(1), b.Yield
	if join.Expr.Settled {
		yield = b.YieldSettled
	}
	if restricted, ok := restrict(b, join.Op, right, left); ok {
		yield(join.Op, left, restricted)
	} else if shared, ok := restrictByShared(b, join.Op, right, left); ok {
		b.YieldGroup(shared)
	} else if join.Op.Kind == logical.InnerJoin || join.Op.Kind == logical.SemiJoin {
		if restricted, ok := restrict(b, join.Op, left, right); ok {
			yield(join.Op, restricted, right)
		}
	}
}).Doc("Aggregate only the groups that the other side of a join has keys for")

// A match equates a key of the aggregate with any one of some columns, which are equal in the other side's rows.
type match struct {
	op    scalar.Op
	key   scalar.ColID
	equal scalar.ColSet
}

// A restriction looks for the best part of the other side to copy.
type restriction struct {
	input   *group.Group // the aggregate's
	matches []match
	source  *group.Group
	reads   *leafRows
	// work is what reading source and aggregating the rows that it selects would take, in rows.
	work float64
}

func restrictable(side *group.Group) (rules.Match[logical.Aggregate], bool) {
	agg, ok := aggregateOf(side)
	return agg, ok && !agg.Expr.Settled && agg.Op.Phase == logical.Whole && !side.Props.Traits.Has(scalar.Volatile)
}

// keyEquality returns cond if it equates a column of the other side with a key of the aggregate.
func keyEquality(cond *scalar.Expr, agg logical.Aggregate, side, other *group.Group) (logical.Equality, bool) {
	eq, ok := logical.EqualityBetween(cond, other.Props.Cols, side.Props.Cols)
	return eq, ok && eq.Left.Col() != 0 && agg.Keys.Has(eq.Right.Col())
}

func restrict(b *rules.Builder, join logical.Join, side, other *group.Group) (*group.Group, bool) {
	agg, ok := restrictable(side)
	if !ok {
		return nil, false
	}
	r := restriction{input: agg.Input(0), reads: rules.State[leafRows](b.Context)}
	r.work = r.reads.of(r.input)
	for _, cond := range join.Conds {
		if eq, ok := keyEquality(cond, agg.Op, side, other); ok {
			r.matches = append(r.matches, match{cond.Op(), eq.Right.Col(), other.Props.Facts().Equal(eq.Left.Col())})
		}
	}
	r.consider(other)
	if b.Unless(r.source != nil, "the other side has no small, repeatable part that supplies a key") {
		return nil, false
	}
	return replace(b, side, b.AddSettled(agg.Op, r.semiJoin(b))), true
}

// aggregateOf returns the aggregate below g's filters and projections.
func aggregateOf(g *group.Group) (rules.Match[logical.Aggregate], bool) {
	for isRowwise(g) {
		g = g.Exprs[0].Inputs[0]
	}
	return rules.First[logical.Aggregate](g)
}

func isRowwise(g *group.Group) bool {
	switch g.Exprs[0].Op.(type) {
	case logical.Filter, logical.Project:
		return true
	}
	return false
}

// replace returns g's filters and projections over another aggregate.
func replace(b *rules.Builder, g, agg *group.Group) *group.Group {
	if !isRowwise(g) {
		return agg
	}
	return b.Add(g.Exprs[0].Op, replace(b, g.Exprs[0].Inputs[0], agg))
}

// consider weighs g, and the parts of its joins, as the source of the keys.
func (r *restriction) consider(g *group.Group) {
	if !slices.ContainsFunc(r.matches, func(m match) bool { return m.equal.Intersects(g.Props.Cols) }) {
		return
	}
	// A CTE's readers have been weighed without the copy.
	if r.reads.of(g) < r.work && g.Props.Producers.Empty() {
		r.weigh(g)
	}
	join, isJoin := rules.First[logical.Join](g)
	// A NULL that an outer join makes is in no part below it.
	pads := isJoin && (join.Op.Kind == logical.LeftJoin || join.Op.Kind == logical.FullJoin)
	notEquality := func(m match) bool { return m.op != scalar.OpEq }
	if (isJoin || isRowwise(g)) && (!pads || !slices.ContainsFunc(r.matches, notEquality)) {
		for _, input := range g.Exprs[0].Inputs {
			r.consider(input)
		}
	}
}

// weigh makes g the source if that is less work.
func (r *restriction) weigh(g *group.Group) {
	var keys, cols scalar.ColSet
	for _, m := range r.matches {
		if col := m.equal.Intersect(g.Props.Cols).First(); col != 0 {
			keys, cols = keys.With(m.key), cols.With(col)
		}
	}
	kept := min(g.Estimate().Distinct(cols)/max(r.input.Estimate().Distinct(keys), 1), 1)
	if total := r.reads.of(g) + kept*r.reads.of(r.input); total < r.work && (g.Props.Repeatable() || isTopN(g)) {
		r.source, r.work = g, total
	}
}

// isTopN reports whether g is a top-N whose only freedom is which of its ties to keep. A copy that keeps them all has
// every row that g may have.
func isTopN(g *group.Group) bool {
	limit, ok := rules.First[logical.Limit](g)
	return ok && limit.Op.Phase == logical.Whole && len(limit.Op.Order) > 0 && limit.Op.Need().IsSet() &&
		!g.Props.Traits.Has(scalar.Volatile) && limit.Input(0).Props.Repeatable()
}

// leafRows has, by the ID of a group, the number of rows that it reads from its leaves, or zero until that is known.
type leafRows []float64

func (known *leafRows) of(g *group.Group) (rows float64) {
	inputs := g.Exprs[0].Inputs
	if len(inputs) == 0 {
		return g.Rows()
	}
	if g.ID >= len(*known) {
		*known = append(*known, make([]float64, 2*g.ID)...)
	}
	if rows := (*known)[g.ID]; rows > 0 {
		return rows
	}
	for _, input := range inputs {
		rows += known.of(input)
	}
	(*known)[g.ID] = rows
	return rows
}

// semiJoin returns the aggregate's input, restricted by a copy of the source.
func (r *restriction) semiJoin(b *rules.Builder) *group.Group {
	copier := logical.NewCopier(b.Columns, r.source.Props.Outer)
	tree := r.source.Tree()
	if limit, ok := tree.Op.(logical.Limit); ok && !r.source.Props.Repeatable() {
		tree = logical.New(logical.Limit{Count: limit.Need(), Order: limit.Order, Ties: true}, tree.Inputs...)
	}
	copied := b.AddTree(copier.Node(tree))
	semi := logical.Join{Kind: logical.SemiJoin}
	for _, m := range r.matches {
		if col := m.equal.Intersect(r.source.Props.Cols).First(); col != 0 {
			semi.Conds = append(semi.Conds, scalar.Compare(m.op, b.Columns.Ref(m.key), b.Columns.Ref(copier.Col(col))))
		}
	}
	if semi.MatchesOnce(copied.Props) {
		semi.Kind = logical.InnerJoin // which can start from the copy
	}
	return b.Add(semi, r.input, copied)
}
