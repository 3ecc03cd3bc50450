package cte

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// filterProducer keeps the rows that pass any consumer's filter. Where all have the same one, a limit or top-N may
// follow it.
var filterProducer = truncating("FilterProducer", filterKind, func(b *rules.Builder, s *shared) {
	p := s.gather(func(at site) bool { return !at.bounded() })
	if !s.viable(b, p) {
		s.ruleOut(b, filterKind, obstacle{p.uncovered, "has no filter that a producer can apply"})
		return
	}
	var arms [][]*scalar.Expr
	for _, at := range p.sites {
		if !slices.ContainsFunc(arms, func(arm []*scalar.Expr) bool { return sameConds(arm, at.demand.Filter.Conds) }) {
			arms = append(arms, at.demand.Filter.Conds)
		}
	}
	p.demand.Filter.Conds = anyOf(arms)
	s.add(b, filterKind, p, func(at site) bool {
		filtersBy := func(arm []*scalar.Expr) bool { return hasAll(at.demand.Filter.Conds, arm) }
		return !at.bounded() && slices.ContainsFunc(arms, filtersBy)
	})
	if len(arms) > 1 {
		return
	}
	if first := s.firstRows(arms[0], logical.Limit{}); s.viable(b, first) && b.Enabled(limitProducer) {
		s.add(b, filterKind, first, first.covers)
	}
	if top := s.bestOrder(arms[0]); s.viable(b, top) && b.Enabled(topNProducer) {
		s.add(b, filterKind, top, top.covers)
	}
}).Doc("Keep only the rows of a CTE that pass some consumer's filter")

// anyOf returns the OR of several conjunctions, as conditions.
func anyOf(arms [][]*scalar.Expr) []*scalar.Expr {
	if len(arms) == 1 {
		return arms[0]
	}
	either := make([]*scalar.Expr, len(arms))
	for i, arm := range arms {
		either[i] = scalar.And(arm...)
	}
	return []*scalar.Expr{scalar.Or(either...)}
}

func sameConds(a, b []*scalar.Expr) bool { return len(a) == len(b) && hasAll(a, b) && hasAll(b, a) }

func hasAll(conds, wanted []*scalar.Expr) bool {
	return !slices.ContainsFunc(wanted, func(cond *scalar.Expr) bool { return !slices.ContainsFunc(conds, cond.Equal) })
}
