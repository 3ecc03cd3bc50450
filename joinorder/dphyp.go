package joinorder

import (
	"math"
	"math/bits"
)

// A pairFinder lists the pairs of connected subgraphs that an edge joins, by DPhyp. Sets are plain words here.
type pairFinder struct {
	*Search
	budget    Adaptive
	neighbors [64]uint64
	edges     [][2]uint64 // the hyperedges, in both directions
	// misses counts the sets tried that are not connected yet, which only hyperedges lead to.
	misses int
	over   bool
}

// dphyp returns the optimal plan, or nil if that would pass the budget. It lists all joins before it prices any, so
// that giving up wastes no call to the model.
func dphyp(s *Search, budget Adaptive) *Plan {
	n := s.Len()
	if n > 64 {
		return nil
	}
	f := pairFinder{Search: s, budget: budget}
	for r, neighbors := range s.graph.neighbors {
		f.neighbors[r] = neighbors.low
		// Any of a relation's neighbours form a subgraph with it.
		if degree := bits.OnesCount64(neighbors.low &^ (1 << r)); uint64(1)<<degree > uint64(budget.Subgraphs) {
			return nil
		}
	}
	for _, e := range s.graph.hyper {
		f.edges = append(f.edges, [2]uint64{e.left.low, e.right.low}, [2]uint64{e.right.low, e.left.low})
	}
	for r := n - 1; r >= 0 && !f.over; r-- {
		self := uint64(1) << r
		f.findComplements(s.Relation(r))
		f.growSubgraph(self, f.neighbors[r], self|(self-1))
	}
	if f.over {
		s.joins = s.joins[:0]
		return nil
	}
	// A greedy tree takes a few joins to find, and spares most of those that cost more than all of it.
	const joinsPerRelation = 6
	if len(s.joins) > joinsPerRelation*n {
		if tree := greedy(s, candidateLinks(s)); tree != nil {
			if best := s.cheapestUnder(math.Nextafter(tree.Cost, math.Inf(1))); best != nil {
				return best
			}
		}
	}
	return s.cheapestUnder(math.Inf(1))
}

// cheapestUnder prices the listed joins, except those of an input that has reached the ceiling. It returns nil if no
// tree stays under a finite one.
func (s *Search) cheapestUnder(ceiling float64) *Plan {
	n := s.Len()
	s.bounded = !math.IsInf(ceiling, 1)
	for id := n; id < s.plans.len; id++ {
		p := s.plans.at(id)
		p.Cost, p.Best = ceiling, Join{}
	}
	reached := func(p *Plan) bool { return s.bounded && p.ID >= n && p.Cost >= ceiling }
	for _, j := range s.joins {
		if reached(j.Left) || reached(j.Right) {
			continue
		}
		if !j.Out.sized {
			s.size(j)
		}
		s.Offer(j)
		if s.Stopped() {
			return nil
		}
	}
	if top := s.plans.find(s.graph.Relations(s.graph.root())); top != nil && !reached(top) {
		return top
	}
	return nil
}

// frontier returns the relations outside excluded by which set may grow: its simple neighbours, given as adjacent,
// and the lowest relation at the far end of each hyperedge.
func (f *pairFinder) frontier(set, adjacent, excluded uint64) uint64 {
	frontier := adjacent &^ excluded
	for _, e := range f.edges {
		if e[0]&^set == 0 && e[1]&(excluded|frontier) == 0 {
			frontier |= e[1] & -e[1]
		}
	}
	return frontier
}

func (f *pairFinder) adjacentTo(set uint64) (adjacent uint64) {
	for ; set != 0; set &= set - 1 {
		adjacent |= f.neighbors[bits.TrailingZeros64(set)&63]
	}
	return adjacent
}

// nextSubset steps through the subsets of set in ascending order, from zero back to zero.
func nextSubset(subset, set uint64) uint64 { return (subset - set) & set }

// joinable returns the plan of a set for which a valid join is known, or nil.
func (f *pairFinder) joinable(set uint64) *Plan {
	if p := f.plans.slot(set).plan; p != nil && p.joinable {
		return p
	}
	f.misses++
	f.spend(1)
	f.over = f.over || f.misses > f.budget.Pairs || f.Stopped()
	return nil
}

// growSubgraph visits the connected supersets of set that avoid the rest of excluded.
func (f *pairFinder) growSubgraph(set, adjacent, excluded uint64) {
	frontier := f.frontier(set, adjacent, excluded)
	for more := frontier & -frontier; more != 0 && !f.over; more = nextSubset(more, frontier) {
		if left := f.joinable(set | more); left != nil {
			f.findComplements(left)
		}
	}
	excluded |= frontier
	if !f.mayGrow(frontier, excluded) {
		return
	}
	for more := frontier & -frontier; more != 0 && !f.over; more = nextSubset(more, frontier) {
		f.growSubgraph(set|more, f.adjacentTo(more), excluded)
	}
}

// mayGrow reports whether anything may lie beyond the frontier.
func (f *pairFinder) mayGrow(frontier, excluded uint64) bool {
	return f.adjacentTo(frontier)&^excluded != 0 || len(f.edges) > 0
}

// findComplements pairs left with each connected subgraph next to it whose relations are above left's lowest.
func (f *pairFinder) findComplements(left *Plan) {
	set := left.Relations.low
	excluded := set | (set - 1)
	for rest := f.frontier(set, left.neighbors.low, excluded); rest != 0 && !f.over; {
		r := bits.Len64(rest) - 1
		f.emit(left, f.Relation(r))
		if adjacent := f.neighbors[r&63]; adjacent&^(excluded|rest) != 0 || len(f.edges) > 0 {
			f.growComplement(left, 1<<r, adjacent, excluded|rest)
		}
		rest &^= 1 << r
	}
}

func (f *pairFinder) growComplement(left *Plan, set, adjacent, excluded uint64) {
	frontier := f.frontier(set, adjacent, excluded)
	for more := frontier & -frontier; more != 0 && !f.over; more = nextSubset(more, frontier) {
		if right := f.joinable(set | more); right != nil {
			f.emit(left, right)
		}
	}
	excluded |= frontier
	if !f.mayGrow(frontier, excluded) {
		return
	}
	for more := frontier & -frontier; more != 0 && !f.over; more = nextSubset(more, frontier) {
		f.growComplement(left, set|more, f.adjacentTo(more), excluded)
	}
}

func (f *pairFinder) emit(left, right *Plan) {
	if len(f.edges) > 0 && !f.connected(left, right) {
		return
	}
	out := f.plans.slot(left.Relations.low | right.Relations.low).plan
	if out == nil {
		out = f.union(left, right)
	}
	if j, ok := f.join(out, left, right); ok {
		out.joinable = true
		f.joins = append(f.joins, j)
	}
	f.spend(1)
	f.over = f.over || len(f.joins) > f.budget.Pairs || f.plans.len > f.budget.Subgraphs || f.Stopped()
}
