package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// call is one call of a rule.
type call struct {
	rule    *rules.Rule
	matched *group.Expr
	// prices says that a join method is asked for its price, outside any requirement.
	prices bool
	// timer is nil without an observer.
	timer *timer
}

type timer struct {
	start  time.Time
	nested time.Duration
}

// enter is not paired with leave by defer, so that a panic finds the rule that raised it.
func (s *search) enter(r *rules.Rule, matched *group.Expr) (outer call) {
	outer, s.running = s.running, call{rule: r, matched: matched}
	if s.config.Observer != nil {
		s.running.timer = &timer{start: time.Now()}
	}
	return outer
}

func (s *search) leave(outer call) {
	if s.running.timer != nil {
		s.report(outer.timer)
	}
	s.running = outer
}

func (s *search) report(outer *timer) {
	own := s.running.timer
	finished := rules.Event{Kind: rules.Finished, Elapsed: time.Since(own.start) - own.nested}
	if s.running.rule.IsPass() {
		finished.Query = s.context.Query
	}
	s.observe(finished)
	if outer != nil {
		outer.nested += time.Since(own.start)
	}
}

func (s *search) observe(e rules.Event) {
	e.Rule, e.Matched, e.Columns = cmp.Or(e.Rule, s.running.rule), s.running.matched, s.context.Columns
	s.config.Observer(e)
}

func (s *search) Fire(r *rules.Rule) {
	if s.config.Observer != nil {
		// The observer knows the rule by the copy in its list.
		at := slices.IndexFunc(s.config.Rules, func(own *rules.Rule) bool { return own.Name() == r.Name() })
		if at >= 0 {
			s.observe(rules.Event{Kind: rules.Fired, Rule: s.config.Rules[at]})
		}
	}
}

func (s *search) Decline(reason string) {
	if s.config.Observer != nil {
		s.observe(rules.Event{Kind: rules.Declined, Reason: reason})
	}
}

// ApplyRewrite returns what the first rewrite that applies makes of n, or nil. Its time counts as that of its pass.
func (s *search) ApplyRewrite(w *rules.Rewriter, walk rules.Walk, n *logical.Node) *logical.Node {
	const perColumn = 16
	outer := s.running.rule
	for _, r := range s.matching(n.Op).rewrites[walk] {
		s.running.rule = r.rule
		if after := r.apply(w, n); after != nil && after != n {
			s.rewrites++
			if s.rewrites > maxRewrites+perColumn*s.context.Columns.Len() {
				panic(rules.ErrLoops)
			}
			if s.config.Observer != nil {
				s.observe(rules.Event{Kind: rules.Fired, Before: n, After: after, Live: w.Live(n.Props().Cols)})
			}
			s.running.rule = outer
			return after
		}
	}
	s.running.rule = outer
	return nil
}

// ApplyExprRewrite returns e once no rewrite applies to its top.
func (s *search) ApplyExprRewrite(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	outer, folds := s.running.rule, s.folds
	s.countFold()
	for i := 0; i < len(s.exprRewrites[e.Op()]); i++ {
		r := &s.exprRewrites[e.Op()][i]
		s.running.rule = r.rule
		if after := r.apply(w, e); after != nil && after != e {
			if !after.Cols().SubsetOf(e.Cols()) {
				panic(rules.Abort{Err: &rules.Error{Rule: r.rule.Name(), Err: errStrayColumn}})
			}
			s.countFold()
			s.Fire(r.rule)
			e, i = after, -1
		}
	}
	s.running.rule, s.folds = outer, folds
	return e
}

// countFold blames the running rule for a loop: that has just rewritten an expression, or asks for one to be.
func (s *search) countFold() {
	s.folds++
	if s.folds > maxRewrites {
		panic(rules.ErrLoops)
	}
}

var errStrayColumn = errors.New("reads a column that the expression it replaces does not")

// maxRewrites is far more than one expression and those around it can need, or a plan beyond a few for each column.
const maxRewrites = 1 << 17

// recovered turns the value of a panic into an error that names the running rule.
func (s *search) recovered(value any) error {
	if abort, ok := value.(rules.Abort); ok {
		return abort.Err
	}
	err := fmt.Errorf("panic: %v", value)
	if value == any(rules.ErrLoops) {
		err = rules.ErrLoops
	}
	if s.running.rule == nil {
		return err
	}
	return &rules.Error{Rule: s.running.rule.Name(), Err: err}
}
