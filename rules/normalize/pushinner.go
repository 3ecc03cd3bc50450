package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// joinTree is a tree of inner joins and filters, whose conditions may stand anywhere that has their columns.
//
// Its places are numbered from left to right: leaf i is place 2i, and the join between leaves i and i+1 is place 2i+1.
// The lowest join over several leaves is then the shallowest place between the first and the last of them.
type joinTree struct {
	leaves []*logical.Node
	// depths[i] is the depth of the join at place 2i+1.
	depths []int32
	conds  []*scalar.Expr
	// ends[p] is where the conditions of place p end, once conds is sorted by place.
	ends     []int32
	rejected scalar.ColSet
	// next is the next place to rebuild.
	next int
}

func (z *normalizer) pushInnerJoins(n *logical.Node, conds []*scalar.Expr, rejected scalar.ColSet) *logical.Node {
	t := joinTree{leaves: make([]*logical.Node, 0, 16), depths: make([]int32, 0, 16), conds: make([]*scalar.Expr, 0, len(conds)+8)}
	t.gather(n, 0)
	t.conds = append(t.conds, z.moving(conds)...)
	for i, leaf := range t.leaves {
		for col := range leaf.Props().Cols.All() {
			z.col(col).leaf = int32(i)
		}
	}
	for _, cond := range t.conds {
		if cond.Op() != scalar.OpOr {
			continue
		}
		first, last := z.span(cond)
		for i := first; first < last && i <= last; i++ {
			t.conds = z.appendImplied(t.conds, cond, t.leaves[i].Props().Cols)
		}
	}
	t.conds = append(t.conds, z.inferred(t.conds, t.leaves...)...)
	t.rejected = z.rejecting(rejected, t.conds)
	z.sortByPlace(&t)
	return z.rebuildTree(&t, n)
}

// inTree reports whether n is an inner join, or a filter whose conditions may all move.
func inTree(n *logical.Node) bool {
	switch op := n.Op.(type) {
	case logical.Join:
		return op.Kind == logical.InnerJoin
	case logical.Filter:
		return !slices.ContainsFunc(op.Conds, isVolatile)
	}
	return false
}

func (t *joinTree) gather(n *logical.Node, depth int32) {
	if !inTree(n) {
		t.leaves = append(t.leaves, n)
		return
	}
	t.gather(n.Inputs[0], depth+1)
	switch op := n.Op.(type) {
	case logical.Filter:
		t.conds = append(t.conds, op.Conds...)
	case logical.Join:
		t.depths = append(t.depths, depth)
		t.gather(n.Inputs[1], depth+1)
		_, move := partition(op.Conds, isVolatile)
		t.conds = append(t.conds, move...)
	}
}

// span returns the first and last leaf that cond reads: the first of all if it reads none.
func (z *normalizer) span(cond *scalar.Expr) (first, last int32) {
	first = -1
	for col := range cond.Cols().Minus(z.outer).All() {
		leaf := z.col(col).leaf
		if last = max(last, leaf); first < 0 || leaf < first {
			first = leaf
		}
	}
	return max(first, 0), last
}

// copyGates repeats a condition that reads no leaf before each later one that it may guard, as in $1 <> 0 AND x > 6 / $1:
// alone it would go to the first leaf. It returns, for each condition, the one whose place it takes.
func (z *normalizer) copyGates(t *joinTree) (anchors []*scalar.Expr) {
	isGate := func(cond *scalar.Expr) bool { return cond.Cols().SubsetOf(z.outer) }
	if len(t.leaves) == 1 || !slices.ContainsFunc(t.conds, (*scalar.Expr).IsRisky) || !slices.ContainsFunc(t.conds, isGate) {
		return t.conds
	}
	var conds, gates []*scalar.Expr
	for _, cond := range t.conds {
		if _, last := z.span(cond); last > 0 && cond.IsRisky() {
			conds = append(conds, gates...)
		} else if isGate(cond) && !slices.ContainsFunc(gates, cond.Equal) {
			gates = append(gates, cond)
		}
		conds = append(conds, cond)
		for len(anchors) < len(conds) {
			anchors = append(anchors, cond)
		}
	}
	t.conds = conds
	return anchors
}

// sortByPlace is a counting sort, which keeps the order of the conditions in one place.
func (z *normalizer) sortByPlace(t *joinTree) {
	anchors := z.copyGates(t)
	room := make([]int32, len(t.conds)+2*len(t.leaves))
	places, starts := room[:len(t.conds)], room[len(t.conds):]
	for i, cond := range anchors {
		first, last := z.span(cond)
		if places[i] = 2 * first; first < last {
			between := t.depths[first:last]
			places[i] += 2*int32(slices.Index(between, slices.Min(between))) + 1
		}
		starts[places[i]+1]++
	}
	for place := 1; place < len(starts); place++ {
		starts[place] += starts[place-1]
	}
	sorted := make([]*scalar.Expr, len(t.conds))
	for i, cond := range t.conds {
		sorted[starts[places[i]]] = cond
		starts[places[i]]++
	}
	t.conds, t.ends = sorted, starts
}

// take returns the conditions of the next place.
func (t *joinTree) take() []*scalar.Expr {
	start, end := int32(0), t.ends[t.next]
	if t.next > 0 {
		start = t.ends[t.next-1]
	}
	t.next++
	return t.conds[start:end:end]
}

func (z *normalizer) rebuildTree(t *joinTree, n *logical.Node) *logical.Node {
	if !inTree(n) {
		return z.push(n, t.take(), t.rejected)
	}
	left := z.rebuildTree(t, n.Inputs[0])
	op, isJoin := n.Op.(logical.Join)
	if !isJoin {
		return left
	}
	stay, _ := partition(op.Conds, isVolatile)
	conds := concat(z.combine(t.take()), stay)
	return z.rejoin(n, op, conds, left, z.rebuildTree(t, n.Inputs[1]))
}

// rejoin returns the join n, whose operator is op, with other conditions and inputs.
func (z *normalizer) rejoin(n *logical.Node, op logical.Join, conds []*scalar.Expr, left, right *logical.Node) *logical.Node {
	if slices.Equal(conds, op.Conds) {
		return withInputs(n, left, right)
	}
	z.moving(op.Conds)
	z.untidy = z.untidy || slices.ContainsFunc(conds, neverTrue)
	op.Conds = conds
	return logical.New(op, left, right)
}
