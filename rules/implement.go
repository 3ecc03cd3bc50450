package rules

import (
	"reflect"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// Implement returns a rule that is called for each expression whose operator is a T, once for each requirement on its
// group. It offers only operators that meet the requirement.
func Implement[T logical.Operator](name string, apply func(b *Implementer, m Match[T])) *Rule {
	r := implementation(name, func(b *Implementer, e *group.Expr) { apply(b, Match[T]{e.Op.(T), e}) })
	r.kind, r.root = Implementation, reflect.TypeFor[T]()
	return r
}

// Enforce returns a rule that is called for each group of which something is required.
// It offers an operator over the same group with a weaker requirement.
func Enforce(name string, apply func(b *Implementer)) *Rule {
	return implementation(name, func(b *Implementer, _ *group.Expr) { apply(b) })
}

func implementation(name string, apply func(*Implementer, *group.Expr)) *Rule {
	return &Rule{name: name, kind: Enforcement, operators: []string{name}, register: func(r *Rule, with registry) {
		with.AddImplementation(r, r.root, r.takesProperty, apply)
	}}
}

// Implementer takes the offers of an implementation rule or an enforcer. It must not be kept.
type Implementer struct {
	*Context
	// Requirement is what is asked of Group. Its order has been reduced by the group's dependencies.
	*group.Requirement
	Group *group.Group

	inputs []Input
}

// Offer proposes op over inputs for the requirement. The inputs are optimized at once, as far as the best offer so far
// allows.
func (b *Implementer) Offer(op physical.Operator, inputs ...Input) {
	// The copy keeps the caller's list on its stack.
	b.inputs = append(b.inputs[:0], inputs...)
	b.Propose(op, b.inputs)
}

// Single returns the requirement that rows be on one worker and in the given order.
func (b *Implementer) Single(order logical.Ordering) physical.Required {
	return physical.Required{Order: order, Distribution: physical.Distribution{Kind: physical.Single}}
}

// Accepts reports whether rows in the given order and distribution meet the requirement.
func (b *Implementer) Accepts(order logical.Ordering, spread physical.Distribution) bool {
	return spread.Satisfies(b.Distribution, b.Group.Props) && b.Group.Props.Satisfies(order, b.Order)
}

// Input is a group with what an operator requires of it, and how it reads it.
type Input struct {
	// Group is nil in a Figure.
	Group    *group.Group
	Required physical.Required
	Reading  Reading
	// Amount is the number of rows for ReadsFirst, of evaluations for Repeats, or a Figure's value.
	Amount float64
	// Unenforced withdraws the offer if the input's best plan ends in an enforcer.
	Unenforced bool
	// Passing, unless zero, is the share of rows that a run-time filter leaves to an enforcer on top of the input.
	Passing float64
	// Adds are producers in force for this input alone.
	Adds logical.ProducerSet
}

// Reading is how an operator's row goal reaches an input.
type Reading uint8

// The ways to read an input.
const (
	Drains Reading = iota
	Streams
	StreamsEvenly
	ReadsFirst
	Repeats
)

// Drain is an input that is read to its end before the first row comes out.
func Drain(g *group.Group, required physical.Required) Input {
	return Input{Group: g, Required: required}
}

// Stream is an input that is read only as far as the output is. Where rows are discarded, a risk is added.
func Stream(g *group.Group, required physical.Required) Input {
	return Input{Group: g, Required: required, Reading: Streams}
}

// StreamEvenly is Stream for an operator that discards no row, though it may yield fewer.
func StreamEvenly(g *group.Group, required physical.Required) Input {
	return Input{Group: g, Required: required, Reading: StreamsEvenly}
}

// ReadFirst is an input of which only so many rows are read.
func ReadFirst(rows float64, g *group.Group, required physical.Required) Input {
	return Input{Group: g, Required: required, Reading: ReadsFirst, Amount: rows}
}

// Repeat is an input that is evaluated so many times for the whole output.
func Repeat(times float64, g *group.Group, required physical.Required) Input {
	return Input{Group: g, Required: required, Reading: Repeats, Amount: times}
}

// Figure is no input, but a number for the operator's Cost method: see cost.Size.
func Figure(value float64) Input { return Input{Amount: value} }

// Under returns the input with more producers in force.
func (in Input) Under(producers logical.ProducerSet) Input {
	in.Adds = producers
	return in
}
