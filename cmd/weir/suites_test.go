package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

var suiteEngine = flag.String("suites", referenceEngine, "the engine on which TestSuites runs")

// suiteTargets are the shares of the suites' queries that must pass. The others must be refused.
var suiteTargets = map[string]float64{referenceEngine: 0.97, postgresEngine: 0.99}

// suitePatience is how long a query may take before it counts as hanging.
const suitePatience = 3 * time.Minute

// TestSuites runs the test queries of other systems, whose answers are PostgreSQL's. With -v it lists each refusal.
func TestSuites(t *testing.T) {
	dir, err := workload.Path("suites")
	if err != nil {
		t.Skip(err)
	}
	paths, err := filepath.Glob(filepath.Join(dir, "*", "*.slt"))
	require.NoError(t, err)
	s := &suite{}
	if *suiteEngine == postgresEngine {
		s.server = testserver.Require(t, testserver.Postgres)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"-"+strings.TrimSuffix(filepath.Base(path), ".slt"),
			func(t *testing.T) { s.runFile(t, path) })
	}
	t.Logf("%d of %d queries pass on %s", s.passed, s.queries, *suiteEngine)
	assert.GreaterOrEqual(t, float64(s.passed), suiteTargets[*suiteEngine]*float64(s.queries))
}

// suite counts the queries of all files.
type suite struct {
	server          *testserver.Server
	queries, passed int
}

func (s *suite) runFile(t *testing.T, path string) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	file, err := slt.Parse(string(text))
	require.NoError(t, err)
	db := &suiteDatabase{}
	if s.server != nil {
		db.url, err = s.server.NewDatabase(t.Context(), "suite", "")
		require.NoError(t, err)
	}
	defer db.close(t)
	for _, record := range file.Records {
		switch record.Kind {
		case slt.Statement:
			db.setUp(t, record)
		case slt.Query:
			s.check(t, db, record)
		}
	}
}

func (s *suite) check(t *testing.T, db *suiteDatabase, record *slt.Record) {
	s.queries++
	rows, err := db.exec(t, frontend.Split(record.Body)[0], *suiteEngine)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		t.Errorf("line %d hangs: %s", record.Line, record.Body)
	case err != nil:
		t.Logf("line %d is refused: %v\n%s", record.Line, err, record.Body)
		assert.NotContains(t, err.Error(), "internal error")
	case isAnswer(record, rows), *suiteEngine == duckdbEngine && db.differsInDigits(t, record, rows):
		s.passed++
	case slices.Contains(openAnswers[t.Name()], record.Line):
		t.Logf("line %d has another of its right answers", record.Line)
	default:
		t.Errorf("line %d is wrong: %s\ngives %.300q\nnot   %.300q", record.Line, record.Body,
			strings.Join(record.Answer(rows, slt.Layout{}), " "), strings.Join(record.Expected, " "))
	}
}

// openAnswers are the lines of queries that number rows which tie, or take the first or last. Another answer than
// the recorded one does not count as passed.
var openAnswers = map[string][]int{
	"TestSuites/postgres-window":   {1183, 1219, 1255},
	"TestSuites/datafusion-window": {1650},
}

func isAnswer(record *slt.Record, rows [][]scalar.Value) bool {
	return slices.Equal(record.Answer(rows, slt.Layout{}), record.Expected)
}

// differsInDigits reports whether rows are the right ones but for trailing zeros and the last digits of a quotient,
// which are DuckDB's own. Since the answer may be a hash, it takes the right rows from the reference engine.
func (db *suiteDatabase) differsInDigits(t *testing.T, record *slt.Record, rows [][]scalar.Value) bool {
	right, err := db.exec(t, frontend.Split(record.Body)[0], referenceEngine)
	return err == nil && isAnswer(record, right) && crosscheck.SameRows(db.job.Query.Query, right, rows, 0) == nil
}

// suiteDatabase has the tables of one file: on the server at url, if there is one, and else in memory.
type suiteDatabase struct {
	url string
	job *job
}

func (db *suiteDatabase) setUp(t *testing.T, record *slt.Record) {
	if db.url != "" {
		db.close(t) // a connection reads the catalog only once
		if err := testserver.Exec(t.Context(), db.url, record.Body); err != nil {
			t.Logf("line %d cannot be set up: %v", record.Line, err)
		}
		return
	}
	for _, statement := range frontend.Split(record.Body) {
		if _, err := db.exec(t, statement, referenceEngine); err != nil {
			t.Logf("line %d cannot be set up: %v\n%.300s", record.Line, err, statement.Text())
		}
	}
}

func (db *suiteDatabase) exec(t *testing.T, statement frontend.Statement, on string) (rows [][]scalar.Value, err error) {
	if db.job == nil {
		db.open(t)
	}
	ctx, cancel := context.WithTimeout(t.Context(), suitePatience)
	defer cancel()
	db.job.Query, err = db.job.source.Exec(ctx, statement)
	if err != nil || db.job.Query == nil {
		return nil, err
	}
	result, err := db.job.rows(ctx, on)
	if err != nil {
		return nil, err
	}
	rows, err = engine.Collect(result)
	return rows, errors.Join(err, ctx.Err())
}

func (db *suiteDatabase) open(t *testing.T) {
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	cmd.SetErr(io.Discard)
	src, err := (&sourceFlags{db: db.url}).open(cmd)
	require.NoError(t, err)
	db.job = &job{source: src, options: weir.Options{Estimator: stats.New(src)}, optimizers: map[string]*weir.Optimizer{}}
}

func (db *suiteDatabase) close(t *testing.T) {
	if db.job != nil {
		require.NoError(t, db.job.source.close())
		db.job = nil
	}
}
