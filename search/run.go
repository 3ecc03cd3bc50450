package search

import (
	"context"
	"math"
	"sync"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/slab"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search/internal/steer"
	"github.com/weir/weir/stats"
)

// Config is what a search is asked to do. weir.Options describes its fields, and gives them their defaults.
type Config struct {
	// Context has the settings that rules read. The search fills in the rest of a copy.
	Context            rules.Context
	Rules              []*rules.Rule
	Disable, Operators []string
	Estimator          stats.Estimator
	Budget             int
	Observer           rules.Observer
}

// New returns the function that optimizes queries, which is safe for concurrent use. With keep it costs every
// alternative in full, and its Result has them all; without, only the Plan.
func New(c Config) (func(ctx context.Context, q *logical.Query, keep bool) (*Result, error), error) {
	set, err := newRuleSet(c.Rules, c.Disable, c.Operators)
	if err != nil {
		return nil, err
	}
	if err := checkCapabilities(c.Context.Engine, c.Rules); err != nil {
		return nil, err
	}
	c.Context.JoinFilters = set.Has("JoinFilter")
	var idle sync.Pool
	return func(ctx context.Context, q *logical.Query, keep bool) (*Result, error) {
		s, reused := idle.Get().(*search)
		if !reused {
			s = &search{config: &c, ruleSet: set}
		}
		s.keep = keep
		root, plan, err := s.run(ctx, q)
		switch {
		case err != nil:
			return nil, s.blame(ctx, q, err)
		case keep:
			return s.result(root, plan), nil
		}
		idle.Put(s)
		return &Result{Plan: plan}, nil
	}, nil
}

// search is the state of one optimization, and the rules.Host of its rules. Its memory is reused by the next, unless a
// Result keeps it.
type search struct {
	config *Config
	*ruleSet
	// keep turns pruning off, and records every candidate.
	keep bool
	ctx  context.Context

	context rules.Context
	builder rules.Builder
	running call
	// guide is nil without hints.
	guide     *steer.Guide
	finishers []func(*physical.Plan)
	// restriction is nil for an engine that can run everything.
	restriction *restriction

	memo         memo.Memo
	requirements requirements
	// groups is indexed by ID, and revision counts the changes to groups that had been costed.
	groups   []progress
	revision int
	// frames[:depth] are the winners being searched for.
	frames []*frame
	depth  int
	size   cost.Size

	// work counts the expressions and offers made. A rule that derives more than maxDepth in a chain is taken to loop.
	work, budget, maxDepth int
	// rewrites counts those of nodes, and folds the calls of rewrites on the way to the current expression.
	rewrites, folds int
	counts          Counts

	winnerSlab slab.Slab[winner]
	inputSlab  slab.Slab[group.Input]
}

func (s *search) run(ctx context.Context, written *logical.Query) (root *winner, plan *physical.Plan, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = s.recovered(value)
		}
	}()
	q := s.start(ctx, written)
	for _, pass := range s.passes {
		s.spend(0)
		outer := s.enter(pass.rule, nil)
		if err := pass.apply(&s.context, q); err != nil {
			return nil, nil, err
		}
		s.leave(outer)
		if p := q.Root.Props(); !p.Outer.Empty() || !q.Needs().SubsetOf(p.Cols) {
			return nil, nil, &rules.Error{Rule: pass.rule.Name(), Err: errLosesColumns}
		}
	}
	estimation, err := s.obey(written, s.config.Estimator.Begin(q.Columns))
	if err != nil {
		return nil, nil, err
	}
	s.memo.Reset(estimation)
	s.context.Memo = &s.memo
	top := s.memo.Insert(q.Root)
	s.setBudget()

	required := physical.Required{Order: q.Order, Distribution: physical.Distribution{Kind: physical.Single}}
	root = s.optimize(top, s.require(top, &required, 0, logical.ProducerSet{}), math.Inf(1))
	if !root.Found() {
		return nil, nil, s.noPlan(root)
	}
	plan = s.plan(&root.Winner, best{})
	s.spend(0) // the rules that finish a plan do not look at the context
	return root, plan, nil
}

// start forgets the last query, and returns a copy of the next for the passes to change.
func (s *search) start(ctx context.Context, written *logical.Query) *logical.Query {
	q := *written
	q.Columns = written.Columns.Fork()
	s.ctx, s.context, s.builder.Context = ctx, s.config.Context, &s.context
	s.context.Host, s.context.Query, s.context.Columns, s.context.Thorough = s, &q, q.Columns, s.context.Exhaustive
	s.finishers, s.groups, s.counts = s.finishers[:0], s.groups[:0], Counts{}
	s.work, s.budget, s.rewrites = 0, math.MaxInt, 0
	s.restrict(written)
	s.requirements.reset()
	s.winnerSlab.Reset()
	s.inputSlab.Reset()
	return &q
}

// setBudget makes the bounds grow with the query, which the memo holds by now.
func (s *search) setBudget() {
	const baseBudget, budgetPerExpr, baseDepth, depthPerExpr = 100_000, 500, 1000, 4
	s.maxDepth = baseDepth + depthPerExpr*s.memo.Size()
	if s.config.Budget > 0 {
		s.budget = s.config.Budget
	} else if !s.context.Exhaustive {
		s.budget = baseBudget + budgetPerExpr*s.memo.Size()
	}
}

// spend charges work to the budget, and ends the optimization if it has been cancelled.
func (s *search) spend(work int) {
	s.work += work
	if err := s.ctx.Err(); err != nil {
		panic(rules.Abort{Err: err})
	}
}

func (s *search) Spent() bool { return s.work > s.budget }

func (s *search) Err() error { return s.ctx.Err() }

func (s *search) OnPlan(f func(*physical.Plan)) { s.finishers = append(s.finishers, f) }
