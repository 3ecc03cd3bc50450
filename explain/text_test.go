package explain_test

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// joinPlan joins two tables, each with an id and one more column, on both.
func joinPlan(left, right string) *physical.Plan {
	columns := &logical.Columns{}
	scan := func(table, column string, rows float64) *physical.Node {
		cols := []scalar.ColID{
			columns.Add(logical.Column{Qualifier: table, Name: "id"}, scalar.Int),
			columns.Add(logical.Column{Qualifier: table, Name: column}, scalar.Int),
		}
		op := physical.TableScan{Scan: logical.Scan{Table: &catalog.Table{Name: table}, Cols: cols}}
		return &physical.Node{Op: op, Cols: scalar.Cols(cols...), Rows: rows, Cost: rows / 2}
	}
	inputs := []*physical.Node{scan(left, "x", 1500000), scan(right, "y", 25)}
	join := physical.HashJoin{Join: logical.Join{Conds: []*scalar.Expr{
		scalar.Eq(columns.Ref(1), columns.Ref(3)), scalar.Eq(columns.Ref(2), columns.Ref(4)),
	}}}
	return &physical.Plan{Columns: columns, Expressions: 5,
		Root: &physical.Node{Op: join, Inputs: inputs, Rows: 0.25, Cost: 812345.67}}
}

func TestTextAlignsFigures(t *testing.T) {
	plan := joinPlan("a", "b")
	assert.Equal(t, `
     rows  actual       cost  operator
      0.2   1,000  812,345.7  HashJoin inner on a.id = b.id AND x = y
1,500,000       0  750,000.0  ├─ TableScan a
       25       0       12.5  └─ TableScan b
`, "\n"+explain.Text(plan, explain.Options{Actual: map[*physical.Node]int64{plan.Root: 1000}}))
}

var bare = explain.Options{HideRows: true, HideCosts: true}

func TestColumnsAreNumberedAsALastResort(t *testing.T) {
	assert.Contains(t, explain.Text(joinPlan("a", "a"), bare), "on a.id#1 = a.id#2 AND x = y")
}

func TestControlCharactersAreEscaped(t *testing.T) {
	text := explain.Text(joinPlan("a\n\x1b[2J", "b"), bare)
	assert.Contains(t, text, `TableScan a\n\x1b[2J`)
	assert.Equal(t, 3, strings.Count(text, "\n"))
}

func TestLongAndDeepPlansStayInBounds(t *testing.T) {
	plan := joinPlan(strings.Repeat("long ", 5000), strings.Repeat("é", 300))
	text := explain.Text(plan, explain.Options{Width: 80})
	assert.Less(t, len(text), 8000)
	for line := range strings.Lines(text) {
		assert.LessOrEqual(t, utf8.RuneCountInString(line), 81)
	}

	plan = joinPlan("a", "b")
	for range 1000 {
		plan.Root = &physical.Node{Op: physical.Exchange{}, Inputs: []*physical.Node{plan.Root}}
	}
	for line := range strings.Lines(explain.Text(plan, bare)) {
		require.Less(t, utf8.RuneCountInString(line), 250)
	}
}

func TestCTEReport(t *testing.T) {
	plan, cte := joinPlan("a", "b"), &logical.CTE{Name: "big"}
	positive := physical.Demand{Filter: logical.Filter{Conds: []*scalar.Expr{scalar.IsNull(plan.Columns.Ref(2))}}}
	plan.CTEs = []physical.CTEReport{{
		CTE: cte,
		Consumers: []physical.ConsumerReport{
			{Consumer: logical.Consumer{CTE: cte, Alias: "p"}, Demand: positive},
			{Consumer: logical.Consumer{CTE: cte}, Inlined: true},
		},
		Producers: []physical.ProducerReport{
			{Kind: "full", Rows: 100, Cost: 50},
			{Kind: "filter", Demand: positive, Rows: 7, Cost: 20, Chosen: true},
			{Kind: "limit", RuledOut: "p has no limit"},
		},
	}}
	_, report, _ := strings.Cut(explain.Text(plan, explain.Options{HideCosts: true}), "TableScan b")
	assert.Equal(t, `
           CTE big
             consumer 1 (big AS p) needs where x IS NULL
             consumer 2 (big) needs all rows; inlined
      100    producer full: all rows
        7    producer filter: where x IS NULL ← chosen
             producer limit is ruled out: p has no limit
`, report)
}

func TestJSON(t *testing.T) {
	plan := joinPlan("a", "b")
	plan.Root.Cost, plan.Root.Inputs[1].Cost = 1e6, math.Inf(1)
	var out bytes.Buffer
	options := explain.Options{Bind: 41500 * time.Nanosecond, Optimize: time.Millisecond,
		Actual: map[*physical.Node]int64{plan.Root: 3, plan.Root.Inputs[0]: 1500000}}
	require.NoError(t, explain.JSON(&out, plan, options))
	assert.Equal(t, 1, strings.Count(out.String(), "\n"))
	require.True(t, json.Valid(out.Bytes()))
	assert.JSONEq(t, `{"bind_us": 41.5, "optimize_us": 1000, "expressions": 5, "plan": {
		"op": "HashJoin", "detail": "inner on a.id = b.id AND x = y", "rows": 0.25, "cost": 1000000,
		"runs": 1, "cost_share": 0, "actual_rows": 3, "misestimate": 3, "columns": [], "group": 0, "inputs": [
		{"op": "TableScan", "detail": "a", "rows": 1500000, "cost": 750000, "runs": 1, "cost_share": 0.75,
			"actual_rows": 1500000, "columns": ["a.id", "x"], "group": 0, "inputs": []},
		{"op": "TableScan", "detail": "b", "rows": 25, "cost": 1.7976931348623157e308, "runs": 1, "cost_share": 1,
			"actual_rows": 0, "misestimate": 0.04, "columns": ["b.id", "y"], "group": 0, "inputs": []}
	]}}`, out.String())
}
