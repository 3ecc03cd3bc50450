package search

import (
	"math/rand/v2"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/physical"
)

// Result is a finished search with all that it weighed.
type Result struct {
	Plan *physical.Plan
	// Query is the normalized query.
	Query *logical.Query
	Memo  *memo.Memo
	// Root is the winner that Plan was taken from. Every winner has its Alternatives.
	Root   *group.Winner
	Counts Counts

	search *search
}

func (s *search) result(root *winner, plan *physical.Plan) *Result {
	for _, g := range s.memo.Groups() {
		for w := s.progressOf(g).winners; w != nil; w = w.next {
			g.Winners = append(g.Winners, &w.Winner)
		}
		slices.Reverse(g.Winners)
	}
	s.counts.Groups, s.counts.Expressions, s.counts.BudgetSpent = len(s.memo.Groups()), s.memo.Size(), s.Spent()
	return &Result{Plan: plan, Query: s.context.Query, Memo: &s.memo, Root: &root.Winner, Counts: s.counts, search: s}
}

// Counts measure a search.
type Counts struct {
	Groups      int `json:"groups"`
	Expressions int `json:"expressions"`
	// Winners counts the pairs of a group and a requirement, and Offers the physical operators costed for them.
	Winners     int  `json:"winners"`
	Offers      int  `json:"offers"`
	BudgetSpent bool `json:"budget_spent"`
}

// RandomPlan draws one of the memo's plans, whatever it costs. All of them give the same rows.
func (r *Result) RandomPlan(source *rand.Rand) *physical.Plan {
	return r.search.plan(r.Root, random{source})
}

type random struct{ source *rand.Rand }

func (r random) pick(w *group.Winner) *group.Candidate {
	return &w.Alternatives[r.source.IntN(len(w.Alternatives))]
}

func (r random) input(int) choice { return r }
