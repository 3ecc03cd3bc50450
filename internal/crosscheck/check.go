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
	// interpreted, unless nil, is what the interpreter has found already.
	interpreted *oracle
}

// Trial is one way to plan a query.
type Trial struct {
	Workers int
	Stats   *stats.Set
	Disable []string
	// Operators and Capabilities are those of weir.Options.
	Operators    []string
	Capabilities physical.Capabilities
	Exhaustive   bool
	Budget       int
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
	// drawn says that the plan was not the best one.
	drawn bool
}

// Engine is where plans run.
type Engine uint8

// The engines.
const (
	OnReference Engine = iota
	OnPostgres
	OnDuckDB
)

// Checker checks cases, and counts what they exercise.
type Checker struct {
	Rules []*rules.Rule
	On    Engine
	// Postgres and DuckDB are peers. Each may be nil, unless plans run on it.
	Postgres *Postgres
	DuckDB   *DuckDB
	// Via, unless nil, gives the plan to run in place of each, as after a round trip through another form.
	Via func(ctx context.Context, cat catalog.Catalog, plan *physical.Plan) (*physical.Plan, error)
	// Strict takes DuckDB's own faults for failures, so that they are shrunk.
	Strict bool
	Counts
}

// The most rows that the oracle may compute, and a plan, which may be a very poor one.
const (
	oracleRows = 30_000
	planRows   = 300_000
)

// errTooLarge marks a plan that is so poor that it was stopped.
var errTooLarge = reference.ErrTooManyRows

// Check returns the first fault that it finds, or nil.
func (c *Checker) Check(ctx context.Context, one Case) *Failure {
	r := &run{Checker: c, Case: one, verdicts: map[string]error{}}
	switch err := r.askOracle(ctx); {
	case errors.Is(err, errTooLarge), errors.Is(err, errBadData):
		c.Skipped++
		return nil
	case errors.Is(err, errRefused):
		c.Refused++
		return nil
	case err != nil:
		return r.failure("the oracle", err)
	}
	c.Queries++
	if len(r.rows) == 0 {
		c.Empty++
	}
	if c.On != OnPostgres {
		switch err := r.askPeer(ctx); {
		case errors.Is(err, errRefused):
			c.Refused++
		case err != nil:
			return r.failure(peerStage, err)
		}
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

const peerStage = "the peer"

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
	oracle
	// verdicts has the outcome of each statement so far, since many plans are the same as SQL.
	verdicts map[string]error
}

func (r *run) failure(stage string, err error) *Failure {
	return &Failure{Case: Case{DB: r.DB, Query: r.Query}, Stage: stage, Err: err, Want: r.rows}
}

func (r *run) try(ctx context.Context, trial Trial) *Failure {
	normalized, plans, err := r.plan(ctx, trial)
	if errors.As(err, new(*search.NoPlanError)) && len(trial.Disable) > 0 {
		return nil
	} else if err != nil {
		return r.failure("planning", err)
	}
	if normalized != nil && trial.Workers == 1 && r.On == OnReference {
		if err := r.judge(r.interpret(ctx, normalized)); err != nil && !errors.Is(err, errTooLarge) {
			f := r.failure("the normalized query", err)
			f.Plan = explain.Logical(normalized, explain.Options{})
			return f
		}
	}
	for i, plan := range plans {
		stage, err := "validation", validate.Plan(plan)
		if err == nil {
			stage, err = "a plan", r.execute(ctx, plan)
		}
		if err != nil {
			f := r.failure(stage, err)
			f.Plan, f.drawn = explain.Text(plan, explain.Options{}), i > 0
			if f.drawn {
				f.Plan = fmt.Sprintf("(plan %d drawn from the memo)\n%s", i, f.Plan)
			}
			return f
		}
	}
	return nil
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

func (r *run) optimizer(trial Trial) (*weir.Optimizer, error) {
	options, err := r.options(trial)
	if err != nil {
		return nil, err
	}
	return weir.New(options)
}

func (r *run) options(trial Trial) (options weir.Options, err error) {
	options = weir.Options{
		Workers: trial.Workers, Estimator: stats.New(byName{trial.Stats}), Rules: r.Rules, Disable: trial.Disable,
		Exhaustive: trial.Exhaustive, Budget: trial.Budget, Observer: r.observe,
		Operators: trial.Operators, Capabilities: trial.Capabilities,
	}
	r.tune(&options)
	if trial.Enumerator != "" {
		options.Enumerator, err = joinorder.Named(trial.Enumerator)
	}
	return options, err
}

func (c *Checker) observe(e rules.Event) {
	validate.Observe(e)
	if e.Kind == rules.Fired {
		c.fire(e.Rule.Name(), 1)
	}
}

// byName finds a table's statistics in whichever schema a server has put it.
type byName struct{ *stats.Set }

func (s byName) Table(t *catalog.Table) *stats.Table { return s.Get(catalog.Name{Name: t.Name}) }
