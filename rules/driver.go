package rules

import (
	"fmt"
	"math"
	"time"

	"github.com/weir/weir/group"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/physical"
)

// Driver is the side of a Context that the search uses to run rules.
type Driver struct {
	*Context
}

// activation is one call of a rule.
type activation struct {
	rule    *Rule
	matched *group.Expr
	// timer is nil without an observer.
	timer *timer
}

type timer struct {
	start  time.Time
	nested time.Duration
}

// enter is not paired with leave by defer, so that a panic finds the rule that raised it.
func (c *Context) enter(r *Rule, matched *group.Expr) (outer activation) {
	outer, c.activation = c.activation, activation{rule: r, matched: matched}
	if c.Observer != nil {
		c.timer = &timer{start: time.Now()}
	}
	return outer
}

func (c *Context) leave(outer activation) {
	if c.timer != nil {
		c.report(outer.timer)
	}
	c.activation = outer
}

func (c *Context) report(outer *timer) {
	finished := Event{Kind: Finished, Elapsed: time.Since(c.timer.start) - c.timer.nested}
	if c.rule.IsPass() {
		finished.Query = c.Query
	}
	c.observe(finished)
	if outer != nil {
		outer.nested += time.Since(c.timer.start)
	}
}

// RunPasses rewrites the query by each pass.
func (d Driver) RunPasses() error {
	for _, r := range d.set.passes {
		if err := d.Err(); err != nil {
			return err
		}
		outer := d.enter(r, nil)
		if err := r.pass(d.Context, d.Query); err != nil {
			return err
		}
		d.leave(outer)
	}
	return nil
}

// Load puts the query into an empty memo, sets the budget by its size, and returns its group.
func (d Driver) Load(m *memo.Memo) *group.Group {
	const baseBudget, budgetPerExpr, baseDepth, depthPerExpr = 100_000, 500, 1000, 4
	d.Memo = m
	root := m.Insert(d.Query.Root)
	d.budget, d.maxDepth = d.Budget, baseDepth+depthPerExpr*m.Size()
	switch {
	case d.Budget > 0:
	case d.Exhaustive:
		d.budget = math.MaxInt
	default:
		d.budget = baseBudget + budgetPerExpr*m.Size()
	}
	return root
}

// Implement has the enforcers and implementation rules make their offers for w to search, through b.
// Enforcers go first: they are cheap to cost, and their price then bounds the rest.
func (d Driver) Implement(b *Implementer, search Search, w *group.Winner) {
	b.Context, b.Requirement, b.Group, b.search = d.Context, w.Requirement, w.Group, search
	if len(b.Order) > 0 || b.Distribution.Kind != physical.Anywhere || b.Property != nil {
		d.offer(b, w, d.set.enforcers, nil)
	}
	// Rules yield improvements, so the newest expression tends to set the tightest bound.
	for i := len(w.Group.Exprs) - 1; i >= 0; i-- {
		if e := w.Group.Exprs[i]; !e.Superseded {
			_, implement := d.set.matching(e.Op)
			d.offer(b, w, implement, e)
		}
	}
}

func (d Driver) offer(b *Implementer, w *group.Winner, list []*Rule, e *group.Expr) {
	for _, r := range list {
		if d.Spent() && w.Found() {
			return
		}
		if b.Property == nil || r.takesProperty {
			outer := d.enter(r, e)
			r.implement(b, e)
			d.leave(outer)
		}
	}
}

// Finish lets the rules add to the plan.
func (d Driver) Finish(plan *physical.Plan) {
	for _, f := range d.finishers {
		f(plan)
	}
}

// Recovered turns the value of a panic into an error that names the running rule.
func (d Driver) Recovered(value any) error {
	if abort, ok := value.(Abort); ok {
		return abort.Err
	}
	err := fmt.Errorf("panic: %v", value)
	if value == any(ErrLoops) {
		err = ErrLoops
	}
	if d.rule == nil {
		return err
	}
	return &Error{Rule: d.rule.name, Err: err}
}
