package joinorder

import (
	"cmp"
	"slices"
)

// maxRoots is how many inputs are tried as the first of an order: those in the smallest joins.
const maxRoots = 20

// A ranker finds the left-deep order of a tree-shaped graph that is cheapest under C_out, by IKKBZ (Ibaraki and
// Kameda, 1984; Krishnamurthy, Boral and Zaniolo, 1986).
type ranker struct {
	inputs   []*Plan
	branches [][]branch // by input: its edges in the spanning tree
	runs     []run      // by the input that starts the run
	follower []int32    // by input: the next one in its run
}

type branch struct {
	to          int32
	selectivity float64
}

// A run is a sequence of inputs that stay together. For each row that enters it, growth rows leave, and its joins
// give cost rows in all.
type run struct {
	growth, cost float64
	last         int32 // its last input
	next         int32 // the run after it in its chain, or none
}

const none = -1

// rank orders runs: of two that may be swapped, the lower goes first.
func (r *run) rank() float64 { return (r.growth - 1) / r.cost }

// rankOrders returns at most limit orders of the inputs, each from another root, the cheapest first.
func rankOrders(s *Search, inputs []*Plan, links []link, limit int) [][]*Plan {
	n := len(inputs)
	k := ranker{inputs, make([][]branch, n), make([]run, n), make([]int32, n)}
	roots := k.span(weigh(s, inputs, links))
	costs := make([]float64, n)
	for _, root := range roots {
		k.chainFrom(root)
		costs[root] = inputs[root].Rows * k.runs[root].cost
	}
	slices.SortStableFunc(roots, func(a, b int32) int { return cmp.Compare(costs[a], costs[b]) })
	orders := make([][]*Plan, min(limit, len(roots)))
	for i := range orders {
		k.chainFrom(roots[i])
		orders[i] = make([]*Plan, 0, n)
		for at := roots[i]; at != none; at = k.follower[at] {
			orders[i] = append(orders[i], inputs[at])
		}
	}
	return orders
}

type weightedLink struct {
	link
	selectivity float64
}

// weigh returns the links between the inputs, numbered by position, with their selectivities.
func weigh(s *Search, inputs []*Plan, links []link) []weightedLink {
	position := make([]int32, s.Len()) // one more than that of the relation's input
	for i, p := range inputs {
		for r := range p.Relations.All() {
			position[r] = int32(i + 1)
		}
	}
	weighted := make([]weightedLink, 0, len(inputs))
	for _, l := range links {
		a, b := position[l.a]-1, position[l.b]-1
		if a == none || b == none || a == b || s.Stopped() {
			continue
		}
		// A link that needs more than its two ends is taken for a join on a key.
		w := weightedLink{link{a, b}, 1 / max(inputs[a].Rows, inputs[b].Rows, 1)}
		if j, ok := s.Pair(inputs[a], inputs[b]); ok {
			w.selectivity = selectivity(j)
		}
		weighted = append(weighted, w)
	}
	return weighted
}

// span keeps the most selective links that form a tree, and returns the roots worth trying: none if the links do
// not connect the inputs.
func (k *ranker) span(links []weightedLink) (roots []int32) {
	slices.SortStableFunc(links, func(a, b weightedLink) int { return cmp.Compare(a.selectivity, b.selectivity) })
	components := newForest(len(k.inputs))
	tree := links[:0]
	for _, l := range links {
		if a, b := components.find(l.a), components.find(l.b); a != b {
			components[b] = a
			tree = append(tree, l)
			k.branches[l.a] = append(k.branches[l.a], branch{l.b, l.selectivity})
			k.branches[l.b] = append(k.branches[l.b], branch{l.a, l.selectivity})
		}
	}
	if len(tree) < len(k.inputs)-1 {
		return nil
	}
	rows := func(l weightedLink) float64 { return k.inputs[l.a].Rows * l.selectivity * k.inputs[l.b].Rows }
	slices.SortStableFunc(tree, func(a, b weightedLink) int { return cmp.Compare(rows(a), rows(b)) })
	for _, l := range tree {
		for _, end := range [...]int32{l.a, l.b} {
			if len(roots) < maxRoots && !slices.Contains(roots, end) {
				roots = append(roots, end)
			}
		}
	}
	return roots
}

// chainFrom makes one run of all inputs, starting at root.
func (k *ranker) chainFrom(root int32) {
	k.follower[root] = none
	k.runs[root] = run{growth: 1, last: root, next: k.chainBelow(root, none)}
	for k.runs[root].next != none {
		k.absorbNext(root)
	}
}

// chainBelow returns the inputs below at as one chain of runs in ascending rank.
func (k *ranker) chainBelow(at, parent int32) int32 {
	chain := int32(none)
	for _, b := range k.branches[at] {
		if b.to == parent {
			continue
		}
		growth := b.selectivity * k.inputs[b.to].Rows
		k.follower[b.to] = none
		k.runs[b.to] = run{growth, growth, b.to, k.chainBelow(b.to, at)}
		// A run that would go before its parent, and cannot, goes right after it.
		for head := &k.runs[b.to]; head.next != none && k.runs[head.next].rank() < head.rank(); {
			k.absorbNext(b.to)
		}
		chain = k.mergeChains(chain, b.to)
	}
	return chain
}

func (k *ranker) absorbNext(at int32) {
	head := &k.runs[at]
	tail := k.runs[head.next]
	k.follower[head.last] = head.next
	*head = run{head.growth * tail.growth, head.cost + head.growth*tail.cost, tail.last, tail.next}
}

func (k *ranker) mergeChains(a, b int32) (merged int32) {
	end := &merged
	for a != none && b != none {
		if k.runs[b].rank() < k.runs[a].rank() {
			a, b = b, a
		}
		*end = a
		end = &k.runs[a].next
		a = *end
	}
	*end = max(a, b) // the one that is not none
	return merged
}
