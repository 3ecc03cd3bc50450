package rules

import (
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Observer is told of each step of an optimization, on its goroutine. Groups and expressions may be reused once the
// optimization returns, unless it keeps its memo.
type Observer func(Event)

// EventKind is what happened.
type EventKind uint8

// The kinds of event.
const (
	// Fired is a rewrite made, an expression yielded (Result) or an operator offered (Offer).
	Fired EventKind = iota
	// Declined is a rule that matched and gave a Reason for doing nothing.
	Declined
	// Finished ends a pass, with the Query after it, or one call of a rule. It has the time taken.
	Finished
)

// Event is one step of an optimization.
type Event struct {
	Kind EventKind
	Rule *Rule
	// Columns describes the columns of the expressions and the query.
	Columns *logical.Columns
	// Matched is the expression that the rule was called on. A rewrite or an enforcer has none.
	Matched, Result *group.Expr
	Offer           physical.Operator
	// Before and After are the node that a Rewrite was called on and the one that it returned, which must have
	// the Live columns.
	Before, After *logical.Node
	Live          scalar.ColSet
	Query         *logical.Query
	Reason        string
	// Elapsed leaves out the rules that ran meanwhile.
	Elapsed time.Duration
}

// Error is a fault of a rule.
type Error struct {
	Rule string
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("rule %s: %v", e.Rule, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// ErrLoops is the Err of a rule that keeps rewriting its own output.
var ErrLoops = errors.New("keeps rewriting its own output")

// Abort is a value to panic with, to end the optimization with an error from inside a rule.
type Abort struct {
	Err error
}
