package search

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Cheapest returns up to k different plans, cheapest first.
func (r *Result) Cheapest(k int) []*physical.Plan {
	var plans []*physical.Plan
	for _, p := range (ranker{k, map[*group.Winner][]*ranked{}, map[string]int{}}).rank(r.Root) {
		plans = append(plans, r.search.plan(r.Root, p))
	}
	return plans
}

// ranked is one plan for a winner.
type ranked struct {
	candidate *group.Candidate
	inputs    []*ranked
	cost      float64
	// shape is the same for plans that look the same, as do those that different rules arrive at.
	shape int
}

func (p *ranked) pick(*group.Winner) *group.Candidate { return p.candidate }
func (p *ranked) input(i int) choice                  { return p.inputs[i] }

type ranker struct {
	k      int
	done   map[*group.Winner][]*ranked
	shapes map[string]int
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
		op := describe(candidate.Op)
		for _, p := range partial {
			p.shape, plans = r.shape(op, p), append(plans, p)
		}
	}
	seen := map[int]bool{}
	r.done[w] = r.cut(slices.DeleteFunc(sorted(plans), func(p *ranked) bool {
		repeated := seen[p.shape]
		seen[p.shape] = true
		return repeated
	}))
	return r.done[w]
}

func describe(op physical.Operator) string {
	describer, ok := op.(logical.Describer)
	if !ok {
		return fmt.Sprint(op.Name(), op)
	}
	d := logical.Description{ColName: func(col scalar.ColID) string { return fmt.Sprint("@", col) }}
	describer.Describe(&d)
	return op.Name() + " " + d.String()
}

func (r ranker) shape(op string, p *ranked) int {
	if onlyPasses(p.candidate.Op) {
		return p.inputs[0].shape
	}
	for _, input := range p.inputs {
		op += fmt.Sprint(" ", input.shape)
	}
	if r.shapes[op] == 0 {
		r.shapes[op] = len(r.shapes) + 1
	}
	return r.shapes[op]
}

// extend gives each partial plan one more input. The i-th and j-th cheapest pair up only if i × j pairs fit in k.
func (r ranker) extend(partial []*ranked, input group.Input) []*ranked {
	var longer []*ranked
	options := r.rank(input.Winner)
	for i, p := range partial {
		for _, option := range options[:min(len(options), r.k/(i+1))] {
			extra := (option.cost - input.Best.Cost) * input.Times
			inputs := append(slices.Clip(p.inputs), option)
			longer = append(longer, &ranked{candidate: p.candidate, inputs: inputs, cost: p.cost + extra})
		}
	}
	return r.cut(sorted(longer))
}

func sorted(plans []*ranked) []*ranked {
	slices.SortStableFunc(plans, func(a, b *ranked) int { return cmp.Compare(a.cost, b.cost) })
	return plans
}

func (r ranker) cut(plans []*ranked) []*ranked {
	return plans[:min(len(plans), max(r.k, 0))]
}
