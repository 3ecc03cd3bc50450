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
	winner      *winner
	// bound is the cost to beat.
	bound float64
	// probed says that the winner is blocked by an input that a rule only asked the cost of.
	probed bool
	// inputs are those of the offer being costed.
	inputs []pendingInput
}

type pendingInput struct {
	*winner
	// times is how often it is evaluated.
	times       float64
	group       *group.Group
	requirement *group.Requirement
	// least is a cost that its plan cannot stay under.
	least      float64
	unenforced bool
	passing    float64
}

func (s *search) Propose(op physical.Operator, inputs []rules.Input) {
	if s.context.Engine != nil && !s.runs(op) {
		return
	}
	if s.config.Observer != nil {
		s.observe(rules.Event{Kind: rules.Fired, Offer: op})
	}
	if s.guide == nil || s.allows(op, inputs) {
		s.frames[s.depth-1].offer(op, inputs)
	}
}

// offer costs op and its inputs, until they pass the bound.
func (f *frame) offer(op physical.Operator, inputs []rules.Input) {
	f.spend(1)
	f.counts.Offers++
	own := f.price(op, inputs)
	if own < 0 || math.IsNaN(own) {
		const fault = "the cost of %s for %v rows is %v: the estimator or the cost model is at fault"
		panic(rules.Abort{Err: fmt.Errorf(fault, op.Name(), f.size.Rows, own)})
	}
	// Until the inputs are known, assume that all workers share the work.
	total := own / float64(f.context.Workers)
	for i := range f.inputs {
		total += f.inputs[i].least
	}
	for i := range f.inputs {
		in, bound := &f.inputs[i], math.Inf(1)
		if !f.keep {
			if total >= f.bound {
				return
			}
			bound = (f.bound - total + in.least) / in.times
		}
		in.winner = f.optimize(in.group, in.requirement, bound)
		if !in.Found() || in.searching {
			f.block(in.winner)
			return
		}
		if in.unenforced && in.Best.Expr == nil {
			return
		}
		if in.passing > 0 {
			in.times = in.shareAfterFilter()
		}
		total += in.Best.Cost*in.times - in.least
	}
	f.consider(group.Candidate{Op: op, Cost: own, Rule: f.running.rule.Name(), Expr: f.running.matched})
}

// shareAfterFilter returns how much of its cost is left to an input if a run-time filter stands below its enforcer.
func (in *pendingInput) shareAfterFilter() float64 {
	if in.Best.Expr != nil || in.Best.Cost == 0 {
		return 1
	}
	enforcing := in.Best.Cost - in.Best.Inputs[0].Best.Cost
	return 1 - (1-in.passing)*enforcing/in.Best.Cost
}

// block notes the input that best explains why there is no plan.
func (f *frame) block(input *winner) {
	if w := f.winner; w.blocked == nil || w.blocked.Group == w.Group || f.probed {
		w.blocked, f.probed = input, false
	}
}

// consider completes a candidate that has its own cost only, and lets it compete.
func (f *frame) consider(c group.Candidate) {
	serial := f.isSerial(c.Expr == nil)
	if !serial {
		c.Cost /= float64(f.context.Workers)
	}
	for i := range f.inputs {
		c.Cost += f.inputs[i].Best.Cost * f.inputs[i].times
	}
	c.Cost = min(c.Cost, maxCost)
	wins := c.Cost < f.bound
	if !wins && !f.keep {
		return
	}
	c.Inputs = f.inputSlab.Make(len(f.inputs))
	for i := range f.inputs {
		c.Inputs[i] = group.Input{Winner: &f.inputs[i].Winner, Times: f.inputs[i].times}
	}
	if f.keep {
		f.winner.Alternatives = append(f.winner.Alternatives, c)
	}
	if wins {
		f.winner.Best, f.winner.serial, f.bound = c, serial, c.Cost
	}
}

// maxCost keeps the cost of even an absurd plan below that of no plan.
const maxCost = 1e300

// isSerial reports whether one worker does all the work of the operator on offer.
func (f *frame) isSerial(enforces bool) bool {
	spread := f.winner.Requirement.Distribution.Kind
	if f.context.Workers == 1 || spread == physical.Single {
		return true
	}
	for i := range f.inputs {
		in := &f.inputs[i]
		given := in.requirement.Distribution.Kind
		if exchanges := enforces && given != spread; exchanges || !in.serial && given != physical.Replicated {
			return false
		}
	}
	return len(f.inputs) > 0
}

// price works out each input's requirement, and returns the cost of op alone.
func (f *frame) price(op physical.Operator, inputs []rules.Input) float64 {
	size := &f.size
	size.Flow = f.flow(f.winner.Group, f.winner.Requirement)
	size.Inputs, size.Figures, f.inputs = size.Inputs[:0], size.Figures[:0], f.inputs[:0]
	for i := range inputs {
		if inputs[i].Group == nil {
			size.Figures = append(size.Figures, inputs[i].Amount)
			continue
		}
		in := f.pend(&inputs[i])
		f.inputs, size.Inputs = append(f.inputs, in), append(size.Inputs, f.flow(in.group, in.requirement))
	}
	return f.context.CostModel.Cost(op, size)
}

// flow returns how much of g is read under r, over all workers.
func (s *search) flow(g *group.Group, r *group.Requirement) cost.Flow {
	flow := g.Flow()
	if r.RowGoal > 0 {
		flow.Rows = r.RowGoal
	}
	if r.Distribution.Kind == physical.Replicated {
		flow.Rows *= float64(s.context.Workers)
	}
	return flow
}

func (f *frame) pend(input *rules.Input) pendingInput {
	own := f.winner.Requirement
	in := pendingInput{times: 1, group: input.Group, unenforced: input.Unenforced}
	in.requirement = f.require(input.Group, &input.Required, f.rowGoal(input), own.Producers.Union(input.Adds))
	if input.Reading == rules.Repeats {
		in.times = max(1, input.Amount*f.share())
	}
	if input.Passing > 0 && in.requirement.Distribution.Kind != physical.Anywhere {
		// Until the input's plan is known, all of its cost may be the enforcer's.
		in.passing, in.times = input.Passing, input.Passing
	}
	in.least = f.least(in.group, in.requirement) * in.times
	return in
}

// least returns a cost that no plan of g for r stays under, from what has been found so far.
func (s *search) least(g *group.Group, r *group.Requirement) (least float64) {
	for w := s.progressOf(g).winners; w != nil; w = w.next {
		asked := w.Requirement
		if w.searching || !w.Found() {
			continue
		}
		if asked == r || asksNothing(&asked.Required) && asked.RowGoal == r.RowGoal && asked.Producers == r.Producers {
			least = max(least, w.Best.Cost)
		}
	}
	return least
}

func (f *frame) cost(input *rules.Input) float64 {
	in := f.pend(input)
	w := f.optimize(in.group, in.requirement, math.Inf(1))
	if w.Found() {
		return w.Best.Cost * in.times
	}
	if f.winner.blocked == nil {
		f.winner.blocked, f.probed = w, true
	}
	return math.Inf(1)
}
