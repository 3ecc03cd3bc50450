// Package search finds the cheapest plan in the memo, top down.
//
// To optimize a group for a requirement, it explores the group, then lets the rules offer operators. Each offer's inputs
// are optimized in turn, under what is left of the best cost so far, and the cheapest offer is the winner:
//
//	optimize(G3, order by a)
//	  Sort      over optimize(G3, any order)                      cost 900
//	  MergeJoin over optimize(G1, by a), optimize(G2, by b)       given up: G1 has no plan under 900
//
// Winners are kept, so that each group is costed once for each requirement.
package search

import (
	"context"
	"math"
	"sync"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/slab"
	"github.com/weir/weir/internal/steer"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/stats"
)

// Searcher optimizes queries. Its fields are set before its first use; it is then safe for concurrent use.
type Searcher struct {
	Rules     *rules.Set
	Settings  rules.Settings
	Estimator stats.Estimator

	idle sync.Pool // of *search
}

// search is the state of one optimization. Its memory is reused by the next, unless a Result keeps it.
type search struct {
	rules.Driver
	memo         memo.Memo
	requirements requirements
	// keep turns pruning off, and records every candidate.
	keep   bool
	counts Counts
	// guide is nil unless hints force joins or scans.
	guide *steer.Guide

	// frames[:depth] are the winners being searched for.
	frames []*frame
	depth  int
	size   cost.Size

	winnerSlab slab.Slab[group.Winner]
	inputSlab  slab.Slab[group.Input]
}

// Optimize returns the cheapest plan.
func (sr *Searcher) Optimize(ctx context.Context, q *logical.Query) (*physical.Plan, error) {
	s, ok := sr.idle.Get().(*search)
	if !ok {
		s = &search{}
	}
	_, plan, err := s.run(ctx, sr, q)
	if err != nil {
		return nil, sr.blame(ctx, q, err)
	}
	sr.idle.Put(s)
	return plan, nil
}

// Search is Optimize without pruning, and keeps the memo with every alternative and its cost.
func (sr *Searcher) Search(ctx context.Context, q *logical.Query) (*Result, error) {
	s := &search{keep: true}
	root, plan, err := s.run(ctx, sr, q)
	if err != nil {
		return nil, sr.blame(ctx, q, err)
	}
	s.counts.Groups, s.counts.Expressions, s.counts.BudgetSpent = len(s.memo.Groups()), s.memo.Size(), s.Spent()
	return &Result{Plan: plan, Query: s.Query, Memo: &s.memo, Root: root, Counts: s.counts, search: s}, nil
}

func (s *search) run(ctx context.Context, sr *Searcher, q *logical.Query) (root *group.Winner, plan *physical.Plan, err error) {
	s.Context = rules.NewContext(ctx, q, sr.Rules, sr.Settings)
	defer func() {
		if value := recover(); value != nil {
			err = s.Recovered(value)
		}
	}()
	if err := s.RunPasses(); err != nil {
		return nil, nil, err
	}
	estimation, err := s.obey(q, sr.Estimator.Begin(s.Columns))
	if err != nil {
		return nil, nil, err
	}
	s.memo.Reset(estimation)
	s.requirements.reset()
	s.winnerSlab.Reset()
	s.inputSlab.Reset()

	top := s.Load(&s.memo)
	required := physical.Required{Order: s.Query.Order, Distribution: physical.Distribution{Kind: physical.Single}}
	root = s.optimize(top, s.require(top, required, 0, logical.ProducerSet{}), math.Inf(1))
	if !root.Found() {
		return nil, nil, s.noPlan(root)
	}
	return root, s.plan(root, best{}), nil
}

// optimize returns g's winner for r. It has no plan if none costs less than bound, but may have one that costs more.
func (s *search) optimize(g *group.Group, r *group.Requirement, bound float64) *group.Winner {
	w := g.Winner(r)
	switch {
	case w == nil:
		w = s.winnerSlab.New()
		w.Group, w.Requirement = g, r
		g.Winners = append(g.Winners, w)
		s.counts.Winners++
	case w.Found() || w.Searching || bound <= w.Floor:
		return w
	default:
		// A second search is unbounded, so that there is never a third.
		bound = math.Inf(1)
	}
	s.Explore(g)

	if s.depth == len(s.frames) {
		// A real plan has only a few enforcers over each expression.
		if s.depth > 1000+8*s.memo.Size() {
			panic(rules.ErrLoops)
		}
		s.frames = append(s.frames, &frame{search: s})
	}
	f := s.frames[s.depth]
	f.winner, f.bound = w, bound
	s.depth++
	w.Searching = true
	s.Implement(&f.implementer, f, w)
	w.Searching = false
	s.depth--

	if !w.Found() {
		w.Floor = bound
	}
	return w
}
