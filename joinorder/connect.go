package joinorder

import "slices"

// maxCrossClique is the most components that may be crossed in any order. More are crossed with their written
// neighbours only: a clique of them would spend the whole budget on cross products.
const maxCrossClique = 5

func (g *Graph) addEdge(left, right Set) {
	if left.Len() > 1 || right.Len() > 1 {
		g.hyper = append(g.hyper, hyperedge{left, right})
		g.pending = append(g.pending, hyperedge{left, right})
		return
	}
	a, b := left.First(), right.First()
	if !g.neighbors[a].Has(b) {
		g.neighbors[a], g.neighbors[b] = g.neighbors[a].Union(right), g.neighbors[b].Union(left)
		g.links = append(g.links, link{int32(a), int32(b)})
		g.merge(a, b)
	}
}

func (g *Graph) addClass(members Set) {
	g.classes = append(g.classes, members)
	first := members.First()
	for r := range members.All() {
		g.neighbors[r] = g.neighbors[r].Union(members)
		g.merge(first, r)
	}
}

// connectScope adds the cross products without which the relations below n could not all be joined. No predicate
// from above can connect them: n is the root, or an input that its join pads or hides.
func (g *Graph) connectScope(n Node) {
	if g.nodes[n].left < 0 {
		return
	}
	scope := g.Relations(n)
	g.mergePending(scope)
	if g.together(scope) {
		return
	}
	anchors := g.componentAnchors(n, nil)
	for i, anchor := range anchors {
		from := 0
		if len(anchors) > maxCrossClique {
			from = max(i-1, 0)
		}
		for _, earlier := range anchors[from:i] {
			g.addEdge(earlier, anchor)
		}
	}
	g.mergePending(scope)
}

// componentAnchors appends one anchor for each component that an inner join below n could take as an input.
func (g *Graph) componentAnchors(n Node, anchors []Set) []Set {
	at := &g.nodes[n]
	switch {
	case at.left < 0 || at.kind == Full:
		component := g.find(at.anchor.First())
		if slices.ContainsFunc(anchors, func(a Set) bool { return g.find(a.First()) == component }) {
			return anchors
		}
		return append(anchors, at.anchor)
	case at.kind == Inner:
		return g.componentAnchors(at.right, g.componentAnchors(at.left, anchors))
	default:
		return g.componentAnchors(at.left, anchors)
	}
}

// mergePending merges the components that the scope's hyperedges join, until none is left that can.
func (g *Graph) mergePending(scope Set) {
	for before := -1; before != len(g.pending); {
		before = len(g.pending)
		g.pending = slices.DeleteFunc(g.pending, func(e hyperedge) bool {
			return e.left.SubsetOf(scope) && e.right.SubsetOf(scope) && g.mergeAlong(e)
		})
	}
}

// mergeAlong merges the ends of e if each is connected. An edge without a right end is a filter, which joins any two
// components that hold all it needs.
func (g *Graph) mergeAlong(e hyperedge) bool {
	if e.right.Empty() {
		first := g.find(e.left.First())
		for r := range e.left.All() {
			if g.find(r) != first {
				e.right = e.right.With(r)
			}
		}
		if e.right.Empty() || !g.together(e.right) {
			return e.right.Empty()
		}
		if e.left = e.left.Minus(e.right); !slices.Contains(g.hyper, e) {
			g.hyper = append(g.hyper, e)
		}
	}
	if !g.together(e.left) || !g.together(e.right) {
		return false
	}
	g.merge(e.left.First(), e.right.First())
	return true
}

// together reports whether the relations lie in one component.
func (g *Graph) together(relations Set) bool {
	first := g.find(relations.First())
	for r := range relations.All() {
		if g.find(r) != first {
			return false
		}
	}
	return true
}

func (g *Graph) find(r int) int32 { return g.component.find(int32(r)) }

func (g *Graph) merge(a, b int) { g.component[g.find(b)] = g.find(a) }

// A forest is a union-find structure: each element's parent, which is the element itself at a root.
type forest []int32

func newForest(n int) forest {
	f := make(forest, n)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) find(x int32) int32 {
	for f[x] != x {
		f[x] = f[f[x]]
		x = f[x]
	}
	return x
}
