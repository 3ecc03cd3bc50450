package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/search"
	"github.com/weir/weir/stats"
)

// Case is a query on a database, with the ways to plan it.
type Case struct {
	DB     *querygen.Database
	Query  *querygen.Query
	Trials []Trial
}

// Trial is one way to plan a query.
type Trial struct {
	Workers    int
	Stats      *stats.Set
	Disable    []string
	Exhaustive bool
	Budget     int
	// Enumerator names one of joinorder's, or is empty for the default.
	Enumerator string
	// Draws is how many plans are drawn from the memo, beside the best, with Seed.
	Draws int
	Seed  uint64
}

// Failure is a case that went wrong.
type Failure struct {
	// Case has only the trial that failed, if one did.
	Case
	// Stage says what went wrong, and Err how.
	Stage string
	Err   error
	// Want is the oracle's answer, and Plan the text of the plan at fault. Either may be missing.
	Want [][]scalar.Value
	Plan string
}

// Checker checks cases, and counts what they exercise.
type Checker struct {
	Rules []*rules.Rule
	// Peers are asked in turn, until one agrees with the oracle.
	Peers []Peer
	// Execute, if set, runs the plans in place of the reference engine. It may decline one with ErrRefused.
	Execute func(context.Context, Case, *physical.Plan) ([][]scalar.Value, error)
	Counts

	loaded []*querygen.Database
}

// Counts tell how much was checked.
type Counts struct {
	// Queries were checked, Empty of them with no rows. Skipped ones were too large for the oracle.
	Queries, Empty, Skipped int
	// Refused counts the queries that no peer could run, and Overruled those on which one peer was wrong and a later one right.
	Refused, Overruled int
	Plans              int
	Fired              map[string]int
}

// The most rows that the oracle may compute, and a plan, which may be a very poor one.
const (
	oracleRows = 30_000
	planRows   = 300_000
)

// Check returns the first fault that it finds, or nil.
func (c *Checker) Check(ctx context.Context, one Case) *Failure {
	r := &run{Checker: c, Case: one, engine: reference.Engine{Inspect: checkProps}}
	if err := r.askOracle(ctx); errors.Is(err, reference.ErrTooManyRows) || errors.Is(err, errBadData) {
		c.Skipped++
		return nil
	} else if err != nil {
		return r.failure("the oracle", err)
	}
	if c.Queries++; len(r.rows) == 0 {
		c.Empty++
	}
	if err := r.askPeers(ctx); err != nil {
		return r.failure(peerStage, err)
	}
	r.engine.MaxRows = planRows
	for _, trial := range one.Trials {
		if f := r.try(ctx, trial); f != nil {
			f.Trials = []Trial{trial}
			return f
		}
	}
	return nil
}

// errBadData marks a database that breaks its own constraints, as some do that shrinking tries.
var errBadData = errors.New("bad data")

func load(db *querygen.Database) (catalog.Catalog, *reference.Store, error) {
	cat := catalog.NewMemory()
	store := reference.NewStore(cat)
	for _, t := range db.Tables {
		cat.Put(t.Table)
		if err := store.Insert(t.Table, t.Rows); err != nil {
			return nil, nil, fmt.Errorf("%w: %w", errBadData, err)
		}
	}
	return cat, store, nil
}

func bind(cat catalog.Catalog, sql string) (*logical.Query, error) {
	q, err := frontend.Bind(cat, sql)
	if err != nil {
		return nil, err
	}
	return q, validate.Query(q)
}

// run is the check of one case.
type run struct {
	*Checker
	Case
	Answer
	query  *logical.Query
	engine reference.Engine
}

func (r *run) failure(stage string, err error) *Failure {
	return &Failure{Case: Case{DB: r.DB, Query: r.Query}, Stage: stage, Err: err, Want: r.rows}
}

func (r *run) askOracle(ctx context.Context) error {
	cat, store, err := load(r.DB)
	if err != nil {
		return err
	}
	if r.query, err = bind(cat, r.Query.SQL); err != nil {
		return err
	}
	r.engine.Source, r.engine.MaxRows = store, oracleRows
	result, err := r.engine.Interpret(ctx, r.query, r.Query.Params...)
	if err != nil {
		return err
	}
	r.Answer = Answer{rows: result.Rows, legal: result.Rows, decided: r.Query.Decided, sorted: r.Query.Sorted}
	if r.Query.Unlimited == "" {
		return nil
	}
	unlimited, err := bind(cat, r.Query.Unlimited)
	if err != nil {
		return err
	}
	if result, err = r.engine.Interpret(ctx, unlimited, r.Query.Params...); err == nil {
		r.legal = result.Rows
	}
	return err
}

func (r *run) try(ctx context.Context, trial Trial) *Failure {
	normalized, plans, err := r.plan(ctx, trial)
	if errors.As(err, new(*search.NoPlanError)) && len(trial.Disable) > 0 {
		return nil
	} else if err != nil {
		return r.failure("planning", err)
	}
	if normalized != nil && trial.Workers == 1 {
		if err := r.judge(r.engine.Interpret(ctx, normalized, r.Query.Params...)); err != nil {
			f := r.failure("the normalized query", err)
			f.Plan = explain.Logical(normalized, explain.Options{})
			return f
		}
	}
	for i, plan := range plans {
		r.Plans++
		stage, err := "validation", validate.Plan(plan)
		if err == nil {
			stage, err = "a plan", r.judge(r.execute(ctx, plan))
		}
		if err != nil {
			f := r.failure(stage, err)
			if f.Plan = explain.Text(plan, explain.Options{}); i > 0 {
				f.Plan = fmt.Sprintf("(plan %d drawn from the memo)\n%s", i, f.Plan)
			}
			return f
		}
	}
	return nil
}

func (r *run) execute(ctx context.Context, plan *physical.Plan) (*reference.Result, error) {
	if r.Execute == nil {
		return r.engine.Run(ctx, plan, r.Query.Params...)
	}
	rows, err := r.Execute(ctx, r.Case, plan)
	return &reference.Result{Rows: rows}, err
}

func (r *run) judge(result *reference.Result, err error) error {
	if errors.Is(err, reference.ErrTooManyRows) || errors.Is(err, ErrRefused) {
		r.Plans--
		return nil
	} else if err != nil {
		return err
	}
	return r.Admits(result.Rows)
}

// plan returns the best plan and those drawn. Only a search that keeps its memo gives the normalized query.
func (r *run) plan(ctx context.Context, trial Trial) (*logical.Query, []*physical.Plan, error) {
	optimizer, err := r.optimizer(trial)
	if err != nil {
		return nil, nil, err
	}
	if trial.Draws == 0 {
		plan, err := optimizer.Optimize(ctx, r.query)
		return nil, []*physical.Plan{plan}, err
	}
	result, err := optimizer.Search(ctx, r.query)
	if err != nil {
		return nil, nil, err
	}
	plans, source := []*physical.Plan{result.Plan}, rand.New(rand.NewPCG(trial.Seed, 0))
	for range trial.Draws {
		plans = append(plans, result.RandomPlan(source))
	}
	return result.Query, plans, nil
}

func (c *Checker) optimizer(trial Trial) (_ *weir.Optimizer, err error) {
	options := weir.Options{
		Workers: trial.Workers, Estimator: stats.New(trial.Stats), Rules: c.Rules, Disable: trial.Disable,
		Exhaustive: trial.Exhaustive, Budget: trial.Budget, Observer: c.observe,
	}
	if trial.Enumerator != "" {
		if options.Enumerator, err = joinorder.Named(trial.Enumerator); err != nil {
			return nil, err
		}
	}
	return weir.New(options)
}

func (c *Checker) observe(e rules.Event) {
	validate.Observe(e)
	if e.Kind == rules.Fired {
		if c.Fired == nil {
			c.Fired = map[string]int{}
		}
		c.Fired[e.Rule.Name()]++
	}
}
