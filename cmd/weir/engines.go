package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const (
	referenceEngine = "reference"
	duckdbEngine    = "duckdb"
	postgresEngine  = "postgres"
	trinoEngine     = "trino"
)

// sqlEngine returns the dialect of an engine, and what sets its costs and operators. The reference engine has neither.
func sqlEngine(name string) (*sqlgen.Dialect, func(*weir.Options)) {
	switch name {
	case duckdbEngine:
		return sqlgen.DuckDB, duckdb.Tune
	case postgresEngine:
		return sqlgen.Postgres, postgres.Tune
	case trinoEngine:
		return sqlgen.Trino, trino.Tune
	}
	return nil, func(*weir.Options) {}
}

// engineFor returns the engine that was asked for, or else the one that holds all the query's tables and can run it.
func (j *job) engineFor(asked string) string {
	if asked != "" {
		return asked
	}
	if j.source.database == nil || slices.ContainsFunc(j.Tables, j.inMemory) || j.SearchesText() {
		return referenceEngine
	}
	return j.source.database.kind
}

func (j *job) inMemory(t *catalog.Table) bool { return !j.source.IsExternal(t) }

// optionsFor returns the options for a plan that is to run on an engine. A server knows its collation and its workers.
func (j *job) optionsFor(engineName string) weir.Options {
	options := j.options
	options.Disable = slices.Clone(options.Disable)
	_, tune := sqlEngine(engineName)
	if db := j.source.database; db != nil && db.kind == engineName {
		tune = db.Tune
	}
	tune(&options)
	return withoutForeignRules(options)
}

// optimizer returns the same one for all the queries, so that it reuses its memory.
func (j *job) optimizer(engineName string) (optimizer *weir.Optimizer, err error) {
	optimizer = j.optimizers[engineName]
	if optimizer == nil {
		optimizer, err = weir.New(j.optionsFor(engineName))
		j.optimizers[engineName] = optimizer
	}
	return optimizer, err
}

func (j *job) plan(ctx context.Context, engineName string) (*physical.Plan, error) {
	optimizer, err := j.optimizer(engineName)
	if err != nil {
		return nil, err
	}
	return optimizer.Optimize(ctx, j.Query.Query)
}

// statement plans the query for an engine, and writes the plan in its SQL.
func (j *job) statement(ctx context.Context, engineName string, params []scalar.Value) (sqlgen.Statement, error) {
	if j.SearchesText() {
		return sqlgen.Statement{}, fmt.Errorf("%s cannot run MATCH, SEARCH or score(); use weir run --engine reference",
			engineName)
	}
	plan, err := j.plan(ctx, engineName)
	if err != nil {
		return sqlgen.Statement{}, err
	}
	dialect, _ := sqlEngine(engineName)
	if db := j.source.database; db != nil && db.kind == engineName {
		dialect = db.Dialect()
	}
	return sqlgen.GenerateContext(ctx, plan, dialect, params...)
}

// rows plans and runs the query on an engine. The tables in memory are changed by the reference engine alone.
func (j *job) rows(ctx context.Context, engineName string) (engine.Rows, error) {
	for _, t := range j.Tables {
		if _, err := j.source.declared.Relation(t.FullName()); err == nil && j.inMemory(t) && j.source.Len(t) == 0 {
			return nil, fmt.Errorf("table %q is in the schema, but not in the data", t.FullName())
		}
	}
	if engineName == referenceEngine || j.Writes() {
		return j.referenceRows(ctx)
	}
	db, err := j.host(ctx, engineName)
	if err != nil {
		return nil, err
	}
	params, err := j.Params(j.params)
	if err != nil {
		return nil, err
	}
	statement, err := j.statement(ctx, engineName, params)
	if err != nil {
		return nil, err
	}
	if embedded, ok := db.(*duckdb.DB); ok {
		return embedded.Stream(ctx, statement), nil
	}
	return db.Run(ctx, statement), nil
}

// host returns a database of an engine that has the query's tables. Those in memory are copied to a DuckDB.
func (j *job) host(ctx context.Context, engineName string) (engine.Database, error) {
	src := j.source
	switch {
	case src.database != nil && src.database.kind == engineName && !slices.ContainsFunc(j.Tables, j.inMemory):
		return src.database.Database, nil
	case engineName != duckdbEngine:
		return nil, wrongCallf("--engine %s needs --db %[1]s://..., with all the query's tables in it", engineName)
	case slices.ContainsFunc(j.Tables, src.IsExternal):
		return nil, wrongCallf(
			"--engine duckdb needs all the query's tables in memory, or all in --data or a DuckDB file",
		)
	}
	return src.copyToDuckDB(ctx, j.WithViews())
}

func (s *source) copyToDuckDB(ctx context.Context, tables []*catalog.Table) (_ *duckdb.DB, err error) {
	if s.scratch == nil {
		s.scratch, err = duckdb.OpenMemory()
		if err != nil {
			return nil, err
		}
		if err := s.scratch.SetTimeZone(s.settings.Zone().String()); err != nil {
			return nil, err
		}
	}
	for _, t := range tables {
		// A table that is made anew is another value.
		if version, ok := s.copied[t]; ok && version == s.Version(t) {
			continue
		}
		rows, err := s.AllRows(ctx, t)
		if err == nil {
			err = s.scratch.Load(ctx, t, rows)
		}
		if err != nil {
			return nil, err
		}
		s.copied[t] = s.Version(t)
	}
	return s.scratch, nil
}

func (j *job) referenceRows(ctx context.Context) (engine.Rows, error) {
	plan, err := j.plan(ctx, referenceEngine)
	if err != nil {
		return nil, err
	}
	result, err := j.runOnReference(ctx, plan)
	if err != nil {
		return nil, err
	}
	return func(yield func([]scalar.Value, error) bool) {
		for _, row := range result.Rows {
			if !yield(row, nil) {
				return
			}
		}
	}, nil
}

func (j *job) runOnReference(ctx context.Context, plan *physical.Plan) (*reference.Result, error) {
	if err := j.source.CheckWritable(j.Query.Query); err != nil {
		return nil, fmt.Errorf("%w; weir sql prints the statement for you to run", err)
	}
	params, err := j.Params(j.params)
	err = cmp.Or(err, j.CheckOrders())
	if err != nil {
		return nil, err
	}
	return j.source.Run(ctx, plan, params...)
}
