package main

import (
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/testserver"
)

const answersDir = "../../testdata/cases/answers"

// TestAnswers runs each query of each case through the command, on every engine that the case names, and demands the
// database's own rows. docs/testing.md describes the format.
func TestAnswers(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(answersDir, "*.sql"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	server, err := testserver.Postgres(t.Context())
	if !errors.Is(err, testserver.ErrNotInstalled) {
		require.NoError(t, err)
		t.Cleanup(server.Stop)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".sql"), func(t *testing.T) {
			c := readCase(t, path)
			calls, absent := c.calls(t, server)
			var faults []error
			for _, args := range calls {
				for _, query := range c.queries {
					faults = append(faults, query.check(t, args))
				}
			}
			require.NoError(t, errors.Join(faults...))
			if len(absent) > 0 {
				t.Skipf("not run on %s, which is not installed", strings.Join(absent, " or "))
			}
		})
	}
}

// answerCase is a script that sets a database up, and the queries to ask of it.
type answerCase struct {
	setup   string
	on      string
	queries []answerQuery
}

type answerQuery struct {
	sql    string
	params []string
	rows   [][]string
}

func readCase(t *testing.T, path string) answerCase {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	paragraphs := strings.Split(string(text), "\n\n")
	c := answerCase{setup: paragraphs[0], on: note(paragraphs[0], "on")}
	for _, paragraph := range paragraphs[1:] {
		query := answerQuery{sql: strings.TrimSpace(paragraph)}
		require.NoError(t, json.Unmarshal([]byte(note(paragraph, "rows")), &query.rows), "the rows of %s", query.sql)
		if params := note(paragraph, "params"); params != "" {
			require.NoError(t, json.Unmarshal([]byte(params), &query.params))
		}
		c.queries = append(c.queries, query)
	}
	require.NotEmpty(t, c.queries)
	return c
}

// note returns what follows "-- name:" in a paragraph.
func note(paragraph, name string) string {
	_, rest, _ := strings.Cut("\n"+paragraph, "\n-- "+name+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// calls sets the case's databases up. It returns the arguments of each way to run a query, and the engines left out.
func (c answerCase) calls(t *testing.T, server *testserver.Server) (calls [][]string, absent []string) {
	t.Helper()
	script := write(t, t.TempDir(), "setup.sql", c.setup)
	onPostgres := func(options string, engines ...string) {
		if server == nil {
			absent = append(absent, "PostgreSQL")
			return
		}
		url, err := server.NewDatabase(t.Context(), "answers", options)
		require.NoError(t, err)
		require.NoError(t, testserver.Exec(t.Context(), url, c.setup))
		for _, engine := range engines {
			calls = append(calls, []string{"--engine", engine, "--db", url})
		}
	}
	hasDuckDB := slices.Contains(sql.Drivers(), "duckdb")
	switch c.on {
	case "":
		calls = [][]string{{script}}
	case "every engine":
		calls = [][]string{{script}, {"--workers", "4", script}}
		onPostgres("", postgresEngine)
		if !hasDuckDB {
			return calls, append(absent, "DuckDB")
		}
		calls = append(calls, []string{"--engine", duckdbEngine, script})
	case "DuckDB":
		if !hasDuckDB {
			return nil, []string{"DuckDB"}
		}
		calls = [][]string{{"--db", duckdbFile(t, c.setup)}}
	case "PostgreSQL, both engines":
		onPostgres("", postgresEngine, referenceEngine)
	default:
		options, ok := strings.CutPrefix(c.on, "PostgreSQL")
		require.True(t, ok, "no such engine: %s", c.on)
		onPostgres(options, postgresEngine)
	}
	return calls, absent
}

func duckdbFile(t *testing.T, setup string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "answers.duckdb")
	db, err := sql.Open("duckdb", path)
	require.NoError(t, err)
	_, err = db.ExecContext(t.Context(), setup)
	require.NoError(t, errors.Join(err, db.Close()))
	return path
}

func (q answerQuery) check(t *testing.T, args []string) (err error) {
	t.Helper()
	for _, param := range q.params {
		args = append(slices.Clip(args), "--param", param)
	}
	got := call(t.Context(), "", append([]string{"run", "--format", "csv", "-c", q.sql}, args...)...)
	if got.status != 0 {
		return fmt.Errorf("%s\nfails with %q: %s", q.sql, args, got.stderr)
	}
	rows := csvRecords(t, got.stdout)
	require.NotEmpty(t, rows, "no header")
	slices.SortFunc(rows[1:], slices.Compare)
	if !slices.EqualFunc(rows[1:], slices.SortedFunc(slices.Values(q.rows), slices.Compare), slices.Equal) {
		return fmt.Errorf("%s\ngives %q with %q", q.sql, rows[1:], args)
	}
	return nil
}

// csvRecords keeps empty lines, which encoding/csv skips: each is a row of one NULL.
func csvRecords(t *testing.T, text string) (records [][]string) {
	t.Helper()
	for text != "" {
		if text[0] == '\n' {
			records, text = append(records, []string{""}), text[1:]
			continue
		}
		reader := csv.NewReader(strings.NewReader(text))
		record, err := reader.Read()
		require.NoError(t, err)
		records, text = append(records, record), text[reader.InputOffset():]
	}
	return records
}
