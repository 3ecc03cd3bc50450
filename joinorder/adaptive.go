package joinorder

import "math"

// Adaptive is exact where it can afford to be, and falls back on heuristics where it cannot.
type Adaptive struct {
	// Subgraphs is the most connected sets of relations that an exact search may size. Zero means 10,000.
	Subgraphs int
	// Pairs is the most joins that an exact search may price. Zero means 30,000.
	Pairs int
}

// Exhaustive returns an enumerator without a budget. It is exact for up to 64 relations, in time and memory that
// grow exponentially on a dense graph.
func Exhaustive() Adaptive { return Adaptive{Subgraphs: math.MaxInt, Pairs: math.MaxInt} }

const (
	defaultSubgraphs = 10_000
	defaultPairs     = 30_000
	// maxLinearized is the most relations that linearized DP, which is cubic, takes whole. A larger tree is repaired
	// in pieces of repairSize.
	maxLinearized = 100
	repairSize    = 40
	// Sizing a set takes time in proportion to the whole tree. Past maxThorough relations the pieces shrink, down to
	// minRepairSize, and get no extra orders.
	maxThorough   = 250
	minRepairSize = 8
)

// Enumerate implements Enumerator.
func (a Adaptive) Enumerate(s *Search) *Plan {
	if a.Subgraphs == 0 {
		a.Subgraphs = defaultSubgraphs
	}
	if a.Pairs == 0 {
		a.Pairs = defaultPairs
	}
	if best := dphyp(s, a); best != nil || s.Stopped() {
		return best
	}
	return Linearized{}.Enumerate(s)
}

// Linearized is the Enumerator that Adaptive falls back on: it improves a greedy tree by dynamic programming over
// linear orders.
type Linearized struct{}

// Enumerate implements Enumerator.
func (Linearized) Enumerate(s *Search) *Plan {
	links := candidateLinks(s)
	best := greedyOrWritten(s, links)
	if best == nil || s.Stopped() {
		return nil
	}
	r := repairer{s: s, links: links, size: maxLinearized}
	if s.Len() > maxLinearized {
		r.size = min(max(repairSize*maxThorough/s.Len(), minRepairSize), repairSize)
	}
	r.optimize(r.pieces(best))
	reprice(s, best)
	return best
}

// Written is the Enumerator that keeps the written order.
type Written struct{}

// Enumerate implements Enumerator.
func (w Written) Enumerate(s *Search) *Plan { return w.plan(s, s.graph.root()) }

func (w Written) plan(s *Search, n Node) *Plan {
	at := &s.graph.nodes[n]
	if at.left < 0 {
		return s.Relation(at.relations.First())
	}
	left, right := w.plan(s, at.left), w.plan(s, at.right)
	if left == nil || right == nil {
		return nil
	}
	j, ok := s.sizedJoin(s.union(left, right), left, right)
	if !ok {
		return nil
	}
	s.Offer(j)
	return j.Out
}

// reprice brings up to date the costs of joins whose inputs became cheaper after they were priced.
func reprice(s *Search, p *Plan) {
	if !p.IsRelation() {
		reprice(s, p.Best.Left)
		reprice(s, p.Best.Right)
		s.Offer(p.Best)
	}
}
