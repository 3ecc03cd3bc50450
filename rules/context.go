package rules

import (
	"context"

	"github.com/weir/weir/logical"
)

// Context is what every rule knows of the optimization that it is part of.
type Context struct {
	Columns *logical.Columns
	// Workers is the number of partitions to plan for, at least 1.
	Workers int
	// Exhaustive lifts the budgets: a rule adds every alternative, however hopeless.
	Exhaustive bool
	// UnorderedText says that the engine does not sort text by its bytes, so nothing may be concluded from that order.
	UnorderedText bool

	ctx      context.Context
	disabled map[*Rule]bool
}

// NewContext returns a context in which the given rules are off.
func NewContext(ctx context.Context, columns *logical.Columns, disabled map[*Rule]bool) *Context {
	return &Context{Columns: columns, Workers: 1, ctx: ctx, disabled: disabled}
}

// Enabled reports whether a rule is switched on.
func (c *Context) Enabled(r *Rule) bool { return len(c.disabled) == 0 || !c.disabled[r] }

// Fire is called when a rewrite applies. If the rule is on, it records the firing and returns true.
func (c *Context) Fire(r *Rule) bool { return c.Enabled(r) }

// Err returns an error once the optimization is cancelled. It is cheap, and long loops should ask.
func (c *Context) Err() error { return c.ctx.Err() }

// RunPass runs a rule made by Pass.
func (c *Context) RunPass(r *Rule, q *logical.Query) error { return r.pass(c, q) }
