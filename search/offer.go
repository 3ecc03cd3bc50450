package search

import (
	"fmt"
	"math"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

// frame is the search for one winner.
type frame struct {
	*search
	implementer rules.Implementer
	winner      *group.Winner
	// bound is the cost to beat.
	bound float64
	// probed says that the winner is Blocked by an input that a rule only asked the cost of.
	probed bool
	// inputs are those of the offer being costed.
	inputs []pendingInput
}

type pendingInput struct {
	group.Input
	group       *group.Group
	requirement *group.Requirement
	// floor is a cost that its plan cannot stay under.
	floor      float64
	unenforced bool
}

// Offer implements rules.Search.
func (f *frame) Offer(op physical.Operator, inputs []rules.Input, rule string, implements *group.Expr) {
	if f.guide != nil && !f.allows(op, inputs, implements) {
		return
	}
	f.Spend(1)
	f.counts.Offers++
	own := f.price(op, inputs)
	if !(own >= 0) {
		panic(rules.Abort{Err: fmt.Errorf("the cost of %s for %v rows is %v: the estimator or the cost model is at fault", op.Name(), f.size.Rows, own)})
	}
	// Until the inputs are known, assume that all workers share the work.
	total := own / float64(f.Workers)
	for i := range f.inputs {
		total += f.inputs[i].floor
	}
	for i := range f.inputs {
		in := &f.inputs[i]
		bound := math.Inf(1)
		if !f.keep {
			if total >= f.bound {
				return
			}
			bound = (f.bound - total + in.floor) / in.Times
		}
		if in.Winner = f.optimize(in.group, in.requirement, bound); !in.Found() || in.Searching {
			if f.winner.Blocked == nil || f.winner.Blocked.Group == f.winner.Group || f.probed {
				f.winner.Blocked, f.probed = in.Winner, false
			}
			return
		}
		if in.unenforced && in.Best.Expr == nil {
			return
		}
		total += in.Best.Cost*in.Times - in.floor
	}
	f.consider(group.Candidate{Op: op, Cost: own, Rule: rule, Expr: implements})
}

// consider completes a candidate that has its own cost only, and lets it compete.
func (f *frame) consider(c group.Candidate) {
	if c.Serial = f.serial(c.Op); !c.Serial {
		c.Cost /= float64(f.Workers)
	}
	for i := range f.inputs {
		c.Cost += f.inputs[i].Best.Cost * f.inputs[i].Times
	}
	c.Cost = min(c.Cost, maxCost)
	wins := c.Cost < f.bound
	if !wins && !f.keep {
		return
	}
	c.Inputs = f.inputSlab.Make(len(f.inputs))
	for i := range f.inputs {
		c.Inputs[i] = f.inputs[i].Input
	}
	if f.keep {
		f.winner.Alternatives = append(f.winner.Alternatives, c)
	}
	if wins {
		f.winner.Best, f.bound = c, c.Cost
	}
}

// maxCost keeps the cost of even an absurd plan below that of no plan.
const maxCost = 1e300

// serial reports whether one worker does all of op's work.
func (f *frame) serial(op physical.Operator) bool {
	if f.Workers == 1 || f.winner.Requirement.Distribution.Kind == physical.Single {
		return true
	}
	if _, spreads := op.(physical.Exchange); spreads || len(f.inputs) == 0 {
		return false
	}
	for i := range f.inputs {
		if in := &f.inputs[i]; !in.Best.Serial && in.requirement.Distribution.Kind != physical.Replicated {
			return false
		}
	}
	return true
}

// price works out each input's requirement, and returns the cost of op alone.
func (f *frame) price(op physical.Operator, inputs []rules.Input) float64 {
	size := &f.size
	size.Flow, size.Inputs, size.Figures = f.flow(f.winner.Group, f.winner.Requirement), size.Inputs[:0], size.Figures[:0]
	f.inputs = f.inputs[:0]
	for i := range inputs {
		if inputs[i].Group == nil {
			size.Figures = append(size.Figures, inputs[i].Amount)
			continue
		}
		in := f.pend(&inputs[i])
		f.inputs, size.Inputs = append(f.inputs, in), append(size.Inputs, f.flow(in.group, in.requirement))
	}
	return f.CostModel.Cost(op, size)
}

// flow returns how much of g is read under r, over all workers.
func (s *search) flow(g *group.Group, r *group.Requirement) cost.Flow {
	rows := g.Rows()
	if r.RowGoal > 0 {
		rows = r.RowGoal
	}
	if r.Distribution.Kind == physical.Replicated {
		rows *= float64(s.Workers)
	}
	return cost.Flow{Rows: rows, Width: g.Width()}
}

func (f *frame) pend(input *rules.Input) pendingInput {
	own := f.winner.Requirement
	in := pendingInput{Input: group.Input{Times: 1}, group: input.Group, unenforced: input.Unenforced}
	in.requirement = f.require(input.Group, input.Required, f.rowGoal(input), own.Producers.Union(input.Adds))
	if input.Reading == rules.Repeats {
		in.Times = max(1, input.Amount*f.share())
	}
	in.floor = f.floor(in.group, in.requirement) * in.Times
	return in
}

// floor returns a cost that no plan of g for r stays under, from what has been found so far.
func (s *search) floor(g *group.Group, r *group.Requirement) float64 {
	var floor float64
	for _, w := range g.Winners {
		asked := w.Requirement
		weaker := len(asked.Order) == 0 && asked.Distribution.Kind == physical.Anywhere && asked.Property == nil &&
			asked.RowGoal == r.RowGoal && asked.Producers == r.Producers
		if !w.Searching && w.Found() && (asked == r || weaker) {
			floor = max(floor, w.Best.Cost)
		}
	}
	return floor
}

// Cost implements rules.Search.
func (f *frame) Cost(input rules.Input) float64 {
	in := f.pend(&input)
	w := f.optimize(in.group, in.requirement, math.Inf(1))
	if w.Found() {
		return w.Best.Cost * in.Times
	}
	if f.winner.Blocked == nil {
		f.winner.Blocked, f.probed = w, true
	}
	return math.Inf(1)
}
