package search

import (
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// NoPlanError reports an operator that the enabled rules cannot implement.
type NoPlanError struct {
	// Operator and Requirement are as a plan shows them. Requirement is empty if nothing special was asked.
	Operator, Requirement string
	// Lacks, unless empty, is a capability that a rule would have needed.
	Lacks string
}

func (e *NoPlanError) Error() string {
	text := "no plan: no enabled rule implements " + e.Operator
	if e.Lacks != "" {
		return text + " without " + e.Lacks + ", which the engine lacks"
	}
	if e.Requirement == "" {
		return text
	}
	return text + " with " + e.Requirement + ", and no enforcer supplies that"
}

// noPlan follows the inputs that had no plan down to the cause.
func (s *search) noPlan(w *winner) error {
	for seen := map[*winner]bool{w: true}; w.blocked != nil && !w.blocked.Found() && !seen[w.blocked]; seen[w] = true {
		w = w.blocked
	}
	name := func(col scalar.ColID) string { return s.context.Columns.Get(col).Name }
	op := w.Group.Exprs[0].Op
	details, required := logical.Description{ColName: name}, logical.Description{ColName: name}
	if describer, ok := op.(logical.Describer); ok {
		describer.Describe(&details)
	}
	w.Requirement.Describe(&required)
	err := &NoPlanError{Operator: strings.TrimSpace(op.Name() + " " + details.String()), Requirement: required.String()}
	if s.restriction != nil {
		err.Lacks = s.restriction.lacked[w.Group]
	}
	return err
}
