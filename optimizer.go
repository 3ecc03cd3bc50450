package weir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
	"github.com/weir/weir/stats"
)

// maxWorkers is the most partitions that a plan can be made for.
const maxWorkers = 1 << 16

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
	// Capabilities say which kinds of join, forms and functions the engine has. A plan has no others.
	Capabilities physical.Capabilities
	// Disable names rules to switch off. An implementation rule is named for its operator.
	Disable []string
	// Exhaustive lifts the budgets, and enters every join order into the memo.
	Exhaustive bool
	// Budget bounds the work: expressions made plus operators costed. Once it is spent, the best plan so far is
	// completed and returned. Zero is a default that grows with the query.
	Budget int
	// UnorderedText says that the engine does not sort text by its bytes, and may have its own rules of case.
	UnorderedText bool
	// UnorderedHashJoins says that the engine's hash joins keep the order of neither input.
	UnorderedHashJoins bool
	// Validate checks the input, the output of every rule and the finished plan, and fails with an error that names
	// the first that is malformed. It is several times slower, and meant for tests.
	Validate bool
	// Observer is told of each pass and rule.
	Observer rules.Observer
}

// Optimizer turns logical queries into physical plans. It is safe for concurrent use, and always gives the same plan
// for the same query.
type Optimizer struct {
	search func(ctx context.Context, q *logical.Query, keep bool) (*search.Result, error)
	// options are as New has completed them.
	options Options
}

// New returns an optimizer.
func New(o Options) (*Optimizer, error) {
	if o.Workers < 0 || o.Workers > maxWorkers {
		return nil, fmt.Errorf("%d workers: must be between 1 and %d", o.Workers, maxWorkers)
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
	if o.Validate {
		o.Observer = validate.Observer(o.Observer)
	}
	o.Rules, o.Disable, o.Operators = slices.Clone(o.Rules), slices.Clone(o.Disable), slices.Clone(o.Operators)
	settings := rules.Context{
		Workers: max(o.Workers, 1), Exhaustive: o.Exhaustive, CostModel: o.CostModel, Enumerator: o.Enumerator,
		UnorderedText: o.UnorderedText, UnorderedHashJoins: o.UnorderedHashJoins, Observed: o.Observer != nil,
	}
	if !o.Capabilities.IsZero() {
		o.Capabilities = o.Capabilities.Clone()
		settings.Engine = &o.Capabilities
	}
	run, err := search.New(search.Config{
		Context: settings, Rules: o.Rules, Disable: o.Disable, Operators: o.Operators,
		Estimator: o.Estimator, Budget: o.Budget, Observer: o.Observer,
	})
	if err != nil {
		return nil, err
	}
	return &Optimizer{run, o}, nil
}

// Optimize returns the cheapest plan for q, or the context's error once it is cancelled.
func (o *Optimizer) Optimize(ctx context.Context, q *logical.Query) (*physical.Plan, error) {
	result, err := o.run(ctx, q, false)
	if err != nil {
		return nil, err
	}
	return result.Plan, nil
}

// Search is Optimize for study. It is slower, since it costs every alternative in full, and keeps them all.
func (o *Optimizer) Search(ctx context.Context, q *logical.Query) (*search.Result, error) {
	return o.run(ctx, q, true)
}

func (o *Optimizer) run(ctx context.Context, q *logical.Query, keep bool) (*search.Result, error) {
	if q == nil || q.Root == nil || q.Columns == nil {
		return nil, errors.New("the query has no plan or no columns")
	}
	err := validate.Outline(q)
	if err == nil && o.options.Validate {
		err = validate.Query(q)
	}
	if err != nil {
		return nil, fmt.Errorf("the query is malformed: %w", err)
	}
	result, err := o.search(ctx, q, keep)
	if err != nil {
		return nil, o.firstFault(ctx, q, err)
	}
	if !o.options.Validate {
		return result, nil
	}
	if err := validate.Plan(result.Plan); err != nil {
		return nil, fmt.Errorf("the plan is malformed: %w", err)
	}
	return result, nil
}

// firstFault traces the fault of a rule to its cause, by optimizing again with Validate: without that, what one rule
// has broken is noticed only later, by another.
func (o *Optimizer) firstFault(ctx context.Context, q *logical.Query, err error) error {
	_, ofRule := errors.AsType[*rules.Error](err)
	if !ofRule || o.options.Validate || errors.Is(err, rules.ErrLoops) {
		return err
	}
	options := o.options
	options.Validate, options.Observer = true, nil
	careful, cause := New(options)
	if cause == nil {
		_, cause = careful.run(ctx, q, false)
	}
	return cmp.Or(cause, err)
}
