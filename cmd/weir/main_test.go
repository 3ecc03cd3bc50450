package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type outcome struct {
	status         int
	stdout, stderr string
}

func call(ctx context.Context, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := execute(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{status, stdout.String(), stderr.String()}
}

// succeed returns the output of a call that must succeed in silence.
func succeed(t *testing.T, args ...string) string {
	t.Helper()
	got := call(t.Context(), "", args...)
	require.Equal(t, outcome{stdout: got.stdout}, got)
	return got.stdout
}

// fail returns the error output of a call that must end with the given status.
func fail(t *testing.T, status int, args ...string) string {
	t.Helper()
	got := call(t.Context(), "", args...)
	assert.Equal(t, status, got.status, "%q: %s", args, got.stderr)
	return got.stderr
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func shop(args ...string) []string {
	return append(args, "../../examples/shop/schema.sql", "../../examples/shop/data.sql",
		"../../examples/shop/query.sql")
}

type planNode struct {
	Op         string
	Rows, Cost float64
	Actual     *int64 `json:"actual_rows"`
	Inputs     []planNode
}

func (n planNode) find(op string) (found []planNode) {
	if n.Op == op {
		found = append(found, n)
	}
	for _, input := range n.Inputs {
		found = append(found, input.find(op)...)
	}
	return found
}

type planReport struct {
	Bind        float64 `json:"bind_us"`
	Optimize    float64 `json:"optimize_us"`
	Expressions int
	Plan        planNode
	Search      struct{ Groups int }
}

func reports(t *testing.T, args ...string) (all []planReport) {
	t.Helper()
	for line := range strings.Lines(succeed(t, append([]string{"explain", "--format", "json"}, args...)...)) {
		var report planReport
		require.NoError(t, json.Unmarshal([]byte(line), &report))
		all = append(all, report)
	}
	return all
}

func TestTheExampleShowsAPushedDownProducer(t *testing.T) {
	assert.Regexp(t, `producer top-n: first 8 by .*total DESC ← chosen`, succeed(t, shop("explain")...))

	report := reports(t, shop("--analyze")...)[0]
	assert.Positive(t, report.Bind)
	assert.Positive(t, report.Optimize)
	assert.Positive(t, report.Expressions)
	assert.Len(t, report.Plan.find("CTEConsumer"), 2)
	producers := report.Plan.find("CTEProducer")
	require.Len(t, producers, 1)
	assert.EqualValues(t, 8, *producers[0].Actual)
}

const pair = "CREATE TABLE a (x integer); CREATE TABLE b (y integer); "

func TestExplainFlags(t *testing.T) {
	const join = pair + "SELECT * FROM a JOIN b ON x = y"
	assert.Len(t, reports(t, "-c", join+"; SELECT 1; SELECT 2"), 3)
	assert.Nil(t, reports(t, "-c", join)[0].Plan.Actual)
	assert.NotEmpty(t, reports(t, "-c", join, "--workers", "4")[0].Plan.find("Gather"))
	assert.Equal(t, "NestedLoopJoin",
		reports(t, "-c", join, "--disable", "HashJoin,MergeJoin", "--exhaustive")[0].Plan.Op)
	assert.Positive(t, reports(t, "-c", join, "--search")[0].Search.Groups)

	cheapest := reports(t, "-c", join, "--plans", "3", "--exhaustive")
	require.Len(t, cheapest, 3)
	assert.IsNonDecreasing(t, []float64{cheapest[0].Plan.Cost, cheapest[1].Plan.Cost, cheapest[2].Plan.Cost})

	for flags, want := range map[string]string{
		"--memo":                            "← best",
		"--why MergeJoin --exhaustive":      "lost in G",
		"--why HashJoin --disable HashJoin": "it is switched off",
		"--rewrites":                        "pass Normalize",
		"--plans 2 --exhaustive":            "plan 2 of 2",
		"--format dot":                      "digraph plan {",
		"--format dot --memo":               "digraph memo {",
		"--format html --analyze":           "<!DOCTYPE html>",
	} {
		assert.Contains(t, succeed(t, append([]string{"explain", "-c", join}, strings.Fields(flags)...)...), want)
	}
}

func TestRunFormats(t *testing.T) {
	const sql = `SELECT * FROM (VALUES (1, 'a,"b'), (200, ''), (NULL, E'x\n\x1b')) v ("n,1", s)`
	assert.Equal(t, "\"n,1\",s\n1,\"a,\"\"b\"\n200,\"\"\n,\"x\n\x1b\"\n",
		succeed(t, "run", "--format", "csv", "-c", sql))
	assert.Equal(t, ` n,1  s
────  ───────
   1  a,"b
 200
NULL  x\n\x1b
(3 rows)
`, succeed(t, "run", "-c", sql))
	assert.Equal(t, "n\n", succeed(t, "run", "--format", "csv", "-c", "SELECT 1 AS n WHERE false"))

	long := succeed(t, "run", "-c", "SELECT n FROM generate_series(1, 1500) s (n)")
	assert.Equal(t, 1503, strings.Count(long, "\n"))
	assert.Contains(t, long, "\n 999\n1000\n1001\n")
}

func TestRunPadsChars(t *testing.T) {
	assert.Equal(t, "c,t\nab  ,ab\n",
		succeed(t, "run", "--format", "csv", "-c", "SELECT c, c::text AS t FROM (SELECT 'ab '::char(4) AS c) x"))
}

func TestRunRefusesToDropBlanks(t *testing.T) {
	const setup = "CREATE TABLE t (b bpchar, c char(2), d char(3)); INSERT INTO t VALUES ('a ', 'a', 'b');"
	for _, query := range []string{
		"SELECT b FROM t", "SELECT greatest(c, d) FROM t", "SELECT c FROM t UNION SELECT d FROM t",
	} {
		assert.Contains(t, fail(t, 1, "run", "-c", setup+query), "trailing blanks", query)
	}
}

func TestRunRefusesToGuessAnOrder(t *testing.T) {
	const setup = "CREATE TYPE size AS ENUM ('small', 'large'); CREATE TABLE t (s size); " +
		"INSERT INTO t VALUES ('large'), ('small');"
	for _, sql := range []string{
		"SELECT s FROM t ORDER BY s", "SELECT max(s) FROM t", "SELECT 1 FROM t WHERE s > 'small'",
		"SELECT rank() OVER (ORDER BY s) FROM t",
	} {
		assert.Contains(t, fail(t, 1, "run", "-c", setup+sql), "does not know the order of type size")
	}
	assert.Equal(t, "s\nsmall\n",
		succeed(t, "run", "--format", "csv", "-c", setup+"SELECT DISTINCT s FROM t WHERE s = 'small'"))
}

func TestInput(t *testing.T) {
	assert.Equal(t, outcome{stdout: "x\n7\n"},
		call(t.Context(), "\ufeff"+pair+"INSERT INTO a VALUES (7);\r\nSELECT x FROM a;", "run", "--format", "csv"))
	schema := write(t, t.TempDir(), "schema.sql", pair)
	assert.Contains(t, succeed(t, "explain", "--schema", schema, "-c", "SELECT * FROM b"), "TableScan b")
	assert.Equal(t, "n\n42\n",
		succeed(t, "run", "--format", "csv", "--param", "41", "-c", "SELECT $1::integer + 1 AS n"))
}

func TestErrorsPointIntoTheText(t *testing.T) {
	path := write(t, t.TempDir(), "q.sql", "CREATE TABLE t (price integer);\nSELECT 1;\n\tSELECT 'é', prise FROM t")
	got := call(t.Context(), "", "run", "--format", "csv", path)
	assert.Equal(t, outcome{1, "?column?\n1\n",
		"weir: " + path + `: line 3, column 14: column "prise" does not exist; did you mean "price"?
   SELECT 'é', prise FROM t
               ^
`}, got)
	assert.Contains(t, fail(t, 1, "run", "-c", "SELECT 1;\n  SELECT 1 / 0"), "line 2, column 3: division by zero")
	assert.Contains(t, fail(t, 1, "explain", "--schema", write(t, t.TempDir(), "s.sql", "\nCREATE TABLE ("), "-c",
		"SELECT 1"), "s.sql: line 2, column 14")

	long := fail(t, 1, "explain", "-c", "SELECT "+strings.Repeat("1 + ", 200)+"\"\x1b\""+strings.Repeat(" + 1", 200))
	assert.Less(t, len(long), 400)
	assert.NotContains(t, long, "\x1b")
}

func TestWrongCalls(t *testing.T) {
	for _, args := range []string{
		"", "plan", "explain --nope", "explain --format xml", "explain --workers 0", "explain --workers many",
		"explain --disable Nope",
		"explain --why Nope", "explain --memo --format json", "explain --plans 0", "explain --data a --db b",
		"explain --db mysql://localhost/x",
		"run --engine oracle", "sql", "sql --dialect oracle", "analyze", "analyze -o x", "analyze --data x", "test",
		"rules extra",
	} {
		assert.Contains(t, fail(t, 2, strings.Fields(args)...), "--help' for usage")
	}
	assert.Contains(t, fail(t, 2, "run", "--engine", "postgres", "-c", "SELECT 1"), "needs --db postgres://")
	assert.Contains(t, succeed(t, "--help"), "explain")
}

func TestInterrupt(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	got := call(ctx, "", "run", "-c", "SELECT count(*) FROM generate_series(1, 1000000000000)")
	assert.Equal(t, outcome{1, "", "weir: interrupted\n"}, got)
}

func TestAFileWithNothingToTestFails(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no statement, query",
		"# to do\n\nset workers 4\n":        "no statement, query",
		"# one\rquery I\rSELECT 1\r----\r2": "not with CR alone",
	} {
		got := call(t.Context(), "", "test", write(t, t.TempDir(), "empty.slt", text))
		assert.Equal(t, statusFailed, got.status)
		assert.Contains(t, got.stdout, want)
	}
}

func TestWideCharactersKeepTheirColumns(t *testing.T) {
	got := succeed(t, "run", "-c", "VALUES ('日本語です', 1), ('e\u0301', 2)")
	assert.Equal(t, "column1     column2\n──────────  ───────\n日本語です        1\ne\u0301                 2\n(2 rows)\n",
		got)
	assert.Contains(t, fail(t, 1, "run", "-c", "SELECT '日本', x"), "SELECT '日本', x\n                 ^")
}

func TestTest(t *testing.T) {
	dir := t.TempDir()
	good := write(t, dir, "good.slt", "statement ok\nCREATE TABLE t (a integer)\n\nquery I\nSELECT 1\n----\n1\n")
	bad := write(t, dir, "bad.slt", "query I\nSELECT 1\n----\n2\n")
	assert.Equal(t, "4 passed, 0 failed\n", succeed(t, "test", "--workers", "4", good, good))

	got := call(t.Context(), "", "test", dir)
	assert.Equal(t, outcome{1,
		bad + ":1: the answer differs (- expected, + actual)\n    SELECT 1\n- 2\n+ 1\n\n2 passed, 1 failed\n", ""}, got)
	assert.Equal(t, bad+": rewrote 1 record\n1 passed, 0 failed\n", succeed(t, "test", "--rewrite", bad))
	assert.Equal(t, "3 passed, 0 failed\n", succeed(t, "test", dir))
}

func TestRules(t *testing.T) {
	for line := range strings.Lines(succeed(t, "rules")) {
		assert.Regexp(t, `^\w+ +(normalize|explore|implement|enforce) +\S`, line)
	}
}

func TestSQLNeedsNoServer(t *testing.T) {
	for dialect, setting := range map[string]string{
		"duckdb": "disabled_optimizers", "postgres": "join_collapse_limit", "trino": "join_reordering_strategy",
	} {
		assert.Regexp(t, `(?s)^SET .*`+setting+`.*;\nSELECT .*JOIN.*;\n$`,
			succeed(t, "sql", "--dialect", dialect, "-c", pair+"SELECT * FROM a, b WHERE x = y"))
	}
}
