package search

import (
	"cmp"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/physical"
)

// Cheapest returns up to k plans, cheapest first.
func (r *Result) Cheapest(k int) []*physical.Plan {
	var plans []*physical.Plan
	for _, p := range (ranker{k, map[*group.Winner][]*ranked{}}).rank(r.Root) {
		plans = append(plans, r.search.plan(r.Root, p))
	}
	return plans
}

// ranked is one plan for a winner.
type ranked struct {
	candidate *group.Candidate
	inputs    []*ranked
	cost      float64
}

func (p *ranked) pick(*group.Winner) *group.Candidate { return p.candidate }
func (p *ranked) input(i int) choice                  { return p.inputs[i] }

type ranker struct {
	k    int
	done map[*group.Winner][]*ranked
}

// rank builds the k cheapest plans of w from the k cheapest of each input.
func (r ranker) rank(w *group.Winner) []*ranked {
	plans, ok := r.done[w]
	if ok {
		return plans
	}
	for i := range w.Alternatives {
		candidate := &w.Alternatives[i]
		partial := []*ranked{{candidate: candidate, cost: candidate.Cost}}
		for _, input := range candidate.Inputs {
			partial = r.extend(partial, input)
		}
		plans = append(plans, partial...)
	}
	r.done[w] = r.cut(plans)
	return r.done[w]
}

// extend gives each partial plan one more input. The i-th and j-th cheapest pair up only if i × j pairs fit in k.
func (r ranker) extend(partial []*ranked, input group.Input) []*ranked {
	var longer []*ranked
	options := r.rank(input.Winner)
	for i, p := range partial {
		for _, option := range options[:min(len(options), r.k/(i+1))] {
			extra := (option.cost - input.Best.Cost) * input.Times
			longer = append(longer, &ranked{p.candidate, append(slices.Clip(p.inputs), option), p.cost + extra})
		}
	}
	return r.cut(longer)
}

func (r ranker) cut(plans []*ranked) []*ranked {
	slices.SortStableFunc(plans, func(a, b *ranked) int { return cmp.Compare(a.cost, b.cost) })
	return plans[:min(len(plans), max(r.k, 0))]
}
