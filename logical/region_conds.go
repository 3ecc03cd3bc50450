package logical

import (
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/scalar"
)

// Cond is a condition of a Region that belongs to no class.
type Cond struct {
	Expr *scalar.Expr
	// Needs are the inputs that must have been joined before it applies.
	Needs joinorder.Set
	// Step is the position of the step that it was written in.
	Step int
}

// class is what a Region knows of one of its Classes.
type class struct {
	inputs joinorder.Set
	// hub is the column that the equalities of a large class share.
	hub scalar.ColID
}

type equality struct {
	cond *scalar.Expr
	// inputs have its two columns, in order.
	inputs [2]int
	class  int
}

// Relate sorts the conditions of the inner joins and filters into Classes and Conds. A class has no column that is
// padded with NULLs where it is equated, so any two of its inputs can be joined first.
func (r *Region[T]) Relate() {
	r.Conds, r.equalities, r.classes = r.Conds[:0], r.equalities[:0], r.classes[:0]
	pairs := make([][2]scalar.ColID, 0, 32)
	var padded joinorder.Set
	for i := range r.Steps {
		step := &r.Steps[i]
		if step.isEdge() {
			padded = padded.Union(step.Right)
			if step.Op.Kind == FullJoin {
				padded = padded.Union(step.Left)
			}
			continue
		}
		for _, cond := range step.Op.Conds {
			if a, b, ok := cond.EquatedCols(); ok && !step.Right.Empty() {
				left, right := r.Owner(a), r.Owner(b)
				if left >= 0 && right >= 0 && left != right && !padded.Has(left) && !padded.Has(right) {
					pairs = append(pairs, [2]scalar.ColID{a, b})
					r.equalities = append(r.equalities, equality{cond: cond, inputs: [2]int{left, right}})
					continue
				}
			}
			r.Conds = append(r.Conds, Cond{cond, r.Owners(cond.Cols()), i})
		}
	}
	r.Classes = ClassesOf(pairs)
	r.classes = append(r.classes, make([]class, r.Classes.Len())...)
	for i := range r.equalities {
		e := &r.equalities[i]
		e.class = r.Classes.Of(pairs[i][0])
		r.classes[e.class].inputs = r.classes[e.class].inputs.With(e.inputs[0]).With(e.inputs[1])
	}
	slices.SortStableFunc(r.equalities, func(a, b equality) int { return a.class - b.class })
}

// Equated returns the inputs that have a column of a class.
func (r *Region[T]) Equated(class int) joinorder.Set { return r.classes[class].inputs }

// Linked reports whether a condition joins an input to some others, and needs no more than those.
func (r *Region[T]) Linked(others joinorder.Set, input int) bool {
	joined := others.With(input)
	links := func(inputs joinorder.Set) bool { return inputs.Has(input) && inputs.Intersects(others) }
	if r.Edge(input) != nil {
		return r.Needs(input).SubsetOf(others)
	}
	return slices.ContainsFunc(r.classes, func(c class) bool { return links(c.inputs) }) ||
		slices.ContainsFunc(r.Conds, func(c Cond) bool { return links(c.Needs) && c.Needs.SubsetOf(joined) })
}

// Between returns the conditions that first apply where two sets of inputs meet. With none on the left, they are the
// conditions on one input alone.
func (r *Region[T]) Between(columns *Columns, left, right joinorder.Set) (conds []*scalar.Expr) {
	for i := range r.classes {
		if inputs := r.classes[i].inputs; inputs.Intersects(left) && inputs.Intersects(right) {
			conds = r.appendEqualities(conds, columns, i, left, right)
		}
	}
	both := left.Union(right)
	for i := range r.Conds {
		needs := r.Conds[i].Needs
		if needs.SubsetOf(both) && (left.Empty() || !needs.SubsetOf(left) && !needs.SubsetOf(right)) {
			conds = append(conds, r.Conds[i].Expr)
		}
	}
	return conds
}

// appendEqualities appends what makes the columns of a class equal across two sides that both have some. One equality
// is enough, except that an input's own columns are not yet equal until it meets a second input of the class.
func (r *Region[T]) appendEqualities(conds []*scalar.Expr, columns *Columns, class int, left, right joinorder.Set,
) []*scalar.Expr {
	equate := func(a, b scalar.ColID) *scalar.Expr { return scalar.Eq(columns.Ref(a), columns.Ref(b)) }
	cond, l, rt := r.equalityAcross(class, left, right)
	if cond == nil {
		cond = equate(l, rt)
	}
	conds = append(conds, cond)
	members, inputs := r.Classes.Members(class), r.classes[class].inputs
	if len(members) == inputs.Len() {
		return conds
	}
	for _, col := range members {
		switch owner := r.Owner(col); {
		case col == l || col == rt:
		case left.Has(owner) && left.Intersect(inputs).Len() == 1:
			conds = append(conds, equate(col, rt))
		case right.Has(owner) && right.Intersect(inputs).Len() == 1:
			conds = append(conds, equate(l, col))
		}
	}
	return conds
}

// maxWrittenClass is the largest class whose written equalities are kept where they fit. In a larger one, the
// equalities share a column: with a different one at each join, the search would ask every input for every order.
const maxWrittenClass = 8

// equalityAcross returns a column of a class on each of two sides, and their equality if it was written.
func (r *Region[T]) equalityAcross(class int, left, right joinorder.Set) (written *scalar.Expr, a, b scalar.ColID) {
	c := &r.classes[class]
	if c.inputs.Len() > maxWrittenClass {
		switch hub := r.Owner(c.hub); {
		case hub >= 0 && right.Has(hub):
			return nil, r.memberIn(class, left), c.hub
		case hub < 0 || !left.Has(hub):
			c.hub = r.memberIn(class, left)
		}
		return nil, c.hub, r.memberIn(class, right)
	}
	first, _ := slices.BinarySearchFunc(r.equalities, class, func(e equality, class int) int { return e.class - class })
	for i := first; i < len(r.equalities) && r.equalities[i].class == class; i++ {
		e := &r.equalities[i]
		for side, input := range e.inputs {
			if left.Has(input) && right.Has(e.inputs[1-side]) {
				return e.cond, e.cond.Arg(side).Col(), e.cond.Arg(1 - side).Col()
			}
		}
	}
	return nil, r.memberIn(class, left), r.memberIn(class, right)
}

func (r *Region[T]) memberIn(class int, inputs joinorder.Set) scalar.ColID {
	members := r.Classes.Members(class)
	return members[slices.IndexFunc(members, func(col scalar.ColID) bool { return inputs.Has(r.Owner(col)) })]
}
