package search

import (
	"math"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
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
	if s.restriction != nil {
		w = s.lowestUnplanned(w)
	}
	for seen := map[*winner]bool{w: true}; w.blocked != nil && !w.blocked.Found() && !seen[w.blocked]; seen[w] = true {
		if s.restriction != nil && s.restriction.lacked[w.Group] != "" && !w.blocked.Group.Exprs[0].Fallback {
			break
		}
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

// lowestUnplanned descends the query's own operators, as long as an input has no plan at all. What the engine lacks for
// an alternative that some rule has merely tried is not the cause.
func (s *search) lowestUnplanned(w *winner) *winner {
	for _, g := range w.Group.Exprs[0].Inputs {
		input := s.optimize(g, s.require(g, &physical.Required{}, 0, g.Props.Producers.Full()), math.Inf(1))
		if !input.Found() {
			return s.lowestUnplanned(input)
		}
	}
	return w
}
