package plantest_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/plantest"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// setup takes lines 1 to 3.
const setup = "statement ok\nCREATE TABLE t (a integer PRIMARY KEY, b text); " +
	"INSERT INTO t VALUES (1, 'x'), (2, '#y')\n\n"

// runText runs a file with the given text, and returns the outcome and the text afterwards.
func runText(t *testing.T, text string, o plantest.Options) (plantest.Report, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "case.slt")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	report, err := plantest.RunFile(t.Context(), path, o)
	require.NoError(t, err)
	after, err := os.ReadFile(path)
	require.NoError(t, err)
	return report, string(after)
}

func TestAFailureIsADiff(t *testing.T) {
	report, _ := runText(t, setup+"query I rowsort\nSELECT a FROM t\n----\n1\n3\n", plantest.Options{})
	require.Len(t, report.Failures, 1)
	assert.Equal(t, 1, report.Passed)
	assert.Equal(t, report.Failures[0].Path+`:4: the answer differs (- expected, + actual)
    SELECT a FROM t
  1
- 3
+ 2`, report.Failures[0].String())
}

func TestWhatFails(t *testing.T) {
	for text, want := range map[string]string{
		"query I\nSELECT a FROM t WHERE a = 1": "the answer differs",

		"query I\nSELECT 1\n----\n1 values hashing to 00": "+ 1 values hashing to b026324c6904b2a9cb4b88d6d61c81d1",

		"query II\nSELECT 1\n----\n1":                                  "the query has 1 columns, but the record has the 2 of II",
		"query I\nSELECT 1; SELECT 2\n----\n1":                         "must hold one query",
		"query I\nSELECT\n  nope FROM t":                               "line 6, column 3: ",
		"plan\nSELECT a FROM t\n----\nTableScan u":                     "+ TableScan t",
		"plan cheap\nSELECT 1":                                         `plan takes rows, costs, analyze, logical, not "cheap"`,
		"memo\nSELECT a FROM t\n----\nG0":                              "+     TableScan t ← best",
		"statement ok\nSELECT 1 / (a - 1) FROM t":                      "division by zero",
		"statement error\nSELECT 1":                                    "an error was expected",
		"statement error ^overflow\nSELECT 1 / 0":                      `does not match "^overflow"`,
		"fires HashJoin\nstatement ok\nSELECT a FROM t":                "rule HashJoin did not fire",
		"never TableScan\nstatement ok\nSELECT a FROM t":               "rule TableScan fired",
		"never HashJion\nstatement ok\nSELECT a FROM t":                `did you mean "HashJoin"?`,
		"set disable HashJoin\nnever HashJoin\nstatement ok\nSELECT 1": "is switched off",
		"set disable Nope":                                             `unknown rule "Nope"`,
		"set workers 0":                                                "not a whole number of at least 1",
		"set colour red":                                               `unknown setting "colour"`,
		"hash-threshold many":                                          "not a whole number",
		"query I\nSELECT a FROM t WHERE a = $1":                        "no value is given for parameter $1",
		"stats u rows=1":                                               `relation "u" does not exist`,
		"stats t rows=-1":                                              "out of range",
		"stats t rows=1\nc distinct=1":                                 `has no column "c"`,
		"stats t rows=1\na nulls=2":                                    "out of range",
		"stats t rows=1\na frequent=x:0.5":                             `frequent of column "a"`,
		"stats t rows=1\na range=1":                                    "write LOW..HIGH",
		"qeury I\nSELECT 1":                                            `unknown record "qeury"`,
	} {
		report, _ := runText(t, setup+text, plantest.Options{})
		if assert.Len(t, report.Failures, 1, text) {
			assert.Contains(t, report.Failures[0].Message, want)
		}
	}
}

func TestWhatPasses(t *testing.T) {
	report, _ := runText(t, "\ufeff"+strings.ReplaceAll(setup+`query T rowsort
SELECT b FROM t
----
#y
x
# This is a comment, and the other a value.

statement error division (by
SELECT CAST('division (by' AS integer)

query error divi.*zero
SELECT 1 / 0

onlyif mysql
statement ok
NONSENSE

stats t rows=5
stats t rows=77

plan rows
SELECT a, b FROM t
----
rows  operator
  77  TableScan t

halt

statement ok
NONSENSE
`, "\n", "\r\n"), plantest.Options{})
	assert.Equal(t, plantest.Report{Passed: 5, Skipped: 1}, report)
}

func TestRewrite(t *testing.T) {
	const before = setup + "# Why.\nplan\nSELECT a, b FROM t\n\nquery IT rowsort\n----\nstale\n# Kept.\n\n" +
		"hash-threshold 1\n\nquery IT rowsort\n"
	report, after := runText(t, before, plantest.Options{Rewrite: true})
	assert.Equal(t, plantest.Report{Passed: 4, Rewritten: 3}, report)
	assert.Regexp(
		t,
		`^(?s).*# Why.\nplan\nSELECT a, b FROM t\n----\nTableScan t\n\n`+
			`query IT rowsort\n----\n1\nx\n2\n#y\n# Kept.\n\n`+
			`hash-threshold 1\n\nquery IT rowsort\n----\n4 values hashing to \w{32}\n$`,
		after,
	)
	report, again := runText(t, after, plantest.Options{Rewrite: true})
	assert.Equal(t, plantest.Report{Passed: 4}, report)
	assert.Equal(t, after, again)
}

// withPass returns options with one more pass, before Weir's own.
func withPass(run func(c *rules.Context, q *logical.Query), more ...*rules.Rule) plantest.Options {
	pass := rules.Pass("Mine", func(c *rules.Context, q *logical.Query) error {
		run(c, q)
		return nil
	})
	return plantest.Options{Optimizer: weir.Options{Rules: append(append(more, pass), weir.DefaultRules()...)}}
}

func TestOwnRulesAndFunctions(t *testing.T) {
	mine := rules.Switch("MyRewrite")
	options := withPass(func(c *rules.Context, _ *logical.Query) { c.Fire(mine) }, mine)
	options.Functions = []*catalog.Function{{Func: &scalar.Func{
		Name: "twice", Params: []scalar.Type{scalar.Int}, Result: scalar.Int, Strict: true,
		Eval: func(args []scalar.Value) (scalar.Value, error) { return scalar.IntValue(2 * args[0].Int()), nil },
	}}}
	report, _ := runText(t, setup+"fires MyRewrite\nquery I rowsort\nSELECT twice(a) FROM t\n----\n2\n4", options)
	assert.Equal(t, plantest.Report{Passed: 2}, report)
}

func TestAMalformedPlanIsNoExpectedError(t *testing.T) {
	options := withPass(func(_ *rules.Context, q *logical.Query) { q.Root = q.Root.Inputs[0] })
	report, _ := runText(t, "statement error\nSELECT n + 1 FROM generate_series(1, 2) s (n)", options)
	require.Len(t, report.Failures, 1)
	assert.Contains(t, report.Failures[0].Message, "rule Mine")
}

func TestAnswersMustAgreeAcrossWorkers(t *testing.T) {
	options := withPass(func(c *rules.Context, q *logical.Query) {
		if c.Workers > 1 {
			q.Root = logical.New(logical.Filter{Conds: []*scalar.Expr{scalar.False}}, q.Root)
		}
	})
	options.ResultWorkers, options.Rewrite = []int{4}, true
	report, _ := runText(t, setup+"query I rowsort\nSELECT a FROM t", options)
	require.Len(t, report.Failures, 1)
	assert.Contains(t, report.Failures[0].Message, "with workers = 4: the answer differs")
}

func TestErrorsBesideFailures(t *testing.T) {
	_, err := plantest.Files(t.TempDir())
	assert.ErrorContains(t, err, "holds no .slt file")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = plantest.RunFile(ctx, goldenDir+"/plantest/records.slt", plantest.Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

// FuzzRecords feeds the runner malformed settings and statistics. The SQL front end has its own target.
func FuzzRecords(f *testing.F) {
	f.Add("stats t rows=10\na distinct=2 nulls=0.5 frequent=1:0.5 range=1..9\nb terms='a b':1")
	f.Add("set params 'a,', 2\nset workers 3\nset layout rows")
	f.Fuzz(func(t *testing.T, text string) {
		report, _ := runText(t, setup+text, plantest.Options{})
		for _, failure := range report.Failures {
			assert.GreaterOrEqual(t, failure.Line, 4)
			assert.NotEmpty(t, failure.Message)
		}
	})
}
