package rules

import (
	"reflect"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
)

// Explore returns a rule that is called once for each expression whose operator is a T.
func Explore[T logical.Operator](name string, apply func(b *Builder, m Match[T])) *Rule {
	return &Rule{name: name, kind: Exploration, root: reflect.TypeFor[T](), explore: func(b *Builder, e *group.Expr) {
		apply(b, Match[T]{e.Op.(T), e})
	}}
}

// Explore2 returns a rule that is called once for each T over each U in its first input, which is explored first.
func Explore2[T, U logical.Operator](name string, apply func(b *Builder, upper Match[T], lower Match[U])) *Rule {
	return Explore(name, func(b *Builder, upper Match[T]) {
		for lower := range All[U](b.Context, upper.Input(0)) {
			apply(b, upper, lower)
		}
	})
}

// Builder adds what an exploration rule makes to the memo. It must not be kept.
type Builder struct {
	*Context
}

// Add returns the group of op over inputs, a new one unless the memo has that expression.
func (b *Builder) Add(op logical.Operator, inputs ...*group.Group) *group.Group {
	e, isNew := b.Memo.Add(op, inputs...)
	if isNew {
		b.made(e)
	}
	return e.Group
}

// AddSized is Add for a group whose number of rows the rule knows.
func (b *Builder) AddSized(rows float64, op logical.Operator, inputs ...*group.Group) *group.Group {
	g := b.Add(op, inputs...)
	g.SetRows(rows)
	return g
}

// AddTree returns the group of a whole tree, which must be normalized.
func (b *Builder) AddTree(n *logical.Node) *group.Group {
	before := len(b.Memo.Groups())
	root := b.Memo.Insert(n)
	for _, g := range b.Memo.Groups()[before:] {
		b.made(g.Exprs[0])
	}
	return root
}

// Yield adds op over inputs to the matched expression's group. It must give the same rows, and at least its columns.
func (b *Builder) Yield(op logical.Operator, inputs ...*group.Group) {
	b.YieldTo(b.matched.Group, op, inputs...)
}

// YieldTo is Yield to any group that has not been costed yet.
func (b *Builder) YieldTo(g *group.Group, op logical.Operator, inputs ...*group.Group) {
	if e, isNew := b.Memo.AddTo(g, op, inputs...); isNew {
		b.made(e)
		b.observe(Event{Kind: Fired, Result: e})
	}
}

// YieldGroup says that g has the matched expression's rows. It stands under a projection that leaves no trace in the plan.
func (b *Builder) YieldGroup(g *group.Group) {
	if own := b.matched.Group; g != own {
		b.Yield(logical.Project{Pass: own.Props.Cols}, g)
	}
}

// Supersede says that what the rule has yielded is always as good as the matched expression, which is then not implemented.
func (b *Builder) Supersede() { b.matched.Superseded = true }

// Provides reports whether g has the columns of an ordering.
func (b *Builder) Provides(g *group.Group, order logical.Ordering) bool {
	return order.Cols().SubsetOf(g.Props.Cols)
}

// maxBred is the size of a group past which a rule that still matches its own output is taken to loop.
const maxBred = 1 << 15

func (b *Builder) made(e *group.Expr) {
	e.Rule, e.From, e.Depth = b.rule.name, b.matched, b.matched.Depth+1
	b.Spend(1)
	if int(e.Depth) > b.maxDepth || len(e.Group.Exprs) > maxBred && e.From.Rule == e.Rule {
		panic(ErrLoops)
	}
}
