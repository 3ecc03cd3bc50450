package plantest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/plantest"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

const people = `
	CREATE TABLE team (id int PRIMARY KEY, name text COLLATE "C" UNIQUE) WITH (row_filter = 'id > 0');
	CREATE TABLE person (id int PRIMARY KEY, team int REFERENCES team, secret text, pay int) WITH (distributed_by = 'id');
	CREATE INDEX paid ON person (pay DESC NULLS LAST, lower(secret)) INCLUDE (team) WHERE pay > 0;
	CREATE INDEX by_team ON person USING hash (team);
	CREATE TABLE "odd. # name" ("a b" int, "#" text);
	CREATE TABLE part (id int) PARTITION BY HASH (id);
	CREATE TABLE part0 PARTITION OF part FOR VALUES WITH (MODULUS 2, REMAINDER 0);
	CREATE TABLE part1 PARTITION OF part FOR VALUES WITH (MODULUS 2, REMAINDER 1);
	INSERT INTO team VALUES (1, 'red'), (2, 'blue');
	INSERT INTO person SELECT n, n % 2 + 1, 'hunter' || n % 7, n * n FROM generate_series(1, 300) n;
	INSERT INTO "odd. # name" VALUES (1, 'a'), (1, 'b'), (2, 'c');
	CREATE VIEW rich AS SELECT * FROM person WHERE pay > 80000;
	CREATE FUNCTION twice(int) RETURNS int RETURN $1 * 2;
	CREATE MATERIALIZED VIEW payroll AS SELECT secret, sum(pay) FROM person GROUP BY secret`

const wellPaid = "SELECT name, secret FROM person JOIN team ON team = team.id WHERE pay > 80000 ORDER BY pay LIMIT 5"

func caseOf(t testing.TB, sql string, functions ...*catalog.Function) plantest.Case {
	t.Helper()
	db := session.New(session.Options{Functions: functions})
	var q *session.Query
	for _, statement := range frontend.Split(people + ";" + sql) {
		var err error
		q, err = db.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	return plantest.Case{Query: q.Query, SQL: sql, Stats: db}
}

// captured returns a replay, which must pass with the options of a later run.
func captured(t *testing.T, query plantest.Case, options, later plantest.Options) string {
	t.Helper()
	file, err := plantest.Capture(t.Context(), query, options)
	require.NoError(t, err, query.SQL)
	report, _ := runText(t, string(file), later)
	require.Empty(t, report.Failures)
	return string(file)
}

func plainly(t *testing.T, query plantest.Case) string {
	t.Helper()
	return captured(t, query, plantest.Options{}, plantest.Options{})
}

func TestAReplayHoldsValuesOnlyIfAsked(t *testing.T) {
	query := caseOf(t, wellPaid)
	file := plainly(t, query)
	for _, part := range []string{
		"It holds no sampled values", "statement ok\nCREATE TABLE", "stats person rows=300\n", "\ngiven estimates\n",
		"CREATE INDEX paid ON person (pay DESC NULLS LAST, (lower(secret))) INCLUDE (team) WHERE pay > 0",
		"plan costs\n" + wellPaid + "\n----\n",
	} {
		assert.Contains(t, file, part)
	}
	for _, part := range []string{"hunter", "blue", "90000", "given statistics"} {
		assert.NotContains(t, file, part)
	}
	report, _ := runText(t, strings.Replace(file, "plan costs", "given estimates\n\nplan costs", 1), plantest.Options{})
	assert.Len(t, report.Failures, 1, "the counts alone give other figures")

	query.Samples = true
	file = plainly(t, query)
	assert.Contains(t, file, "It HOLDS SAMPLED VALUES")
	assert.NotContains(t, file, "given estimates")
}

func TestWhatSQLCannotRestateIsGivenBound(t *testing.T) {
	for sql, isBound := range map[string]bool{
		"SELECT 1": false,
		"SELECT id\r\n\r\n----\r\nFROM team;\r\n":                                false,
		`SELECT "#" FROM "odd. # name" WHERE "a b" = 1`:                          false,
		"/*+ Rows(team #70) */ SELECT * FROM team WHERE id = $1 OR name = 'red'": false,
		"SELECT id FROM team WHERE name = 'a\n\n# b'":                            true,
		"SELECT id FROM rich":                                                    true,
		"SELECT twice(id) FROM team":                                             true,
		"SELECT secret, sum(pay) FROM person GROUP BY secret":                    true,
	} {
		file := plainly(t, caseOf(t, sql))
		assert.Equal(t, isBound, strings.Contains(file, "\ngiven query\n"), sql)
		assert.NotContains(t, file, "hunter")
	}
	assert.Contains(t, plainly(t, caseOf(t, "SELECT secret, sum(pay) FROM person GROUP BY secret")), "TableScan payroll")
	plainly(t, caseOf(t, "SELECT * FROM part WHERE id = 1"))

	built := caseOf(t, wellPaid)
	built.SQL, built.Stats = "", nil
	assert.Contains(t, plainly(t, built), "# CREATE TABLE person (")
}

func TestAReplayHasTheOptions(t *testing.T) {
	profile := cost.Default()
	profile.HashBuild = 77
	options := weir.Options{
		Workers: 3, CostModel: profile, Enumerator: joinorder.Greedy{}, Disable: []string{"MergeJoin"}, Budget: 5000,
		Rules: weir.DefaultRules()[:len(weir.DefaultRules())-1], UnorderedText: true, UnorderedHashJoins: true,
		Capabilities: physical.Capabilities{
			Joins: map[string][]logical.JoinKind{"HashJoin": {logical.LeftJoin, logical.SemiJoin}}, Forms: []physical.Form{},
		},
	}
	file := captured(t, caseOf(t, wellPaid), plantest.Options{Optimizer: options}, plantest.Options{})
	for _, part := range []string{
		"set workers 3\n", "set disable MergeJoin, ", "set budget 5000\n", "set enumerator greedy\n",
		"set joins HashJoin left, semi\n", "set forms\n", "set unordered-text on\n", `"HashBuild":77`,
	} {
		assert.Contains(t, file, part)
	}
}

type eagerSource struct{}

func (eagerSource) Offer(r catalog.Request) catalog.Answer {
	return catalog.Answer{Columns: true, Filters: []catalog.Support{catalog.Guaranteed}, RowCost: float64(len(r.Columns))}
}

func TestAReplayHasTheAnswersOfSources(t *testing.T) {
	query := caseOf(t, "SELECT id FROM person WHERE secret = 'x'")
	session.QueryOf(query.Query).Tables[0].Source = eagerSource{}
	assert.Contains(t, plainly(t, query), "SourceScan")
}

type dearModel struct{ *cost.Profile }

func (m dearModel) Cost(op physical.Operator, size *cost.Size) float64 {
	return 2 * m.Profile.Cost(op, size)
}

func TestAReplaySaysWhenItNeedsCode(t *testing.T) {
	half := &catalog.Function{Func: &scalar.Func{
		Name: "half", Params: []scalar.Type{scalar.Int}, Result: scalar.Int, Native: func() {},
		Eval: func(args []scalar.Value) (scalar.Value, error) { return scalar.IntValue(args[0].Int() / 2), nil },
	}}
	own := plantest.Options{Functions: []*catalog.Function{half}}
	assert.Contains(t, captured(t, caseOf(t, "SELECT half(id) FROM team", half), own, plantest.Options{}), "weir test")
	folded := caseOf(t, "SELECT half(8) FROM team", half)
	assert.Contains(t, captured(t, folded, own, own), "Run it by plantest.Run")
	_, err := plantest.Capture(t.Context(), folded, plantest.Options{})
	require.ErrorContains(t, err, "the plan cannot be replayed")

	own = plantest.Options{Optimizer: weir.Options{CostModel: dearModel{cost.Default()}}}
	assert.Contains(t, captured(t, caseOf(t, wellPaid), own, own), "Run it by plantest.Run")

	own = withPass(func(*rules.Context, *logical.Query) {})
	report, _ := runText(t, captured(t, caseOf(t, wellPaid), own, own), plantest.Options{})
	require.NotEmpty(t, report.Failures)
	assert.Contains(t, report.Failures[0].Message, "a file with rules of your own runs from Go")
}

func TestAReplayTakesACollationWithCode(t *testing.T) {
	caseless := &scalar.Collation{Name: "caseless", Compare: func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}}
	cat := catalog.NewMemory(&catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "s", Type: scalar.Text.Collated(caseless)}}})
	own := plantest.Options{Collations: []*scalar.Collation{caseless}}
	for sql, runner := range map[string]string{
		"SELECT DISTINCT s FROM t":                  "weir test",
		"SELECT s FROM t WHERE s = 'a' AND s = 'A'": "plantest.Run",
	} {
		q, err := frontend.Bind(cat, sql)
		require.NoError(t, err)
		assert.Contains(t, captured(t, plantest.Case{Query: q}, own, own), runner)
	}
}

// Whatever a replay is changed into fails as a test does, and never panics.
func FuzzReplay(f *testing.F) {
	for _, sql := range []string{wellPaid, "SELECT id FROM rich WHERE EXISTS (SELECT FROM part WHERE id = team)"} {
		file, err := plantest.Capture(f.Context(), caseOf(f, sql), plantest.Options{})
		require.NoError(f, err)
		f.Add(string(file))
	}
	f.Fuzz(func(t *testing.T, text string) {
		report, _ := runText(t, text, plantest.Options{})
		for _, failure := range report.Failures {
			assert.NotEmpty(t, failure.Message)
		}
	})
}
