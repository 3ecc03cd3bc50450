package rules

import (
	"context"
	"slices"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/physical"
)

// Settings are what an optimization is asked to do.
type Settings struct {
	// Workers is the number of partitions to plan for, at least 1.
	Workers int
	// Exhaustive lifts the budgets: a rule adds every alternative, however hopeless.
	Exhaustive bool
	// UnorderedText says that the engine does not sort text by its bytes, so nothing may be concluded from that order.
	UnorderedText bool
	// UnorderedHashJoins says that the engine's hash joins keep the order of neither input.
	UnorderedHashJoins bool
	// Budget is how many expressions and offers may be made before the search settles for what it has. Zero is a
	// default that grows with the query.
	Budget    int
	CostModel cost.Model
	// Enumerator orders joins; nil is the default one.
	Enumerator joinorder.Enumerator
	Observer   Observer
}

// Context is what every rule knows of the optimization that it is part of.
type Context struct {
	Settings
	// Query is the query as the passes so far have left it.
	Query   *logical.Query
	Columns *logical.Columns
	// Memo is nil during the passes.
	Memo *memo.Memo
	// Thorough says that an implementation rule should offer even what the built-in prices make hopeless, since hints
	// or an engine's own cost model choose.
	Thorough bool

	ctx context.Context
	set *Set
	activation
	builder                Builder
	work, budget, maxDepth int
	states                 []any
	finishers              []func(*physical.Plan)
}

// NewContext starts the optimization of a query, which stays as it is.
func NewContext(ctx context.Context, q *logical.Query, set *Set, settings Settings) *Context {
	own := *q
	own.Columns = q.Columns.Fork()
	c := &Context{Settings: settings, Query: &own, Columns: own.Columns, ctx: ctx, set: set}
	_, builtIn := c.CostModel.(*cost.Profile)
	c.Workers, c.Thorough, c.builder.Context = max(c.Workers, 1), !builtIn, c
	return c
}

// Enabled reports whether a rule is switched on.
func (c *Context) Enabled(r *Rule) bool { return len(c.set.disabled) == 0 || !c.set.disabled[r] }

// Fire is called when a rewrite applies. If the rule is on, it records the firing and returns true.
func (c *Context) Fire(r *Rule) bool {
	if !c.Enabled(r) {
		return false
	}
	if c.Observer != nil {
		c.Observer(Event{Kind: Fired, Rule: r, Columns: c.Columns})
	}
	return true
}

// Decline tells an observer why the running rule does nothing.
func (c *Context) Decline(reason string) { c.observe(Event{Kind: Declined, Reason: reason}) }

// Unless is Decline if the condition fails, and returns whether it did:
//
//	if b.Unless(join.Op.Kind == logical.LeftJoin, "not a left join") {
//		return
//	}
func (c *Context) Unless(holds bool, reason string) bool {
	if !holds {
		c.Decline(reason)
	}
	return !holds
}

func (c *Context) observe(e Event) {
	if c.Observer != nil {
		e.Rule, e.Matched, e.Columns = c.rule, c.matched, c.Columns
		c.Observer(e)
	}
}

// Err returns an error once the optimization is cancelled. It is cheap, and long loops should ask.
func (c *Context) Err() error { return c.ctx.Err() }

// Spend charges work to the budget, and ends the optimization if it has been cancelled.
func (c *Context) Spend(work int) {
	c.work += work
	if err := c.ctx.Err(); err != nil {
		panic(Abort{err})
	}
}

// Work returns the work done so far.
func (c *Context) Work() int { return c.work }

// Spent reports whether the budget is used up. From then on nothing is explored, and the first plan found stands.
func (c *Context) Spent() bool { return c.work > c.budget }

// OnPlan has f called on the finished plan, to add what only a rule knows.
func (c *Context) OnPlan(f func(*physical.Plan)) { c.finishers = append(c.finishers, f) }

// State returns the optimization's one T, zero at first. It lets rules share work without global variables.
func State[T any](c *Context) *T {
	i := slices.IndexFunc(c.states, func(state any) bool {
		_, ok := state.(*T)
		return ok
	})
	if i < 0 {
		i, c.states = len(c.states), append(c.states, new(T))
	}
	return c.states[i].(*T)
}

// Explore runs the exploration rules on those expressions of g that have not met them yet, new ones included.
func (c *Context) Explore(g *group.Group) {
	for g.Explored < len(g.Exprs) && !c.Spent() {
		e := g.Exprs[g.Explored]
		g.Explored++
		explore, _ := c.set.matching(e.Op)
		for _, r := range explore {
			outer := c.enter(r, e)
			r.explore(&c.builder, e)
			c.leave(outer)
		}
	}
}
