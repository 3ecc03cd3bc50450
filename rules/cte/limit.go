package cte

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// limitProducer stops the producer at the largest need, when a bare limit stands on every consumer.
var limitProducer = truncating("LimitProducer", limitKind, func(b *rules.Builder, s *shared) {
	p := s.firstRows(nil, logical.Limit{})
	if !s.viable(b, p) {
		s.ruleOut(b, limitKind, obstacle{p.uncovered, whyUnbounded(p.uncovered, "needs the first rows of an order")})
		return
	}
	s.add(b, limitKind, p, p.covers)
}).Doc("Stop a CTE's producer at the most rows that any consumer reads")

// topNProducer keeps the first rows of an order that each consumer's own order is a prefix of.
var topNProducer = truncating("TopNProducer", topNKind, func(b *rules.Builder, s *shared) {
	p := s.bestOrder(nil)
	switch {
	case s.viable(b, p):
		s.add(b, topNKind, p, p.covers)
	case p.uncovered == nil:
		s.ruleOut(b, topNKind, obstacle{reason: "no consumer has a top-N of its own"})
	default:
		s.ruleOut(b, topNKind, obstacle{p.uncovered, whyUnbounded(p.uncovered, "needs another order")})
	}
}).Doc("Keep only the first rows of the order that a CTE's consumers share")

func whyUnbounded(r *reader, otherwise string) string {
	if r == nil {
		return "no consumer is bounded"
	}
	switch s, ok := r.narrowest(anySite); {
	case !ok || !s.bounded():
		return "has no limit directly on it"
	case s.filter.Expr != nil:
		return "filters before its limit"
	}
	return otherwise
}

// firstRows proposes the largest need of the readers that have exactly this filter, and that a limit of this shape
// serves.
func (s *shared) firstRows(filter []*scalar.Expr, shape logical.Limit) proposal {
	p := s.gather(func(at site) bool { return fits(at, filter, shape) })
	p.demand.Filter.Conds, p.demand.Limit = filter, logical.Limit{Order: shape.Order, Ties: shape.Ties}
	for i, at := range p.sites {
		if need := at.demand.Limit.Count; i == 0 {
			p.demand.Limit.Count = need
		} else {
			p.demand.Limit.Count = larger(p.demand.Limit.Count, need)
		}
	}
	return p
}

// bestOrder proposes the top-N that serves the most readers with this filter, of those that one of them asks for.
func (s *shared) bestOrder(filter []*scalar.Expr) (best proposal) {
	const mostOrders = 16
	var tried []logical.Limit
	for _, r := range s.readers {
		for _, at := range r.sites {
			shape := logical.Limit{Order: at.demand.Limit.Order, Ties: at.demand.Limit.Ties}
			sameShape := func(old logical.Limit) bool { return old.Equal(shape) }
			if r.copied || len(shape.Order) == 0 || !sameConds(at.demand.Filter.Conds, filter) ||
				len(tried) == mostOrders || slices.ContainsFunc(tried, sameShape) {
				continue
			}
			tried = append(tried, shape)
			if p := s.firstRows(filter, shape); len(p.sites) > len(best.sites) {
				best = p
			}
		}
	}
	return best
}

// fits reports whether enough first rows of the given shape hold a site's rows. A site's ties are there only if the
// producer keeps ties on no more keys; and with its ties, a shorter order serves any longer one.
func fits(at site, filter []*scalar.Expr, shape logical.Limit) bool {
	want := at.demand.Limit
	return at.bounded() && sameConds(at.demand.Filter.Conds, filter) &&
		(!want.Ties && shape.Order.HasPrefix(want.Order) || shape.Ties && want.Order.HasPrefix(shape.Order))
}

func (p proposal) covers(at site) bool {
	return fits(at, p.demand.Filter.Conds, p.demand.Limit) && atMost(at.demand.Limit.Count, p.demand.Limit.Count)
}
