//go:build cgo && unix

package sqlgen_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// A paragraph of a file in testdata/values starts with a WITH clause that defines t, and may have comments before it.
// Each later line is a query, or a select list over t. "-- not on DuckDB, Trino" after it says who must refuse it.

type valueQuery struct{ sql, refusedBy string }

func valueQueries(t *testing.T) (queries []valueQuery) {
	paths, err := filepath.Glob("testdata/values/*.sql")
	require.NoError(t, err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		var with, refusedByAll string
		for line := range strings.Lines(strings.ReplaceAll(string(text), "\n  ", " ")) {
			sql, refusedBy, _ := strings.Cut(strings.TrimSpace(line), "-- not on ")
			switch {
			case sql == "", strings.HasPrefix(sql, "--"):
			case strings.HasPrefix(sql, "WITH "):
				with, refusedByAll = sql+" ", refusedBy
			case strings.HasPrefix(sql, "SELECT "):
				queries = append(queries, valueQuery{with + sql, refusedByAll + refusedBy})
			default:
				queries = append(queries, valueQuery{with + "SELECT " + sql + " FROM t", refusedByAll + refusedBy})
			}
		}
	}
	require.NotEmpty(t, queries)
	return queries
}

// runner returns the rows of a query, as Weir computes them on some engine.
type runner func(ctx context.Context, sql string) ([][]scalar.Value, error)

func onEngine(db engine.Database, settings *scalar.Settings) runner {
	return func(ctx context.Context, sql string) ([][]scalar.Value, error) {
		q, err := frontend.Bind(catalog.NewMemory(), sql)
		if err != nil {
			return nil, err
		}
		var options weir.Options
		if db != nil {
			db.Tune(&options)
		}
		optimizer, err := weir.New(options)
		if err != nil {
			return nil, err
		}
		plan, err := optimizer.Optimize(ctx, q)
		if err != nil {
			return nil, err
		}
		rows, err := runPlan(ctx, db, plan, settings)
		for i, out := range q.Output {
			for _, row := range rows {
				if t := q.Columns.Get(out.Col).Type(); t.IsNested() {
					row[i] = settings.Shown(row[i], t)
				}
			}
		}
		return rows, err
	}
}

func runPlan(ctx context.Context, db engine.Database, plan *physical.Plan, in *scalar.Settings) ([][]scalar.Value, error) {
	if db != nil {
		return engine.Collect(engine.Execute(ctx, db, plan))
	}
	result, err := (&reference.Engine{Settings: in}).Run(ctx, plan)
	if err != nil {
		return nil, err
	}
	return result.Rows, nil
}

// checkValues demands that run gives what the server at url gives for each query as written, or fails where that does.
// On an engine with a dialect of its own, only the zeros that end a decimal may differ.
func checkValues(t *testing.T, url string, settings *scalar.Settings, run runner, dialect string) {
	conn, err := pgconn.Connect(t.Context(), url)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	for _, q := range valueQueries(t) {
		want := conn.ExecParams(t.Context(), q.sql, nil, nil, nil, nil).Read()
		rows, err := run(t.Context(), q.sql)
		var fault *pgconn.PgError
		switch {
		case dialect != "" && strings.Contains(q.refusedBy, dialect):
			assert.Error(t, err, q.sql)
		case errors.As(want.Err, &fault):
			require.True(t, strings.HasPrefix(fault.Code, "22") || fault.Code == "0A000", "%s: %v", q.sql, fault)
			assert.Error(t, err, "%s: PostgreSQL says %v", q.sql, fault)
		case assert.NoError(t, errors.Join(want.Err, err), q.sql):
			assert.Equal(t, wantedRows(want, rows, dialect), printed(rows, settings), q.sql)
		}
	}
}

func printed(rows [][]scalar.Value, settings *scalar.Settings) (lines []string) {
	for _, row := range rows {
		var cells []string
		for _, v := range row {
			cells = append(cells, settings.Format(v))
		}
		lines = append(lines, fmt.Sprint(cells))
	}
	slices.Sort(lines)
	return lines
}

// wantedRows is printed for the server's rows. With a dialect, it spells a decimal as got does, if that has it.
func wantedRows(want *pgconn.Result, got [][]scalar.Value, dialect string) []string {
	rows := make([][]scalar.Value, len(want.Rows))
	for i, cells := range want.Rows {
		for k, text := range cells {
			v := scalar.TextValue(string(text))
			number, err := scalar.Parse(string(text), scalar.Decimal)
			for _, row := range got {
				if dialect != "" && err == nil && row[k].Kind() == scalar.KindDecimal && row[k].Compare(number) == 0 {
					v = row[k]
				}
			}
			if text == nil {
				v = scalar.Null
			}
			rows[i] = append(rows[i], v)
		}
	}
	return printed(rows, nil)
}

func TestValuesUnderEverySetting(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	for _, params := range []string{
		"timezone=UTC",
		"timezone=America/New_York&datestyle=ISO,DMY",
		"timezone=Australia/Lord_Howe&datestyle=SQL,DMY&intervalstyle=sql_standard",
		"timezone=UTC%2B3&datestyle=German&intervalstyle=iso_8601",
		"timezone=CET-1CEST,M3.5.0,M10.5.0/3&datestyle=Postgres,YMD&intervalstyle=postgres_verbose",
	} {
		t.Run(params, func(t *testing.T) {
			url := server.URL + "&" + params
			db, err := postgres.Open(t.Context(), url)
			require.NoError(t, err)
			defer db.Close()
			settings, err := db.Settings(t.Context())
			require.NoError(t, err)
			t.Run("PostgreSQL", func(t *testing.T) { checkValues(t, url, settings, onEngine(db, settings), "") })
			t.Run("reference", func(t *testing.T) { checkValues(t, url, settings, onEngine(nil, settings), "") })
		})
	}
}

// summerZone changes its clocks on the days that the queries ask about.
const summerZone = "America/New_York"

func checkValuesOn(t *testing.T, db engine.Database) {
	settings, err := db.(engine.Configured).Settings(t.Context())
	require.NoError(t, err)
	url := testserver.Require(t, testserver.Postgres).URL + "&timezone=" + summerZone
	checkValues(t, url, settings, onEngine(db, settings), db.Dialect().String())
}

func TestValuesOnDuckDB(t *testing.T) {
	db, err := duckdb.OpenMemory()
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.SetTimeZone(summerZone))
	checkValuesOn(t, db)

	// Where PostgreSQL's digits cannot be had, or nothing depends on them, they are DuckDB's.
	const from = ` FROM (VALUES (0.10, 3.0), (1.10, 0.7), (98765432109876.54, 0.3)) AS t (a, b) `
	for _, sql := range []string{
		"SELECT a / b, a / b * 100, sqrt(a / b) + 1" + from + "ORDER BY a",
		"SELECT DISTINCT a / b" + from + "ORDER BY 1",
		"SELECT avg(a)" + from,
	} {
		own, err := engine.Query(t.Context(), db, sql)
		require.NoError(t, err)
		rows, err := onEngine(db, nil)(t.Context(), sql)
		require.NoError(t, err)
		for i, row := range rows {
			for k, v := range row {
				want, err := scalar.Parse(own[i][k].String(), scalar.Decimal)
				require.NoError(t, err)
				assert.Zero(t, want.Compare(v), "%s gives %s, and not %s", sql, v, want)
			}
		}
	}
}
