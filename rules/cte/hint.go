package cte

import (
	"slices"

	"github.com/weir/weir/hint"
	"github.com/weir/weir/rules"
)

// hinted returns the choices that a hint on the CTE leaves, and ends the optimization if it leaves none.
func (s *shared) hinted(c *rules.Context, all []choice) (left []choice, forced bool) {
	h, ok := c.Query.Supply(s.cte)
	s.sharedByHint = ok && h.Supply != hint.Inline
	if !ok || h.Supply == hint.Shared {
		return all, false
	}
	wanted := fullKind
	for wanted.String() != string(h.Supply) {
		wanted++
	}
	left = slices.DeleteFunc(slices.Clone(all), func(c choice) bool { return c.kind != wanted })
	if len(left) == 0 {
		panic(rules.Abort{Err: &hint.Error{Hint: h, Reason: s.whyNot(wanted)}})
	}
	return left, true
}
