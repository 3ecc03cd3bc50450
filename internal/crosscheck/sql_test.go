//go:build cgo && unix

package crosscheck

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	pg "github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/sqlgen"
)

var sqlQueries = flag.Int("sql", 150, "how many generated queries to run as SQL on each engine")

func TestPlansAsSQLOnDuckDB(t *testing.T) {
	db, err := duckdb.OpenMemory()
	require.NoError(t, err)
	defer db.Close()
	checkAsSQL(t, db, (&DuckDB{DB: db}).Load, nil)
}

func TestPlansAsSQLOnPostgres(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	db, err := pg.Open(t.Context(), server.URL)
	require.NoError(t, err)
	defer db.Close()
	load := func(ctx context.Context, tables *querygen.Database) error {
		script := []string{"DROP SCHEMA public CASCADE; CREATE SCHEMA public"}
		for _, table := range tables.Tables {
			table.Table = table.Clone()
			table.DistributedBy, table.RowFilter = nil, nil
			script = append(script, table.Statements()...)
		}
		return testserver.Exec(ctx, server.URL, script...)
	}
	checkAsSQL(t, db, load, regexp.MustCompile("FULL JOIN is only supported"))
}

// checkAsSQL runs the best and random plans of generated queries. Lacks matches the errors by which the engine declines.
func checkAsSQL(t *testing.T, db engine.Database, load func(context.Context, *querygen.Database) error, lacks *regexp.Regexp) {
	var loaded *querygen.Database
	declined := 0
	checker := &Checker{Rules: weir.DefaultRules(), Execute: func(ctx context.Context, c Case, plan *physical.Plan) ([]row, error) {
		if loaded != c.DB {
			if err := load(ctx, c.DB); err != nil {
				return nil, err
			}
			loaded = c.DB
		}
		statement, err := sqlgen.Generate(plan, db.Dialect(), c.Query.Params...)
		var rows []row
		if err == nil {
			rows, err = engine.Collect(db.Run(ctx, statement))
		}
		if errors.Is(err, sqlgen.ErrUnsupported) || err != nil && lacks != nil && lacks.MatchString(err.Error()) {
			declined++
			t.Log(err)
			return nil, ErrRefused
		} else if err != nil {
			return nil, fmt.Errorf("%w\n%s", err, statement.Query)
		}
		return rows, nil
	}}
	cases, failed := Cases{Seed: *seed, Rules: checker.Rules}, 0
	for number := *first; number < *first+*sqlQueries && failed < *failures; number++ {
		one := cases.At(t.Context(), number)
		one.Trials = []Trial{one.Trials[number%2*2]} // those that draw plans, on one worker and on four
		if f := checker.Check(t.Context(), one); f != nil {
			t.Errorf("-seed %d -first %d -sql 1 shrinks to:\n%s", *seed, number, shrink(t, checker, f))
			failed++
		}
	}
	t.Logf("%d queries in %d plans; %d more plans were declined", checker.Queries, checker.Plans, declined)
	assert.LessOrEqual(t, declined, checker.Plans/10)
}
