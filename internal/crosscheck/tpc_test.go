package crosscheck

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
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
			_, err = db.SQL().ExecContext(t.Context(), likePostgres)
			require.NoError(t, err)
			cat, err := frontend.Schema(w.Schema)
			require.NoError(t, err)
			statistics, err := db.Analyze(t.Context(), cat.Tables(), stats.Options{})
			require.NoError(t, err)
			for _, query := range w.Queries {
				t.Run(query.Name, func(t *testing.T) { checkQuery(t, db, cat, statistics, query.SQL) })
			}
		})
	}
}

func checkQuery(t *testing.T, db *duckdb.DB, cat catalog.Catalog, statistics *stats.Set, sql string) {
	q, err := bind(cat, sql)
	require.NoError(t, err)
	want, err := engine.Query(t.Context(), db, sql)
	require.NoError(t, err)
	oracle := reference.Engine{Source: cachedSource{db, map[string][]row{}}}
	for _, workers := range []int{1, 4} {
		optimizer, err := weir.New(weir.Options{Workers: workers, Estimator: stats.New(statistics), Observer: validate.Observe})
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), q)
		require.NoError(t, err)
		require.NoError(t, validate.Plan(plan))
		got, err := oracle.Run(t.Context(), plan)
		require.NoError(t, err)
		require.Len(t, got.Rows, len(want), "on %d workers", workers)
		keys := sortedOutputs(q)
		require.True(t, slices.EqualFunc(narrow(want, keys), narrow(got.Rows, keys), nearlyRows), "on %d workers the order differs", workers)
		// Rows that tie may come in any order.
		for left, i := slices.Clone(want), 0; i < len(want); i++ {
			at := slices.IndexFunc(left, func(r row) bool { return nearlyRows(r, got.Rows[i]) })
			require.GreaterOrEqual(t, at, 0, "on %d workers row %d is %v, and DuckDB's is %v", workers, i, got.Rows[i], want[i])
			left = slices.Delete(left, at, at+1)
		}
	}
}

// sortedOutputs returns the positions of the leading sort keys, as far as they are output.
func sortedOutputs(q *logical.Query) (positions []int) {
	for _, key := range q.Order {
		at := slices.IndexFunc(q.Output, func(out logical.Output) bool { return out.Col == key.Col })
		if at < 0 {
			break
		}
		positions = append(positions, at)
	}
	return positions
}

func nearlyRows(want, got row) bool { return slices.EqualFunc(want, got, nearly) }

// nearly allows for DuckDB's dividing decimals in floating point.
func nearly(want, got scalar.Value) bool {
	if want.Kind() == scalar.KindDouble && !got.IsNull() {
		return math.Abs(want.Float()-got.Float()) <= 1e-9*max(1, math.Abs(want.Float()))
	}
	return want.Compare(got) == 0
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
