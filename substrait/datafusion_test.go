//go:build cgo

package substrait_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/internal/datafusion"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/substrait"
)

func TestPlansAreExchangedWithDataFusion(t *testing.T) {
	tpch, limits := workload.Require(t, "tpch"), workload.Require(t, "limits")
	if err := datafusion.Installed(t.Context()); err != nil {
		t.Skip(err)
	}
	tables, err := datafusion.Load(t.Context(), tpch, 0.01)
	require.NoError(t, err)
	defer func() { assert.NoError(t, tables.Close()) }()

	for _, w := range []*workload.Workload{tpch, limits} {
		for _, query := range w.Queries {
			t.Run(w.Name+"/"+query.Name+"/out", func(t *testing.T) { checkOut(t, tables, query.SQL) })
		}
	}
	for _, query := range tpch.Queries {
		t.Run("tpch/"+query.Name+"/in", func(t *testing.T) { checkIn(t, tables, query.SQL) })
	}
}

// checkOut has DataFusion run Weir's plan. DuckDB gives the right rows.
func checkOut(t *testing.T, tables *datafusion.Tables, sql string) {
	q, err := frontend.Bind(tables.Catalog, sql)
	require.NoError(t, err)
	want, err := engine.Query(t.Context(), tables.DuckDB, sql)
	require.NoError(t, err)
	for _, options := range []substrait.Options{{}, {BuildRight: true}} {
		plan, err := tables.Plan(t.Context(), q, options)
		require.NoError(t, err)
		got, err := tables.Run(plan, datafusion.TypesOf(q))
		require.NoError(t, err, "with %+v", options)
		require.NoError(t, crosscheck.SameRows(q, want, got.Rows, datafusion.Rounding), "with %+v", options)
	}
}

// checkIn has Weir optimize DataFusion's plan, and run it.
func checkIn(t *testing.T, tables *datafusion.Tables, sql string) {
	written, err := frontend.Bind(tables.Catalog, sql)
	require.NoError(t, err)
	want, err := engine.Query(t.Context(), tables.DuckDB, sql)
	require.NoError(t, err)
	theirs, err := tables.Translate(sql)
	require.NoError(t, err)
	q, err := substrait.Unmarshal(tables.Catalog, theirs)
	require.NoError(t, err)

	options := weir.Options{Estimator: tables.Estimator, Validate: true}
	duckdb.Tune(&options)
	got, err := engine.Collect(engine.Execute(t.Context(), tables.DuckDB, optimize(t, options, q)))
	require.NoError(t, err)
	require.NoError(t, crosscheck.SameRows(written, want, got, datafusion.Rounding))
}
