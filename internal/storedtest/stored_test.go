package storedtest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const folder = "../../testdata/stored"

func exec(t testing.TB, db *session.Session, script string) {
	t.Helper()
	for _, statement := range frontend.Split(script) {
		_, err := db.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
}

func openShop(t testing.TB) *session.Session {
	t.Helper()
	script, err := os.ReadFile(filepath.Join(folder, "shop.sql"))
	require.NoError(t, err)
	db := session.New(session.Options{})
	exec(t, db, string(script))
	return db
}

func planOf(t testing.TB, cat catalog.Catalog, sql string) *physical.Plan {
	t.Helper()
	q, err := frontend.Bind(cat, sql)
	require.NoError(t, err, sql)
	optimizer, err := weir.New(weir.Options{})
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), q)
	require.NoError(t, err, sql)
	return plan
}

func store(t testing.TB, db *session.Session, sql string) []byte {
	t.Helper()
	data, err := json.Marshal(planOf(t, db.Catalog(), sql))
	require.NoError(t, err)
	return data
}

func rowsOf(t testing.TB, db *session.Session, plan *physical.Plan) string {
	t.Helper()
	result, err := db.Run(t.Context(), plan, scalar.IntValue(2))
	require.NoError(t, err)
	return fmt.Sprint(result.Rows)
}

// sample is a line of a file of plans. The file is never written again: it stands for those that users have saved.
type sample struct {
	SQL, Rows string
	Plan      json.RawMessage
}

func samples(t testing.TB) (all []sample) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "version1.jsonl"))
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		var s sample
		require.NoError(t, json.Unmarshal([]byte(line), &s))
		all = append(all, s)
	}
	return all
}

func TestPlansOfVersion1StillRun(t *testing.T) {
	db, operators := openShop(t), map[string]bool{}
	for _, s := range samples(t) {
		for _, options := range []weir.DecodeOptions{{}, {Catalog: db.Catalog()}} {
			plan, err := weir.DecodePlan(s.Plan, options)
			require.NoError(t, err, s.SQL)
			assert.Equal(t, s.Rows, rowsOf(t, db, plan), s.SQL)
			for n := range plan.Root.All() {
				operators[fmt.Sprintf("%T", n.Op)] = true
			}
		}
	}
	assert.GreaterOrEqual(t, len(operators), 30)
}

func TestWorkloadsSurviveStorage(t *testing.T) {
	for _, name := range []string{"tpch", "tpcds"} {
		w := workload.Require(t, name)
		cat, err := frontend.Schema(w.Schema)
		require.NoError(t, err)
		for _, query := range w.Queries {
			plan := planOf(t, cat, query.SQL)
			data, err := json.Marshal(plan)
			require.NoError(t, err)
			back, err := weir.DecodePlan(data, weir.DecodeOptions{})
			require.NoError(t, err, query.Name)
			assert.Equal(t, explain.Text(plan, explain.Options{}), explain.Text(back, explain.Options{}), query.Name)
		}
	}
}

func TestACatalogGivesThePlanItsTables(t *testing.T) {
	db := openShop(t)
	data := store(t, db, "/*+ IndexScan(sale) */ SELECT n FROM sale WHERE id = 1")
	exec(t, db, "CREATE UNIQUE INDEX ON sale (day, id)")
	plan, err := weir.DecodePlan(data, weir.DecodeOptions{Catalog: db.Catalog()})
	require.NoError(t, err, "a new index or key takes nothing from a plan")
	table, err := db.Catalog().Relation(catalog.Name{Name: "sale"})
	require.NoError(t, err)
	scan := plan.Root.Op.(physical.IndexScan)
	assert.Same(t, table, scan.Table)
	assert.Same(t, scan.Table.Indexes[0], scan.Index)

	for want, change := range map[string]func(*catalog.Table){
		"Keys":                  func(t *catalog.Table) { t.Keys = nil },
		"Indexes":               func(t *catalog.Table) { t.Indexes = t.Indexes[1:] },
		"Columns":               func(t *catalog.Table) { t.Columns[0].Type = scalar.Text },
		"RowFilter":             func(t *catalog.Table) { t.RowFilter = scalar.False },
		"Denied":                func(t *catalog.Table) { t.Denied = true },
		`"sale" does not exist`: func(t *catalog.Table) { t.Name = "other" },
	} {
		changed := scan.Table.Clone()
		change(changed)
		_, err := weir.DecodePlan(data, weir.DecodeOptions{Catalog: catalog.NewMemory(changed)})
		require.ErrorIs(t, err, weir.ErrStalePlan)
		assert.ErrorContains(t, err, want)
	}
}

func TestAFunctionComesBackWithItsSQLAndWithTheCodeThatIsGiven(t *testing.T) {
	twice := &scalar.Func{
		Name: "twice", Params: []scalar.Type{scalar.Int}, Result: scalar.Int, Strict: true,
		Eval:  func(args []scalar.Value) (scalar.Value, error) { return scalar.IntValue(2 * args[0].Int()), nil },
		Spell: func(args []string) string { return "(" + args[0] + " << 1)" },
	}
	db := session.New(session.Options{Functions: []*catalog.Function{{Func: twice}}})
	exec(t, db, "CREATE TABLE t (n int); INSERT INTO t VALUES (21)")
	data := store(t, db, "SELECT twice(n) FROM t")

	plan, err := weir.DecodePlan(data, weir.DecodeOptions{})
	require.NoError(t, err)
	statement, err := sqlgen.Generate(plan, sqlgen.Postgres)
	require.NoError(t, err)
	assert.Contains(t, statement.Query, `"n" << 1)`)
	_, err = db.Run(t.Context(), plan)
	require.ErrorContains(t, err, "twice")

	for _, options := range []weir.DecodeOptions{{Functions: []*scalar.Func{twice}}, {Catalog: db.Catalog()}} {
		plan, err = weir.DecodePlan(data, options)
		require.NoError(t, err)
		assert.Equal(t, "[[42]]", rowsOf(t, db, plan))
	}
}

func TestACollationWithCodeMustBeGiven(t *testing.T) {
	caseless := &scalar.Collation{Name: "caseless", Compare: func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}}
	cat := catalog.NewMemory(&catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "s", Type: scalar.Text.Collated(caseless)}}})
	data, err := json.Marshal(planOf(t, cat, "SELECT DISTINCT s FROM t"))
	require.NoError(t, err)
	_, err = weir.DecodePlan(data, weir.DecodeOptions{})
	require.ErrorContains(t, err, `the collation "caseless" compares by code`)
	plan, err := weir.DecodePlan(data, weir.DecodeOptions{Collations: []*scalar.Collation{caseless}})
	require.NoError(t, err)
	assert.Same(t, caseless, plan.Columns.Get(plan.Output[0].Col).Type().Collation())
}

type withCode struct {
	physical.Sequence
	run   func()
	cache func() `plan:"-"`
}

func TestWhatCannotBeStoredIsNamed(t *testing.T) {
	plan := planOf(t, openShop(t).Catalog(), "SELECT 1")
	plan.Root.Op = withCode{cache: func() {}}
	_, err := json.Marshal(plan)
	require.NoError(t, err)
	plan.Root.Op = withCode{run: func() {}}
	_, err = json.Marshal(plan)
	require.ErrorContains(t, err, "withCode.run: a func() cannot be stored")

	plan.Root.Op, plan.Root.Inputs = physical.Sequence{}, []*physical.Node{plan.Root}
	_, err = json.Marshal(plan)
	assert.ErrorContains(t, err, "nested more than")
}

func TestAMalformedPlanGetsAClearError(t *testing.T) {
	good := string(store(t, openShop(t), "SELECT name FROM item LEFT JOIN sale ON item = item.id WHERE abs(price) > 1"))
	assert.NotContains(t, good, "{}")
	for _, c := range [][3]string{
		{good, "", "EOF"},
		{good, "{}", `does not have the Format "weir plan"`},
		{good, good + "1", "something follows"},
		{good, strings.Repeat("[", 20000), "nested more than 9000 levels"},
		{`"Version":1`, `"Version":2`, "format version 2, and this build reads version 1"},
		{`"Workers":1`, `"Workers":0`, "from 1 to 65536 workers"},
		{`"Workers":1`, `"Workers":"one"`, "Workers: a number is due"},
		{`"Workers":1`, `"Workers":1,"Speed":2`, `the field "Speed" is unknown`},
		{"physical.Filter", "acme.Sieve", "the type acme.Sieve is unknown"},
		{`"Is":"physical.Filter"`, `"Is":"string"`, "a string is no physical.Operator"},
		{`"Op":"gt"`, `"Op":"not"`, `"not" does not take 2 arguments`},
		{`"Op":"gt"`, `"Op":"xor"`, `no form of expression "xor"`},
		{`"Name":"abs"`, `"Name":"sab"`, "no built-in function sab"},
		{`"Join":{`, `"Join":{"Mark":1,`, "a mark join, and no other, has a mark"},
		{`"Cols":[`, `"Cols":[99,`, "column 99 is used"},
		{`"Cols":[`, `"Cols":[2000000000,`, "column 2000000000 is used"},
		{`"Kind":1`, `"Kind":77`, "77 is no logical.JoinKind"},
		{`"Table":0`, `"Table":9`, "no number 9 among the Tables"},
		{`"Ordinals":[`, `"Ordinals":[0,`, "an ordinal for each column"},
		{`"Text":"1"`, `"Text":"1; DROP TABLE item"`, "invalid input"},
		{`"Output":[{"Col":`, `"Order":[{"Col":1}],"Output":[{"Col":`, "not known to be sorted"},
	} {
		require.Contains(t, good, c[0])
		_, err := weir.DecodePlan([]byte(strings.Replace(good, c[0], c[1], 1)), weir.DecodeOptions{})
		assert.ErrorContains(t, err, c[2], "%.40s", c[1])
	}
}

func TestSharedNodesCannotMultiply(t *testing.T) {
	nodes := `{"Op":{"Is":"logical.Join"}}`
	for i := range 60 {
		nodes += fmt.Sprintf(`,{"Op":{"Is":"logical.Join"},"Inputs":[%d,%[1]d]}`, i)
	}
	data := `{"Format":"weir plan","Version":1,"Shared":{"Nodes":[` + nodes + `]},
		"Content":{"Root":{"Op":{"Is":"physical.SourceQuery","With":{"Root":60}}}}}`
	_, err := weir.DecodePlan([]byte(data), weir.DecodeOptions{})
	assert.ErrorContains(t, err, "the input of too many others")
}

func TestAPlanIsNotReadAmiss(t *testing.T) {
	data := store(t, openShop(t), "SELECT 1")
	require.ErrorContains(t, json.Unmarshal(data, &physical.Plan{}), "weir.DecodePlan")

	outer := withCode{}
	type withCode struct{}
	_, err := weir.DecodePlan(data, weir.DecodeOptions{Types: []any{outer, withCode{}}})
	assert.ErrorContains(t, err, "two types are named storedtest.withCode")
}
