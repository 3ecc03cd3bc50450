package search

import (
	"strings"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// NoPlanError reports an operator that the enabled rules cannot implement.
type NoPlanError struct {
	// Operator and Requirement are as a plan shows them. Requirement is empty if nothing special was asked.
	Operator, Requirement string
}

func (e *NoPlanError) Error() string {
	if e.Requirement == "" {
		return "no plan: no enabled rule implements " + e.Operator
	}
	return "no plan: no enabled rule implements " + e.Operator + " with " + e.Requirement + ", and no enforcer supplies that"
}

// noPlan follows the inputs that had no plan down to the cause.
func (s *search) noPlan(w *group.Winner) error {
	for seen := map[*group.Winner]bool{w: true}; w.Blocked != nil && !w.Blocked.Found() && !seen[w.Blocked]; seen[w] = true {
		w = w.Blocked
	}
	name := func(col scalar.ColID) string { return s.Columns.Get(col).Name }
	op, details, required := w.Group.Exprs[0].Op, logical.Description{ColName: name}, logical.Description{ColName: name}
	if describer, ok := op.(logical.Describer); ok {
		describer.Describe(&details)
	}
	w.Requirement.Describe(&required)
	return &NoPlanError{strings.TrimSpace(op.Name() + " " + details.String()), required.String()}
}
