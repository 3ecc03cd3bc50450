package joinorder

import "strconv"

// Plan is a set of relations with the cheapest known way to join them.
type Plan struct {
	Relations Set
	Rows      float64
	// Cost includes that of the inputs.
	Cost float64
	// Best is the join at the top. Its inputs are nil for a single relation.
	Best Join
	// ID numbers the plans of a search densely, so that a Model can keep facts about them in a slice.
	// A single relation's ID is its number.
	ID int

	neighbors Set
	// ordered counts the joins within the set that are not inner, and orderedSum adds up their nodes. Subtracting those
	// of two inputs tells which one, if any, joins them.
	ordered, orderedSum int32
	joinable, sized     bool
}

// Join is one valid way to compute the relations of Out. The inputs of an inner or a full join come in either order.
type Join struct {
	Kind Kind
	// Node is the written join, unless Kind is Inner.
	Node             Node
	Left, Right, Out *Plan
}

// Completes reports whether j is the first join to hold all of needs.
func (j Join) Completes(needs Set) bool {
	return needs.SubsetOf(j.Out.Relations) && needs.Intersects(j.Left.Relations) && needs.Intersects(j.Right.Relations)
}

// IsRelation reports whether the plan is a single relation, the one numbered ID.
func (p *Plan) IsRelation() bool { return p.Best.Left == nil }

// String returns the tree, as in ((0 ⋈ 2) ⟕ 1).
func (p *Plan) String() string {
	if p.IsRelation() {
		return strconv.Itoa(p.ID)
	}
	symbols := [...]string{Inner: " ⋈ ", Left: " ⟕ ", Full: " ⟗ ", Semi: " ⋉ ", Anti: " ▷ "}
	return "(" + p.Best.Left.String() + symbols[p.Best.Kind] + p.Best.Right.String() + ")"
}

// Model says how large joins are and what they cost.
type Model interface {
	// Relation returns the size of relation r and the cost of reading it.
	Relation(r int) (rows, cost float64)
	// Rows returns the size of j.Out.Relations. It is asked once for each set, with the first join found to give it.
	Rows(j Join) float64
	// Cost returns the cost of j and its inputs, taking those of an inner or a full join in the better order.
	// It is never less than that of an input which is a join.
	// Any answer will do once it is known to be no less than j.Out.Cost, the best so far.
	Cost(j Join) float64
}

// Cout is the Model that charges each join the rows that it gives. The function returns the size of a set.
type Cout func(relations Set) float64

// Relation implements Model. Reading a relation is free.
func (c Cout) Relation(r int) (rows, cost float64) { return c(Set{}.With(r)), 0 }

// Rows implements Model.
func (c Cout) Rows(j Join) float64 { return c(j.Out.Relations) }

// Cost implements Model.
func (Cout) Cost(j Join) float64 { return j.Left.Cost + j.Right.Cost + j.Out.Rows }
