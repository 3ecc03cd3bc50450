//go:build cgo

package substrait_test

import (
	"fmt"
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
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/substrait"
)

func TestPlansAreExchangedWithDataFusion(t *testing.T) {
	tpch, limits := workload.Require(t, "tpch"), workload.Require(t, "limits")
	tables := load(t, tpch)
	for _, w := range []*workload.Workload{tpch, limits} {
		for _, query := range w.Queries {
			t.Run(w.Name+"/"+query.Name+"/out", func(t *testing.T) { checkOut(t, tables, query.SQL) })
		}
	}
	// DataFusion gets the standard's forms of these wrong, or lacks them.
	for name, sql := range map[string]string{
		"rollup": "SELECT n_regionkey, n_name, max(n_nationkey) FROM nation GROUP BY ROLLUP (n_regionkey, n_name)",
		"keys": "SELECT k, sum(n) FROM (SELECT n_regionkey k, count(*) n FROM nation GROUP BY 1) x " +
			"JOIN region ON r_regionkey <= k GROUP BY k",
		"mark":  "SELECT n_name, n_nationkey IN (SELECT nullif(r_regionkey, 2) FROM region) FROM nation",
		"least": "SELECT least(nullif(n_regionkey, 1), n_nationkey), greatest(n_regionkey, nullif(n_nationkey, 3)) FROM nation",
	} {
		t.Run(name, func(t *testing.T) { checkOut(t, tables, sql) })
	}
	for _, query := range tpch.Queries {
		t.Run("tpch/"+query.Name+"/in", func(t *testing.T) { checkIn(t, tables, query.SQL) })
	}
}

// Either side refuses some plans of TPC-DS. No other may give wrong rows.
func TestTPCDSIsExchangedWithDataFusion(t *testing.T) {
	w := workload.Require(t, "tpcds")
	tables := load(t, w)
	out, in := 0, 0
	for _, query := range w.Queries {
		c := newCheck(t, tables, query.SQL)
		if rows, err := c.out(substrait.Options{}); err == nil && c.same(rows, query.Name+" out") {
			out++
		}
		if rows, err := c.in(); err == nil && c.same(rows, query.Name+" in") {
			in++
		}
	}
	t.Logf("of %d plans, DataFusion ran %d of Weir's, and Weir %d of DataFusion's", len(w.Queries), out, in)
	assert.GreaterOrEqual(t, min(out, in), 75)
}

func load(t *testing.T, w *workload.Workload) *datafusion.Tables {
	if err := datafusion.Installed(t.Context()); err != nil {
		t.Skip(err)
	}
	tables, err := datafusion.Load(t.Context(), w, 0.01)
	require.NoError(t, err)
	t.Cleanup(func() { _ = tables.Close() }) // the test's context has ended the peer already
	return tables
}

// check is a query with its right rows, which DuckDB gives.
type check struct {
	*testing.T
	tables *datafusion.Tables
	sql    string
	query  *logical.Query
	want   [][]scalar.Value
}

func newCheck(t *testing.T, tables *datafusion.Tables, sql string) *check {
	q, err := frontend.Bind(tables.Catalog, sql)
	require.NoError(t, err)
	want, err := engine.Query(t.Context(), tables.DuckDB, sql)
	require.NoError(t, err)
	return &check{t, tables, sql, q, want}
}

func (c *check) same(rows [][]scalar.Value, what string) bool {
	return assert.NoError(c, crosscheck.SameRows(c.query, c.want, rows, datafusion.Rounding), what)
}

// out has DataFusion run Weir's plan.
func (c *check) out(o substrait.Options) ([][]scalar.Value, error) {
	plan, err := c.tables.Plan(c.Context(), c.query, o)
	if err != nil {
		return nil, err
	}
	got, err := c.tables.Run(plan, datafusion.TypesOf(c.query))
	return got.Rows, err
}

// in has Weir optimize DataFusion's plan, and run it.
func (c *check) in() ([][]scalar.Value, error) {
	theirs, err := c.tables.Translate(c.sql)
	if err != nil {
		return nil, err
	}
	q, err := substrait.Unmarshal(c.tables.Catalog, theirs)
	if err != nil {
		return nil, err
	}
	options := weir.Options{Estimator: c.tables.Estimator, Validate: true}
	duckdb.Tune(&options)
	return engine.Collect(engine.Execute(c.Context(), c.tables.DuckDB, optimize(c, options, q)))
}

func checkOut(t *testing.T, tables *datafusion.Tables, sql string) {
	c := newCheck(t, tables, sql)
	for _, options := range []substrait.Options{{}, {BuildRight: true}} {
		rows, err := c.out(options)
		require.NoError(t, err, "with %+v", options)
		c.same(rows, fmt.Sprintf("with %+v", options))
	}
}

func checkIn(t *testing.T, tables *datafusion.Tables, sql string) {
	c := newCheck(t, tables, sql)
	rows, err := c.in()
	require.NoError(t, err)
	c.same(rows, "")
}
