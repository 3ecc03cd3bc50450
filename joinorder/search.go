package joinorder

import (
	"errors"
	"math"
)

// Enumerator decides which joins a search considers. It builds up from [Search.Relation] with [Search.Pair] and
// [Search.Offer], and returns the plan of all relations. It should give up once [Search.Stopped].
type Enumerator interface {
	Enumerate(s *Search) *Plan
}

// Search is the state of one enumeration. The zero value is ready, and keeps its memory from one Run to the next.
// It is not safe for concurrent use.
type Search struct {
	// Enumerator is Adaptive{} if nil.
	Enumerator Enumerator
	// Interrupt, if set, is called about once a millisecond or more often. Its error ends the search.
	Interrupt func() error

	graph *Graph
	model Model
	plans table
	joins []Join
	work  int
	err   error
	// bounded says that some of the joins have not been priced.
	bounded bool
}

// The work between two calls of Interrupt, and that of sizing a set, in units of pricing a join.
const (
	pollInterval = 4096
	sizingWork   = 32
)

// ErrIncomplete says that the enumerator found no tree of all relations.
var ErrIncomplete = errors.New("joinorder: the enumerator did not join all relations")

// Run returns the cheapest plan that the enumerator finds. It is valid until the next Run.
func (s *Search) Run(g *Graph, m Model) (*Plan, error) {
	if err := g.finish(); err != nil {
		return nil, err
	}
	s.graph, s.model, s.joins, s.work, s.err = g, m, s.joins[:0], 0, nil
	s.bounded = false
	s.plans.reset()
	for r, neighbors := range g.neighbors {
		p := s.plans.add(Set{}.With(r))
		p.neighbors, p.joinable, p.sized = neighbors, true, true
		p.Rows, p.Cost = m.Relation(r)
	}
	enumerator := s.Enumerator
	if enumerator == nil {
		enumerator = Adaptive{}
	}
	best := enumerator.Enumerate(s)
	switch {
	case s.err != nil:
		return nil, s.err
	case best == nil || best.Relations != g.Relations(g.root()) || best.IsRelation() && g.size() > 1:
		return nil, ErrIncomplete
	}
	return best, nil
}

// Len returns the number of relations.
func (s *Search) Len() int { return s.graph.size() }

// Relation returns the plan of relation r alone.
func (s *Search) Relation(r int) *Plan { return s.plans.at(r) }

// Joins returns every valid join, each after all that give its inputs, if the last Run was exact; otherwise none.
func (s *Search) Joins() []Join {
	if s.bounded {
		s.cheapestUnder(math.Inf(1))
	}
	return s.joins
}

// Stopped reports whether Interrupt has ended the search.
func (s *Search) Stopped() bool { return s.err != nil }

// Pair returns the join of two plans, with its result sized. It returns false if the plans overlap, if no edge
// connects them, or if joining them now would change the query's rows. It may be called after Run, to explore
// trees other than the cheapest.
func (s *Search) Pair(a, b *Plan) (Join, bool) {
	if a.Relations.Intersects(b.Relations) || !s.connected(a, b) {
		return Join{}, false
	}
	return s.sizedJoin(s.union(a, b), a, b)
}

// Offer prices j, whose inputs must be relations or have been offered a join, and keeps it if it is the cheapest way
// to j.Out so far.
func (s *Search) Offer(j Join) {
	s.spend(1)
	if cost, out := s.model.Cost(j), j.Out; cost < out.Cost || out.Best.Left == nil {
		out.Cost, out.Best = cost, j
	}
}

func (s *Search) connected(a, b *Plan) bool {
	if a.neighbors.Intersects(b.Relations) {
		return true
	}
	for i := range s.graph.hyper {
		if e := &s.graph.hyper[i]; e.left.SubsetOf(a.Relations) && e.right.SubsetOf(b.Relations) ||
			e.left.SubsetOf(b.Relations) && e.right.SubsetOf(a.Relations) {
			return true
		}
	}
	return false
}

// union returns the plan for the relations of a and b, which is new and empty the first time.
func (s *Search) union(a, b *Plan) *Plan {
	relations := a.Relations.Union(b.Relations)
	if p := s.plans.find(relations); p != nil {
		return p
	}
	p := s.plans.add(relations)
	p.Cost, p.neighbors = math.Inf(1), a.neighbors.Union(b.neighbors)
	for _, n := range s.graph.ordered {
		if s.graph.nodes[n].needs.SubsetOf(relations) {
			p.ordered++
			p.orderedSum += int32(n)
		}
	}
	if s.graph.splitsCluster(relations) {
		p.ordered = -1 // No two inputs add up to this, so no join gives the set.
	}
	return p
}

// join returns the join of two connected plans, if it is valid.
func (s *Search) join(out, a, b *Plan) (Join, bool) {
	if out.ordered == a.ordered+b.ordered {
		return Join{Left: a, Right: b, Out: out}, true
	}
	return s.orderedJoin(out, a, b)
}

// orderedJoin is join where a and b complete some join that is not inner. There must be only one, and each of its
// inputs must get what it needs.
func (s *Search) orderedJoin(out, a, b *Plan) (Join, bool) {
	if out.ordered != a.ordered+b.ordered+1 {
		return Join{}, false
	}
	n := Node(out.orderedSum - a.orderedSum - b.orderedSum)
	written := &s.graph.nodes[n]
	if !written.needsLeft.SubsetOf(a.Relations) {
		a, b = b, a
	}
	return Join{written.kind, n, a, b, out}, written.needsLeft.SubsetOf(a.Relations) && written.needsRight.SubsetOf(b.Relations)
}

func (s *Search) sizedJoin(out, a, b *Plan) (Join, bool) {
	j, ok := s.join(out, a, b)
	if ok && !out.sized {
		s.size(j)
	}
	return j, ok
}

func (s *Search) size(j Join) {
	s.spend(sizingWork)
	j.Out.Rows, j.Out.sized = s.model.Rows(j), true
}

func (s *Search) spend(work int) {
	if s.work += work; s.work >= pollInterval {
		s.poll()
	}
}

func (s *Search) poll() {
	if s.work = 0; s.Interrupt != nil && s.err == nil {
		s.err = s.Interrupt()
	}
}
