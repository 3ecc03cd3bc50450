package explain

import (
	"fmt"
	"strconv"

	"github.com/weir/weir/group"
)

// ties reports whether two costs differ by no more than the order in which their parts were added.
func ties(c, best group.Candidate) bool { return c.Cost-best.Cost <= 1e-9*best.Cost }

// whyLost splits the gap between a candidate and the winner into the operator's own work and its inputs. It works on
// the figures as they are shown, so that they add up.
func whyLost(c, best group.Candidate) string {
	gap := shown(c.Cost) - shown(best.Cost)
	if ties(c, best) {
		return "A tie: it costs the same as the chosen one."
	}
	if gap == 0 {
		return "Nearly a tie: it costs less than 0.1 more."
	}
	inputs := shown(inputCost(c) - inputCost(best))
	return fmt.Sprintf("It costs %s more: %s for its own work, and %s for its inputs.",
		formatCost(gap), moreOrLess(shown(gap-inputs)), moreOrLess(inputs))
}

// shown rounds a cost as formatCost does.
func shown(cost float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(cost, 'f', 1, 64), 64)
	return rounded
}

func moreOrLess(gap float64) string {
	switch {
	case gap > 0:
		return formatCost(gap) + " more"
	case gap < 0:
		return formatCost(-gap) + " less"
	}
	return "the same"
}

func inputCost(c group.Candidate) (cost float64) {
	for _, input := range c.Inputs {
		cost += input.Best.Cost * input.Times
	}
	return cost
}
