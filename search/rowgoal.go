package search

import (
	"math"

	"github.com/weir/weir/rules"
)

// share returns the part of the group's rows that is expected to be read.
func (f *frame) share() float64 {
	if goal := f.winner.Requirement.RowGoal; goal > 0 {
		return goal / f.winner.Group.Rows()
	}
	return 1
}

// rowGoal returns how many rows of an input are expected to be read, or zero for all.
func (f *frame) rowGoal(input *rules.Input) float64 {
	goal := f.winner.Requirement.RowGoal
	switch {
	case input.Reading == rules.ReadsFirst:
		return max(input.Amount, 1)
	case goal == 0 || input.Reading == rules.Drains:
		return 0
	case input.Reading == rules.Repeats:
		// The goal may be met within the first evaluation.
		return roundGoal(f.share() * input.Amount * input.Group.Rows())
	}
	in, out := input.Group.Rows(), f.winner.Group.Rows()
	if in == out {
		return goal
	}
	share := f.share()
	goal = share * in
	if input.Reading == rules.Streams && in > out {
		goal += f.context.CostModel.Constants().Risk * (in - out) * (1 - share)
	}
	return roundGoal(goal)
}

// roundGoal rounds up to a power of two, so that the many paths to a group share few winners.
func roundGoal(goal float64) float64 {
	_, exponent := math.Frexp(max(goal, 1))
	return math.Ldexp(1, exponent)
}
