package joinorder

import (
	"math/rand/v2"
	"slices"
)

const (
	// linearWork is about how many splits each kind of extra order may try on one piece. Large pieces get none.
	linearWork    = 10_000
	maxRankOrders = 3
	// maxTwoOrders is the most inputs whose given order is tried even though that of IKKBZ gave a tree.
	maxTwoOrders = 64
)

// A repairer improves a tree by linearized DP, a piece of at most size inputs at a time, from the leaves up.
type repairer struct {
	s     *Search
	links []link
	size  int
}

// pieces returns the inputs of the unfinished piece at the top of p, in p's own order. It optimizes the pieces
// below, each of which is then one input.
func (r *repairer) pieces(p *Plan) []*Plan {
	if p.IsRelation() {
		return []*Plan{p}
	}
	first, second := p.Best.Left, p.Best.Right
	if first.Relations.Len() < second.Relations.Len() {
		first, second = second, first
	}
	a, b := r.pieces(first), r.pieces(second)
	if len(a)+len(b) > r.size {
		r.optimize(a)
		a = append(a[:0], first)
	}
	if len(a)+len(b) > r.size {
		r.optimize(b)
		b = append(b[:0], second)
	}
	return append(a, b...)
}

// optimize looks for a cheaper tree over the inputs. Their given order is that of a valid tree; the orders of IKKBZ
// are usually better, but know nothing of conflicts.
func (r *repairer) optimize(inputs []*Plan) {
	n := len(inputs)
	if n < 3 || r.s.Stopped() {
		return
	}
	spans := make([]*Plan, n*n)
	thorough, rounds := r.s.Len() <= maxThorough, 0
	if thorough {
		rounds = 6 * linearWork / (n * n * n)
	}
	var best *Plan
	for _, order := range rankOrders(r.s, inputs, r.links, 1+min(rounds, maxRankOrders)) {
		best = linearized(r.s, order, spans)
	}
	if best == nil || n <= maxTwoOrders {
		best = linearized(r.s, inputs, spans)
	}
	if thorough && n <= maxPipelines {
		pipelines(r.s, inputs)
	}
	if best == nil {
		return // the given tree has a cross product that no edge stands for, as one that is kept together may
	}
	// Swapping the inputs of some joins gives another order that holds the best tree, and with it other trees.
	swaps := rand.New(rand.NewPCG(1, 1))
	order := make([]*Plan, 0, n)
	for range min(rounds, n) {
		if r.s.Stopped() {
			return
		}
		linearized(r.s, shuffle(order, best, inputs, swaps), spans)
	}
}

// shuffle appends the inputs below p, taking the two sides of each join in a random order.
func shuffle(order []*Plan, p *Plan, inputs []*Plan, swaps *rand.Rand) []*Plan {
	if slices.Contains(inputs, p) {
		return append(order, p)
	}
	first, second := p.Best.Left, p.Best.Right
	if swaps.IntN(2) == 0 {
		first, second = second, first
	}
	return shuffle(shuffle(order, first, inputs, swaps), second, inputs, swaps)
}

// linearized offers every join of two adjacent runs of the order, which finds the best bushy tree with its inputs
// in that order, if there is one. spans[last*n+first] is the plan of a run, or nil if it has none.
func linearized(s *Search, order, spans []*Plan) *Plan {
	n := len(order)
	ends := make([]int, 0, n) // where the runs from first that have a plan end
	for first := n - 1; first >= 0 && !s.Stopped(); first-- {
		spans[first*n+first], ends = order[first], append(ends[:0], first)
		for last := first + 1; last < n; last++ {
			var out, found *Plan
			for _, end := range ends {
				left, right := spans[end*n+first], spans[last*n+end+1]
				if right == nil || !s.connected(left, right) {
					continue
				}
				if out == nil {
					out = s.union(left, right)
				}
				if j, ok := s.sizedJoin(out, left, right); ok {
					s.Offer(j)
					found = out
				}
			}
			if spans[last*n+first] = found; found != nil {
				ends = append(ends, last)
			}
		}
	}
	return spans[(n-1)*n]
}
