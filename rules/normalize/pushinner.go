package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// joinTree is a tree of inner joins and filters, whose conditions may stand anywhere that has their columns.
//
// Its places are numbered from left to right: input i is place 2i, and the join between inputs i and i+1 is place 2i+1.
type joinTree struct {
	logical.Region[*logical.Node]
	conds []*scalar.Expr
	// ends[p] is where the conditions of place p end, once conds is sorted by place.
	ends     []int32
	rejected scalar.ColSet
	// next is the next place to rebuild.
	next int
}

func (z *normalizer) pushInnerJoins(n *logical.Node, conds []*scalar.Expr, rejected scalar.ColSet) *logical.Node {
	t := joinTree{conds: make([]*scalar.Expr, 0, len(conds)+8)}
	t.Flatten(n.Op, n.Inputs, openInner)
	for _, step := range t.Steps {
		_, movable := partition(step.Op.Conds, isVolatile)
		t.conds = append(t.conds, movable...)
	}
	t.conds = append(t.conds, z.moving(conds)...)
	for _, cond := range t.conds {
		if cond.Op() != scalar.OpOr {
			continue
		}
		first, last := t.span(cond)
		for i := first; first < last && i <= last; i++ {
			t.conds = z.appendImplied(t.conds, cond, t.Inputs[i].Props().Cols)
		}
	}
	t.conds = append(t.conds, z.inferred(t.conds, t.Inputs...)...)
	t.rejected = z.rejecting(rejected, t.conds)
	t.sortByPlace(z.copyGates(&t))
	return z.rebuildTree(&t, n)
}

func isInnerJoin(n *logical.Node) bool {
	join, ok := n.Op.(logical.Join)
	return ok && join.Kind == logical.InnerJoin
}

// inTree reports whether n is an inner join, or a filter whose conditions may all move.
func inTree(n *logical.Node) bool {
	if op, ok := n.Op.(logical.Filter); ok {
		return !slices.ContainsFunc(op.Conds, isVolatile)
	}
	return isInnerJoin(n)
}

func openInner(n *logical.Node, _ bool) (logical.Operator, []*logical.Node, *logical.Props) {
	if inTree(n) {
		return n.Op, n.Inputs, nil
	}
	return nil, nil, n.Props()
}

// span returns the first and last input that cond reads: the first of all if it reads none.
func (t *joinTree) span(cond *scalar.Expr) (first, last int) {
	first = -1
	for col := range cond.Cols().All() {
		input := t.Owner(col)
		last = max(last, input)
		if input >= 0 && (first < 0 || input < first) {
			first = input
		}
	}
	return max(first, 0), last
}

// sortByPlace gives each condition the place of its anchor. It is a counting sort, which keeps their order there.
func (t *joinTree) sortByPlace(anchors []*scalar.Expr) {
	room := make([]int32, len(t.conds)+3*len(t.Inputs))
	places := room[:len(t.conds)]
	heights := room[len(t.conds):][:len(t.Inputs)]
	starts := room[len(t.conds)+len(t.Inputs):]
	// Of the joins between two inputs, the last to be evaluated is the lowest that has both.
	for i := range t.Steps {
		if right := t.Steps[i].Right; !right.Empty() {
			heights[right.First()-1] = int32(i)
		}
	}
	for i, cond := range anchors {
		first, last := t.span(cond)
		places[i] = int32(2 * first)
		if between := heights[first:last]; first < last {
			places[i] += int32(2*slices.Index(between, slices.Max(between)) + 1)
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
func (z *normalizer) rejoin(
	n *logical.Node, op logical.Join, conds []*scalar.Expr, left, right *logical.Node,
) *logical.Node {
	if slices.Equal(conds, op.Conds) {
		return withInputs(n, left, right)
	}
	z.moving(op.Conds)
	z.needsSimplify = z.needsSimplify || slices.ContainsFunc(conds, neverTrue)
	op.Conds = conds
	return logical.New(op, left, right)
}
