package weir

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
	"github.com/weir/weir/stats"
)

// MaxWorkers is the most partitions that a plan can be made for.
const MaxWorkers = 1 << 16

// Options configure an Optimizer. The zero value plans for one worker, without statistics.
type Options struct {
	// Workers is the number of partitions to plan for.
	Workers int
	// Estimator is stats.New of the engine's statistics, or its own.
	Estimator stats.Estimator
	// CostModel defaults to cost.Default().
	CostModel cost.Model
	// Enumerator takes the place of the default join enumeration.
	Enumerator joinorder.Enumerator
	// Rules defaults to DefaultRules(). Append to those to add your own.
	Rules []*rules.Rule
	// Operators, unless nil, names all the physical operators that the engine has, as a plan shows them.
	Operators []string
	// Disable names rules to switch off. An implementation rule is named for its operator.
	Disable []string
	// Exhaustive lifts the budgets, and enters every join order into the memo.
	Exhaustive bool
	// Budget bounds the work: expressions made plus operators costed. Once it is spent, the best plan so far is
	// completed and returned. Zero is a default that grows with the query.
	Budget int
	// UnorderedText says that the engine does not sort text by its bytes.
	UnorderedText bool
	// UnorderedHashJoins says that the engine's hash joins keep the order of neither input.
	UnorderedHashJoins bool
	// Observer is told of each pass and rule.
	Observer rules.Observer
}

// Optimizer turns logical queries into physical plans. It is safe for concurrent use, and always gives the same plan
// for the same query.
type Optimizer struct {
	searcher search.Searcher
}

// New returns an optimizer.
func New(o Options) (*Optimizer, error) {
	if o.Workers < 0 || o.Workers > MaxWorkers {
		return nil, fmt.Errorf("%d workers: must be between 1 and %d", o.Workers, MaxWorkers)
	}
	if o.Budget < 0 {
		return nil, fmt.Errorf("budget %d: must not be negative", o.Budget)
	}
	if o.Estimator == nil {
		o.Estimator = stats.New(nil)
	}
	if o.CostModel == nil {
		o.CostModel = cost.Default()
	}
	if o.Rules == nil {
		o.Rules = DefaultRules()
	}
	if o.Operators != nil {
		lacking, err := rules.Lacking(o.Rules, o.Operators)
		if err != nil {
			return nil, err
		}
		o.Disable = append(lacking, o.Disable...)
	}
	set, err := rules.NewSet(o.Rules, o.Disable...)
	if err != nil {
		return nil, err
	}
	return &Optimizer{search.Searcher{Rules: set, Estimator: o.Estimator, Settings: rules.Settings{
		Workers: o.Workers, Exhaustive: o.Exhaustive, UnorderedText: o.UnorderedText, Budget: o.Budget,
		UnorderedHashJoins: o.UnorderedHashJoins, CostModel: o.CostModel, Enumerator: o.Enumerator, Observer: o.Observer,
	}}}, nil
}

// Optimize returns the cheapest plan for q, or the context's error once it is cancelled.
func (o *Optimizer) Optimize(ctx context.Context, q *logical.Query) (*physical.Plan, error) {
	if err := check(q); err != nil {
		return nil, err
	}
	return o.searcher.Optimize(ctx, q)
}

// Search is Optimize for study. It is slower, since it costs every alternative in full, and keeps them all.
func (o *Optimizer) Search(ctx context.Context, q *logical.Query) (*search.Result, error) {
	if err := check(q); err != nil {
		return nil, err
	}
	return o.searcher.Search(ctx, q)
}

func check(q *logical.Query) error {
	if q == nil || q.Root == nil || q.Columns == nil {
		return errors.New("the query has no plan or no columns")
	}
	return nil
}
