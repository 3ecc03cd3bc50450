package search

import (
	"context"
	"errors"
	"sort"

	"github.com/weir/weir/group"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/internal/steer"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/stats"
)

// obey resolves the hints of q, which the passes have normalized by now, and returns the estimation as they correct it.
func (s *search) obey(q *logical.Query, estimation stats.Estimation) (stats.Estimation, error) {
	if s.guide = nil; len(q.Hints) == 0 {
		return estimation, nil
	}
	guide := rules.State[steer.Guide](s.Context)
	if err := guide.Resolve(q, s.Query); err != nil {
		return nil, err
	}
	if guide.Forces() {
		s.guide, s.Thorough = guide, true
	}
	return guide.Correct(estimation), nil
}

// blame turns the lack of a plan into an error that names the first hint with which there is none.
func (sr *Searcher) blame(ctx context.Context, q *logical.Query, err error) error {
	if _, noPlan := errors.AsType[*NoPlanError](err); !noPlan || len(q.Hints) == 0 {
		return err
	}
	quiet, trial := Searcher{Rules: sr.Rules, Settings: sr.Settings, Estimator: sr.Estimator}, *q
	quiet.Settings.Observer = nil
	var spent bool
	n := sort.Search(len(q.Hints), func(n int) bool {
		s := &search{}
		trial.Hints = q.Hints[:n]
		_, _, err := s.run(ctx, &quiet, &trial)
		spent = spent || s.Memo != nil && s.Spent()
		return err != nil
	})
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case n == 0:
		return err
	case spent:
		return &hint.Error{Hint: q.Hints[n-1], Reason: "the budget was spent before a plan obeyed it"}
	}
	return &hint.Error{Hint: q.Hints[n-1], Reason: steer.Obstacle(q.Hints[n-1])}
}

func (s *search) allows(op physical.Operator, inputs []rules.Input, implements *group.Expr) bool {
	var first *group.Group
	if len(inputs) > 0 {
		first = inputs[0].Group
	}
	return s.guide.Allows(op, implements, first)
}
