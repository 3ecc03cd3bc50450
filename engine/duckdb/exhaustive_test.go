//go:build cgo

package duckdb_test

import (
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/stats"
)

func TestDefaultCostIsNearExhaustive(t *testing.T) {
	t.Run("tpch", func(t *testing.T) {
		w := workload.Require(t, "tpch")
		path, err := tpc.Database(t.Context(), "tpch", 0.1)
		require.NoError(t, err)
		db, err := duckdb.OpenFile(path)
		require.NoError(t, err)
		defer db.Close()
		compareWithExhaustive(t, w, db)
	})
	t.Run("job", func(t *testing.T) {
		w := workload.Require(t, "job")
		path, err := workload.Path("job", "filler.sql")
		require.NoError(t, err)
		filler, err := os.ReadFile(path)
		require.NoError(t, err)
		compareWithExhaustive(t, w, openScript(t, w.Schema+string(filler)))
	})
}

func compareWithExhaustive(t *testing.T, w *workload.Workload, db *duckdb.DB) {
	schema, err := frontend.Schema(w.Schema)
	require.NoError(t, err)
	var tables []*catalog.Table
	for _, name := range schema.Names() {
		relation, err := schema.Relation(name)
		require.NoError(t, err)
		tables = append(tables, relation.(*catalog.Table))
	}
	statistics, err := db.Analyze(t.Context(), tables, stats.Options{})
	require.NoError(t, err)

	cost := func(q workload.Query, exhaustive bool) float64 {
		optimizer, err := weir.New(weir.Options{Estimator: stats.New(statistics), Exhaustive: exhaustive})
		require.NoError(t, err)
		query, err := frontend.Bind(schema, q.SQL)
		require.NoError(t, err, q.Name)
		plan, err := optimizer.Optimize(t.Context(), query)
		require.NoError(t, err, q.Name)
		return plan.Root.Cost
	}
	var logSum, worst float64
	for _, q := range w.Queries {
		ratio := cost(q, false) / cost(q, true)
		assert.Less(t, ratio, 1.25, q.Name)
		logSum, worst = logSum+math.Log(ratio), max(worst, ratio)
	}
	geomean := math.Exp(logSum / float64(len(w.Queries)))
	t.Logf("%.4f of the exhaustive search's cost in geometric mean, %.3f at worst", geomean, worst)
	assert.Less(t, geomean, 1.02)
}
