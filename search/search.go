// Package search finds the cheapest plan in the memo, top down.
//
// To optimize a group for a requirement, it explores the group, then lets the rules offer operators. Each offer's
// inputs are optimized in turn, under what is left of the best cost so far, and the cheapest offer is the winner:
//
//	optimize(G3, order by a)
//	  Sort      over optimize(G3, any order)                      cost 900
//	  MergeJoin over optimize(G1, by a), optimize(G2, by b)       given up: G1 has no plan under 900
//
// Winners are kept, so that each group is costed once for each requirement.
package search

import (
	"math"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/rules"
)

// winner is a group.Winner with the state of its search.
type winner struct {
	group.Winner
	// next is the group's previous winner.
	next *winner
	// floor is a cost that no plan stays under, learnt from a search that gave up there.
	floor float64
	// blocked is an input for which no plan was found.
	blocked   *winner
	searching bool
	// serial says that one worker does all the work of the best operator.
	serial bool
}

// optimize returns g's winner for r. It has no plan if none costs less than bound, but may have one that costs more.
func (s *search) optimize(g *group.Group, r *group.Requirement, bound float64) *winner {
	s.Explore(g)
	if s.restriction != nil {
		s.fallBack(g)
	}
	p := s.progressOf(g)
	w := p.winners
	for w != nil && w.Requirement != r {
		w = w.next
	}
	switch {
	case w == nil:
		w = s.winnerSlab.New()
		w.Group, w.Requirement, w.next, p.winners = g, r, p.winners, w
		s.counts.Winners++
	case w.Found() || w.searching || bound <= w.floor:
		return w
	default:
		// A second search is unbounded, so that there is never a third.
		bound = math.Inf(1)
	}
	f := s.push(w, bound)
	w.searching = true
	s.implement(f)
	w.searching = false
	s.depth--
	if !w.Found() {
		w.floor = bound
	}
	return w
}

func (s *search) push(w *winner, bound float64) *frame {
	if s.depth == len(s.frames) {
		// A real plan has only a few enforcers over each expression.
		if s.depth > 1000+8*s.memo.Size() {
			panic(rules.ErrLoops)
		}
		s.frames = append(s.frames, &frame{search: s})
	}
	f := s.frames[s.depth]
	s.depth++
	f.winner, f.bound = w, bound
	f.implementer.Context, f.implementer.Requirement, f.implementer.Group = &s.context, w.Requirement, w.Group
	return f
}

// implement has the enforcers and implementation rules make their offers.
// Enforcers go first: they are cheap to cost, and their price then bounds the rest.
func (s *search) implement(f *frame) {
	if !asksNothing(&f.winner.Requirement.Required) {
		s.callAll(f, s.enforcers, nil)
	}
	// Rules yield improvements, so the newest expression tends to set the tightest bound.
	for _, e := range slices.Backward(f.winner.Group.Exprs) {
		if !e.Superseded {
			s.callAll(f, s.matching(e.Op).implementations, e)
		}
	}
}

func (s *search) callAll(f *frame, list []implementation, e *group.Expr) {
	for i := range list {
		if s.Spent() && f.winner.Found() && !isFirstSettled(e) {
			return
		}
		if r := &list[i]; f.winner.Requirement.Property == nil || r.takesProperty {
			outer := s.enter(r.rule, e)
			r.apply(&f.implementer, e)
			s.leave(outer)
		}
	}
}

// isFirstSettled reports whether e is the expression that is costed even when the budget is spent: what a rule has
// settled on, as on the order of joins, must not be lost to the rules that came after it.
func isFirstSettled(e *group.Expr) bool {
	if e == nil || !e.Settled {
		return false
	}
	return e == e.Group.Exprs[slices.IndexFunc(e.Group.Exprs, func(other *group.Expr) bool { return other.Settled })]
}

func (s *search) Cost(input rules.Input) float64 {
	if s.running.rule.Kind() != rules.Exploration && !s.running.prices {
		return s.frames[s.depth-1].cost(&input)
	}
	g := input.Group
	if w := s.optimize(g, s.require(g, &input.Required, 0, g.Props.Producers.Full()), math.Inf(1)); w.Found() {
		return w.Best.Cost
	}
	return math.Inf(1)
}

func (s *search) PriceJoin(shape *rules.JoinShape) float64 {
	outer := s.running.rule
	s.running.prices = true
	methods := s.joinMethods
	for i := range methods {
		method := &methods[i]
		s.running.rule = method.rule
		if price := method.apply.Price(&s.context, shape); price < shape.Bound {
			shape.Bound = price
		}
	}
	s.running.rule, s.running.prices = outer, false
	return shape.Bound
}
