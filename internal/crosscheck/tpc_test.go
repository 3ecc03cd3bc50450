package crosscheck

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/plantest"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

func TestWorkloadsGiveDuckDBsRows(t *testing.T) {
	for _, name := range []string{"tpch", "limits", "tpcds"} {
		t.Run(name, func(t *testing.T) {
			w := workload.Require(t, name)
			path, err := tpc.Database(t.Context(), w.Data, *scale)
			require.NoError(t, err)
			db, err := duckdb.OpenFile(path)
			require.NoError(t, err)
			defer db.Close()
			cat, err := frontend.Schema(w.Schema)
			require.NoError(t, err)
			statistics, err := db.Analyze(t.Context(), cat.Tables(), stats.Options{})
			require.NoError(t, err)
			for _, query := range w.Queries {
				t.Run(query.Name, func(t *testing.T) { checkQuery(t, db, cat, statistics, query.SQL) })
				t.Run("replay/"+query.Name, func(t *testing.T) { checkReplay(t, cat, statistics, query.SQL) })
			}
		})
	}
}

// checkReplay checks that the replay of a plan for DuckDB has that very plan, and passes as "weir test" would run it.
func checkReplay(t *testing.T, cat catalog.Catalog, statistics *stats.Set, sql string) {
	q, err := frontend.Bind(cat, sql)
	require.NoError(t, err)
	options := weir.Options{Estimator: stats.New(statistics)}
	duckdb.Tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)

	query := plantest.Case{Query: q, SQL: sql, Stats: statistics}
	file, err := plantest.Capture(t.Context(), query, plantest.Options{Optimizer: options})
	require.NoError(t, err)
	_, shown, _ := strings.Cut(string(file), "\n----\n")
	require.Equal(t, explain.Text(plan, explain.Options{}), shown)
	path := filepath.Join(t.TempDir(), "replay.slt")
	require.NoError(t, os.WriteFile(path, file, 0o600))
	report, err := plantest.RunFile(t.Context(), path, plantest.Options{MoreRules: options.Rules})
	require.NoError(t, err)
	require.Empty(t, report.Failures)
}

func checkQuery(t *testing.T, db *duckdb.DB, cat catalog.Catalog, statistics *stats.Set, sql string) {
	q, err := bind(cat, sql)
	require.NoError(t, err)
	want, err := engine.Collect(db.Run(t.Context(), sqlgen.Statement{Settings: likePostgres, Query: sql}))
	require.NoError(t, err)
	oracle := reference.Engine{Source: cachedSource{db, map[string][]row{}}}
	for _, workers := range []int{1, 4} {
		optimizer, err := weir.New(weir.Options{Workers: workers, Estimator: stats.New(statistics),
			Observer: validate.Observe})
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), q)
		require.NoError(t, err)
		require.NoError(t, validate.Plan(plan))
		got, err := oracle.Run(t.Context(), plan)
		require.NoError(t, err)
		require.NoError(t, SameRows(q, want, got.Rows, 0), "on %d workers", workers)
	}
}

type cachedSource struct {
	db   *duckdb.DB
	read map[string][]row
}

func (s cachedSource) Rows(ctx context.Context, table *catalog.Table, ordinals []int) (rows []row, err error) {
	key := fmt.Sprint(table.Name, ordinals)
	if s.read[key] == nil {
		s.read[key], err = engine.Collect(engine.ReadTable(ctx, s.db, table, ordinals))
	}
	return s.read[key], err
}
