package rules

import (
	"iter"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
)

// Match is an expression of the memo whose operator is a T.
type Match[T logical.Operator] struct {
	Op   T
	Expr *group.Expr
}

// Input returns the i-th input.
func (m Match[T]) Input(i int) *group.Group { return m.Expr.Inputs[i] }

// Group returns the group that holds the expression.
func (m Match[T]) Group() *group.Group { return m.Expr.Group }

// First matches the expression that made g, without exploring.
func First[T logical.Operator](g *group.Group) (Match[T], bool) {
	op, ok := g.Exprs[0].Op.(T)
	return Match[T]{op, g.Exprs[0]}, ok
}

// All explores g, and yields each of its expressions whose operator is a T.
func All[T logical.Operator](c *Context, g *group.Group) iter.Seq[Match[T]] {
	return func(yield func(Match[T]) bool) {
		c.Explore(g)
		for _, e := range g.Exprs {
			if op, ok := e.Op.(T); ok && !yield(Match[T]{op, e}) {
				return
			}
		}
	}
}
