package crosscheck

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/sqlgen"
)

// tune makes options plan for the engine. On several workers they keep all their operators, which a dialect must be
// able to write too.
func (r *run) tune(o *weir.Options) {
	untuned := *o
	switch r.On {
	case OnPostgres:
		r.Postgres.weir.Tune(o)
	case OnDuckDB:
		duckdb.Tune(o)
	}
	if o.Workers > 1 {
		o.Disable, o.CostModel = untuned.Disable, untuned.CostModel
	}
}

// execute returns an error unless the plan gives a legal answer, or is declined.
func (r *run) execute(ctx context.Context, plan *physical.Plan) (err error) {
	if r.Via != nil {
		plan, err = r.Via(ctx, r.catalog, plan)
		if err != nil {
			return err
		}
	}
	switch r.On {
	case OnPostgres:
		err = r.runOnPostgres(ctx, plan)
	case OnDuckDB:
		err = r.runOnDuckDB(ctx, plan)
	default:
		err = r.judge(rowsOf(r.engineFor(inspector{plan.Columns, isFiltered(plan)}).Run(ctx, plan, r.Query.Params...)))
	}
	if errors.Is(err, errTooLarge) || errors.Is(err, sqlgen.ErrUnsupported) {
		r.Declined++
		return nil
	}
	r.Plans++
	return err
}

func (r *run) interpret(ctx context.Context, q *logical.Query) ([]row, error) {
	return rowsOf(r.engineFor(inspector{columns: q.Columns}).Interpret(ctx, q, r.Query.Params...))
}

func isFiltered(plan *physical.Plan) bool {
	for n := range plan.Root.All() {
		if len(n.Filters) > 0 {
			return true
		}
	}
	return false
}

func (r *run) engineFor(in inspector) *reference.Engine {
	engine := r.engine
	engine.Inspect = in.checkProps
	return &engine
}

func rowsOf(result *reference.Result, err error) ([]row, error) {
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// runAsSQL has a plan's statement judged, unless it has been already.
func (r *run) runAsSQL(plan *physical.Plan, dialect *sqlgen.Dialect, judge func(sqlgen.Statement) error) error {
	statement, err := sqlgen.Generate(plan, dialect, r.Query.Params...)
	if err != nil {
		return err
	}
	script := statement.String()
	verdict, known := r.verdicts[script]
	if !known {
		verdict = judge(statement)
		r.verdicts[script] = verdict
	}
	if verdict != nil {
		return fmt.Errorf("%w\n%s", verdict, script)
	}
	return nil
}

// judge returns an error unless a run has given a legal answer.
func (r *run) judge(rows []row, err error) error {
	rows, err = r.canonical(rows, err)
	if err != nil {
		return err
	}
	return r.Admits(rows)
}
