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
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// The first paragraph of a file in testdata/changes sets a database up. Each later line is a statement, which must
// return the same rows and leave the same tables as it does as written on PostgreSQL, or fail where it does there.

// outcome is what a statement has done: whether it has failed, its rows, and then those of each table.
type outcome struct {
	failure error
	rows    [][]string
}

// changeBench runs statements, each on the tables as they were set up.
type changeBench struct {
	setup  string
	tables []string
	conn   *pgconn.PgConn
	server *postgres.DB
	schema catalog.Catalog
}

func readChanges(t *testing.T, name string) (setup string, statements []string) {
	text, err := os.ReadFile(filepath.Join("testdata", "changes", name))
	require.NoError(t, err)
	setup, rest, _ := strings.Cut(strings.ReplaceAll(string(text), "\n  ", " "), "\n\n")
	return setup, slices.DeleteFunc(strings.Split(rest, "\n"), func(line string) bool { return line == "" })
}

func newChangeBench(t *testing.T, server *testserver.Server, setup string) *changeBench {
	url, err := server.NewDatabase(t.Context(), "changes", "")
	require.NoError(t, err)
	require.NoError(t, testserver.Exec(t.Context(), url, setup))
	b := &changeBench{setup: setup}
	b.conn, err = pgconn.Connect(t.Context(), url)
	require.NoError(t, err)
	b.server, err = postgres.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, errors.Join(b.conn.Close(context.Background()), b.server.Close())) })
	b.schema = b.inMemory(t).Catalog()
	for _, name := range b.schema.(catalog.Lister).Names() {
		b.tables = append(b.tables, "SELECT t::text FROM "+name.String()+" t")
	}
	return b
}

func (b *changeBench) inMemory(t *testing.T) *session.Session {
	s := session.New(session.Options{})
	for _, statement := range frontend.Split(b.setup) {
		_, err := s.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	return s
}

func (b *changeBench) onPostgres(t *testing.T, sql string) (o outcome) {
	run := func(sql string) ([]string, error) {
		result := b.conn.ExecParams(t.Context(), sql, nil, nil, nil, nil).Read()
		var lines []string
		for _, row := range result.Rows {
			lines = append(lines, fmt.Sprintf("%s", row))
		}
		return slices.Sorted(slices.Values(lines)), result.Err
	}
	_, err := b.conn.Exec(t.Context(), "BEGIN; SELECT setval(oid, 1, false) FROM pg_class WHERE relkind = 'S'").ReadAll()
	require.NoError(t, err)
	for _, step := range append([]string{sql}, b.tables...) {
		rows, err := run(step)
		if o.rows = append(o.rows, rows); err != nil {
			o = outcome{failure: err}
			break
		}
	}
	_, err = run("ROLLBACK")
	require.NoError(t, err)
	return o
}

func linesOf(rows [][]scalar.Value, q *logical.Query) (lines []string) {
	for _, row := range rows {
		cells := make([]string, len(q.Output))
		for i, out := range q.Output {
			if !row[i].IsNull() {
				cells[i] = q.Columns.Get(out.Col).Type().Pad(row[i]).String()
			}
		}
		if len(cells) > 0 {
			lines = append(lines, fmt.Sprint(cells))
		}
	}
	return slices.Sorted(slices.Values(lines))
}

// onReference interprets a statement if there are no options. A failure must leave the tables as they were.
func (b *changeBench) onReference(t *testing.T, sql string, options *weir.Options) (o outcome) {
	s := b.inMemory(t)
	run := func(sql string) ([]string, error) {
		q, err := s.Bind(t.Context(), frontend.Split(sql)[0])
		if err != nil {
			return nil, err
		}
		var result *reference.Result
		if options == nil {
			result, err = (&reference.Engine{Source: s}).Interpret(t.Context(), q.Query)
		} else {
			result, err = s.Run(t.Context(), validPlan(t, q.Query, *options, func(o *weir.Options) { o.Estimator = stats.New(s) }))
		}
		if err != nil {
			return nil, err
		}
		return linesOf(result.Rows, q.Query), nil
	}
	dump := func() (tables [][]string) {
		for _, sql := range b.tables {
			rows, err := run(sql)
			require.NoError(t, err)
			tables = append(tables, rows)
		}
		return tables
	}
	before := dump()
	rows, err := run(sql)
	if err != nil {
		assert.Equal(t, before, dump(), sql)
		return outcome{failure: err}
	}
	return outcome{rows: append([][]string{rows}, dump()...)}
}

func (b *changeBench) written(t *testing.T, sql string, cat catalog.Catalog, db engine.Database) (
	sqlgen.Statement, *logical.Query, error,
) {
	q, err := frontend.Bind(cat, sql)
	if err != nil {
		return sqlgen.Statement{}, nil, err
	}
	statement, err := sqlgen.Generate(validPlan(t, q, weir.Options{}, db.Tune), db.Dialect())
	return statement, q, err
}

func (b *changeBench) onDuckDB(t *testing.T, db *duckdb.DB, sql string) (o outcome) {
	_, err := db.SQL().ExecContext(t.Context(), "DROP TABLE IF EXISTS item; DROP TABLE IF EXISTS sale; "+
		"DROP TABLE IF EXISTS kind; "+b.setup)
	require.NoError(t, err)
	for _, step := range append([]string{sql}, b.tables...) {
		statement, q, err := b.written(t, step, b.schema, db)
		if err != nil {
			return outcome{failure: err}
		}
		statement.Types = nil // which would make the statement a subquery
		rows, err := engine.Collect(db.Run(t.Context(), statement))
		if err != nil {
			return outcome{failure: fmt.Errorf("%w in %s", err, statement)}
		}
		o.rows = append(o.rows, linesOf(rows, q))
	}
	return o
}

func (b *changeBench) check(t *testing.T, sql string, duck *duckdb.DB) {
	want := b.onPostgres(t, sql)
	var fault *pgconn.PgError
	if errors.As(want.failure, &fault) && strings.HasPrefix(fault.Code, "42") && fault.Code != "42P10" {
		require.NoError(t, fault, sql)
	}
	expect := func(where string, got outcome) {
		if assert.Equal(t, want.failure != nil, got.failure != nil, "%s\n%s: %v\nas written: %v", sql, where, got.failure, want.failure) {
			assert.Equal(t, want.rows, got.rows, "%s\n%s", sql, where)
			assert.NotContains(t, fmt.Sprint(got.failure), "internal error", sql)
		}
	}
	expect("interpreted", b.onReference(t, sql, nil))
	expect("planned", b.onReference(t, sql, &weir.Options{}))
	expect("on 4 workers", b.onReference(t, sql, &weir.Options{Workers: 4}))
	expect("kept whole", b.onReference(t, sql, &weir.Options{Disable: []string{"PlanTarget", "PlanLocked"}}))
	for _, cat := range []catalog.Catalog{b.schema, b.server} {
		statement, _, err := b.written(t, sql, cat, b.server)
		got := outcome{failure: err}
		if err == nil {
			got = b.onPostgres(t, statement.Query)
		}
		expect(statement.Query, got)
	}
	if duck != nil && !strings.Contains(sql, "not on DuckDB") {
		expect("on DuckDB", b.onDuckDB(t, duck, sql))
	}
}

func TestChanges(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	duck, err := duckdb.OpenMemory()
	if err == nil {
		defer duck.Close()
	}
	for name, duck := range map[string]*duckdb.DB{"plain.sql": duck, "constraints.sql": nil} {
		t.Run(name, func(t *testing.T) {
			setup, statements := readChanges(t, name)
			b := newChangeBench(t, server, setup)
			for _, sql := range statements {
				b.check(t, sql, duck)
			}
		})
	}
}

// The statements of server.sql need what only PostgreSQL computes. One with parameters must take the same ones.
func TestStatementsForTheServer(t *testing.T) {
	setup, statements := readChanges(t, "server.sql")
	b := newChangeBench(t, testserver.Require(t, testserver.Postgres), setup)
	for _, sql := range statements {
		want, err := b.conn.Prepare(t.Context(), "", sql, nil)
		require.NoError(t, err, sql)
		for _, cat := range []catalog.Catalog{b.schema, b.server} {
			statement, _, err := b.written(t, sql, cat, b.server)
			require.NoError(t, err, sql)
			got, err := b.conn.Prepare(t.Context(), "", statement.Query, nil)
			require.NoError(t, err, statement.Query)
			assert.Equal(t, want.ParamOIDs, got.ParamOIDs, statement.Query)
			if len(want.ParamOIDs) == 0 {
				asWritten := b.onPostgres(t, sql)
				require.NoError(t, asWritten.failure, sql)
				assert.Equal(t, asWritten, b.onPostgres(t, statement.Query), statement.Query)
			}
		}
	}
}

func TestConditionsOfAChangeStayFitForAnIndex(t *testing.T) {
	cat, err := frontend.Schema("CREATE TABLE t (a int, b text)")
	require.NoError(t, err)
	q, err := frontend.Bind(cat, "DELETE FROM t WHERE a IN (SELECT 1 FROM t) AND b::int = a")
	require.NoError(t, err)
	statement, err := sqlgen.Generate(validPlan(t, q, weir.Options{}, postgres.Tune), sqlgen.Postgres)
	require.NoError(t, err)
	assert.NotContains(t, statement.Query, "CASE")
}

func validPlan(t *testing.T, q *logical.Query, options weir.Options, tune func(*weir.Options)) *physical.Plan {
	options.Validate = true
	tune(&options)
	optimizer, err := weir.New(options)
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	return plan
}
