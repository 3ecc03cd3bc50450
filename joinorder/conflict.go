package joinorder

// Conflict detection, after CD-C (Moerkotte, Fender and Eich, 2013).
//
// An operator b may move below a join d only where the two associate or commute. Where they do not, CD-C gives b a
// conflict rule: "if your input touches this side of d, it must also hold what d needs", so that d has run. Here each
// rule is folded into the relations that b needs as soon as they touch that side, from the top of the tree down.
//
//	(A ⟕ B) ⋈ C on B.x IS NOT DISTINCT FROM C.x
//
// The predicate reads B and C. Joining those first would lose the rows of A that B is padded for, so it needs A too.
//
//	A ⟕ (B ⋈ C) on A.x = B.x
//
// The left join reads A and B. In (A ⟕ B) ⋈ C the inner join would drop the padded rows, so it needs C too.
//
//	(A ⟕ B) ⟕ C on B.x = C.x
//
// The predicate fails when B is padded, so C is padded whenever B is: A ⟕ (B ⟕ C) is the same, and it needs only B
// and C. With coalesce(B.x, 0) = C.x it would need A.
//
// The search applies every operator at the first join that holds all it needs, and refuses a join where that cannot
// be done. So a set of relations stands for one result, whatever tree computes it.

// An operand is one input of the operator whose needs are being found. A filter counts as an inner join.
type operand struct {
	kind Kind
	// optional is set for an input that the operator pads or hides.
	optional bool
	rejects  Set
}

// eligibility returns the relations that a join needs from its input n. A predicate that does not read the input
// says nothing of where the join may go, so it needs all of it.
func (g *Graph) eligibility(n Node, reads Set, b operand) Set {
	needs := reads.Intersect(g.Relations(n))
	if needs.Empty() {
		return g.Relations(n)
	}
	return g.widen(n, needs, b)
}

// widen adds to needs what is needed by each operator at or below n that must run before b.
func (g *Graph) widen(n Node, needs Set, b operand) Set {
	d := &g.nodes[n]
	if d.left < 0 || !needs.Intersects(d.relations) || !b.optional && !needs.Intersects(d.padded) {
		return needs
	}
	left, right := &g.nodes[d.left], &g.nodes[d.right]
	if b.optional {
		// Whatever drops rows within an optional input stays within it.
		needs = needs.Union(d.filtered)
		if d.kind == Inner {
			needs = needs.Union(left.anchor).Union(right.anchor)
		}
	}
	if needs.Intersects(left.relations) && !b.mayPrecede(d, left.relations, d.kind == Full) ||
		needs.Intersects(right.relations) && !b.mayPrecede(d, right.relations, d.kind != Inner) {
		needs = needs.Union(d.needs)
	}
	return g.widen(d.right, g.widen(d.left, needs, b), b)
}

// mayPrecede reports whether b may run on one side of d before d does; optional says that d pads or hides that side.
// It is the paper's tables of associativity and of left and right asscom, read by side.
func (b operand) mayPrecede(d *node, side Set, optional bool) bool {
	switch {
	case !b.optional && !optional:
		// (A ⟕ B) ⋉ C = (A ⋉ C) ⟕ B
		return true
	case !b.optional:
		// (A ⟕ B) ⟕ C = A ⟕ (B ⟕ C), and the same with A ⟗ B
		return b.kind == Left && b.rejects.Intersects(side)
	case !optional:
		// A ⟕ (B ⟕ C) = (A ⟕ B) ⟕ C, and the same with A ⟗ B
		return (b.kind == Left || b.kind == Full) && d.kind == Left && d.rejects.Intersects(side)
	default:
		// (A ⟗ B) ⟗ C = A ⟗ (B ⟗ C)
		return b.kind == Full && d.kind == Full && b.rejects.Intersects(side) && d.rejects.Intersects(side)
	}
}
