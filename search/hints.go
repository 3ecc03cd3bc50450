package search

import (
	"context"
	"errors"
	"sort"

	"github.com/weir/weir/group"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search/internal/steer"
	"github.com/weir/weir/stats"
)

// obey resolves the hints of q, which the passes have normalized by now, and returns the estimation as they correct it.
func (s *search) obey(q *logical.Query, estimation stats.Estimation) (stats.Estimation, error) {
	s.guide = nil
	if len(q.Hints) == 0 {
		return estimation, nil
	}
	s.guide = new(steer.Guide)
	if err := s.guide.Resolve(q, s.context.Query); err != nil {
		return nil, err
	}
	s.context.Thorough = s.context.Thorough || s.guide.Forces()
	return s.guide.Correct(estimation), nil
}

func (s *search) Constrain(graph *joinorder.Graph, inputs []*group.Group) (unpriced bool) {
	if s.guide == nil {
		return s.unpricedJoins
	}
	s.guide.Constrain(graph, inputs)
	return s.unpricedJoins || s.guide.PicksOperators()
}

// blame turns the lack of a plan into an error that names the first hint with which there is none.
func (s *search) blame(ctx context.Context, q *logical.Query, err error) error {
	if _, noPlan := errors.AsType[*NoPlanError](err); !noPlan || len(q.Hints) == 0 {
		return err
	}
	quiet, trial := *s.config, *q
	quiet.Observer = nil
	var spent bool
	n := sort.Search(len(q.Hints), func(n int) bool {
		attempt := &search{config: &quiet, ruleSet: s.ruleSet}
		trial.Hints = q.Hints[:n]
		_, _, err := attempt.run(ctx, &trial)
		spent = spent || attempt.Spent()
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

func (s *search) allows(op physical.Operator, inputs []rules.Input) bool {
	var first *group.Group
	if len(inputs) > 0 {
		first = inputs[0].Group
	}
	return s.guide.Allows(op, s.running.matched, first)
}
