package rules

import (
	"reflect"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
)

// Explore returns a rule that is called once for each expression whose operator is a T, which may be an interface.
// Where it has yielded the matched operator over other inputs, as one that commutes a join does, it is not called on
// that.
func Explore[T logical.Operator](name string, apply func(b *Builder, m Match[T])) *Rule {
	return &Rule{name: name, kind: Exploration, root: reflect.TypeFor[T](), register: func(r *Rule, with registry) {
		with.AddExploration(r, r.root, func(b *Builder, e *group.Expr) { apply(b, Match[T]{e.Op.(T), e}) })
	}}
}

// Explore2 returns a rule that is called once for each T over each U in its first input, which is explored first.
func Explore2[T, U logical.Operator](name string, apply func(b *Builder, upper Match[T], lower Match[U])) *Rule {
	return Explore(name, func(b *Builder, upper Match[T]) {
		if len(upper.Expr.Inputs) == 0 {
			return
		}
		for lower := range All[U](b.Context, upper.Input(0)) {
			apply(b, upper, lower)
		}
	})
}

// Fallback returns an exploration rule that restates what the engine may be unable to run. It is called only for an
// engine that lists its operators or capabilities, but then even if the budget is spent. Only other fallbacks are called
// on what it makes, so no rule undoes it.
func Fallback[T logical.Operator](name string, apply func(b *Builder, m Match[T])) *Rule {
	r := Explore(name, apply)
	r.isFallback = true
	return r
}

// Builder adds what an exploration rule makes to the memo. It must not be kept.
type Builder struct {
	*Context
	// Matched is the expression that the rule was called on.
	Matched *group.Expr

	inputs []*group.Group
}

func (b *Builder) intern(into *group.Group, op logical.Operator, inputs []*group.Group) *group.Expr {
	// The copy keeps the caller's list on its stack.
	b.inputs = append(b.inputs[:0], inputs...)
	return b.Intern(into, op, b.inputs)
}

// Add returns the group of op over inputs: a new one, unless the memo has that expression or the same joins.
func (b *Builder) Add(op logical.Operator, inputs ...*group.Group) *group.Group {
	return b.intern(nil, op, inputs).Group
}

// AddSized is Add for a group whose number of rows the rule knows.
func (b *Builder) AddSized(rows float64, op logical.Operator, inputs ...*group.Group) *group.Group {
	g := b.Add(op, inputs...)
	g.SetRows(rows)
	return g
}

// AddSettled is Add for an operator that stands where it should, so that no rule moves its work further.
func (b *Builder) AddSettled(op logical.Operator, inputs ...*group.Group) *group.Group {
	return b.settle(nil, op, inputs).Group
}

// Yield adds op over inputs to the matched expression's group. It must give the same rows, and at least its columns.
func (b *Builder) Yield(op logical.Operator, inputs ...*group.Group) {
	b.intern(b.Matched.Group, op, inputs)
}

// YieldSettled is Yield for an operator whose work has been moved below it.
func (b *Builder) YieldSettled(op logical.Operator, inputs ...*group.Group) {
	b.settle(b.Matched.Group, op, inputs)
}

func (b *Builder) settle(into *group.Group, op logical.Operator, inputs []*group.Group) *group.Expr {
	before := b.Memo.Size()
	e := b.intern(into, op, inputs)
	e.Settled = e.Settled || b.Memo.Size() > before
	return e
}

// YieldTo is Yield to another group, and returns the expression. With a nil group it is Add.
func (b *Builder) YieldTo(g *group.Group, op logical.Operator, inputs ...*group.Group) *group.Expr {
	return b.intern(g, op, inputs)
}

// YieldGroup says that g has the matched expression's rows. It stands under a projection that no plan shows.
func (b *Builder) YieldGroup(g *group.Group) {
	if own := b.Matched.Group; g != own {
		b.Yield(logical.Project{Pass: own.Props.Cols}, g)
	}
}

// Supersede says that what the rule has yielded is always as good as the matched expression, which is not implemented.
func (b *Builder) Supersede() { b.Matched.Superseded = true }

// Provides reports whether g has the columns of an ordering.
func (b *Builder) Provides(g *group.Group, order logical.Ordering) bool {
	return order.Cols().SubsetOf(g.Props.Cols)
}
