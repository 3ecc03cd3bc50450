package explain_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/formats/dot"
	"gonum.org/v1/gonum/graph/formats/dot/ast"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
)

const schema = `CREATE TABLE a (id integer PRIMARY KEY, x integer); CREATE TABLE b (id integer PRIMARY KEY, y integer)`

const limitedJoin = `SELECT a.x, b.y FROM a LEFT JOIN b ON a.x = b.y WHERE a.id > 1 + 1 ORDER BY a.x LIMIT 5`

func study(t *testing.T, ddl, sql string) *explain.Study {
	t.Helper()
	tables, err := frontend.Schema(ddl)
	require.NoError(t, err)
	q, err := frontend.Bind(tables, sql)
	require.NoError(t, err)
	s, err := explain.NewStudy(t.Context(), weir.Options{Disable: []string{"MergeJoin"}}, q)
	require.NoError(t, err)
	return s
}

func TestLogicalShowsSubqueries(t *testing.T) {
	tables, err := frontend.Schema(schema)
	require.NoError(t, err)
	q, err := frontend.Bind(tables, "SELECT x FROM a WHERE EXISTS (SELECT FROM b)")
	require.NoError(t, err)
	assert.Regexp(t, `(?s)Filter EXISTS \(subquery\)\n *├─ Scan a\n *└─ subquery\n.*└─ Scan b\n$`,
		explain.Logical(q, explain.Options{}))
}

func TestMemoListsLosersOnlyWithCosts(t *testing.T) {
	result := study(t, schema, limitedJoin).Result
	full, brief := explain.Memo(result, explain.Options{}), explain.Memo(result, bare)
	assert.Contains(t, brief, "[by LimitBelowOuterJoin")
	assert.Contains(t, brief, "for order x")
	assert.Equal(t, 1, strings.Count(brief, "(root)"))
	assert.Equal(t, strings.Count(full, "← best"), strings.Count(brief, "← best"))
	assert.Greater(t, strings.Count(full, "\n"), strings.Count(brief, "\n")+1)
}

func TestRewritesAreDiffs(t *testing.T) {
	text, err := study(t, schema, limitedJoin).Rewrites(t.Context())
	require.NoError(t, err)
	assert.Regexp(t, `^pass Normalize: .*PushFilter.*\n(.+\n)*`+
		`- +Filter id > 1 \+ 1\n +Join left on x = y\n\+ +Filter id > 2\n`, text)
	assert.Regexp(t, `rewrite FoldConstants .*\n(.+\n)*- +Filter id > 1 \+ 1\n\+ +Filter id > 2\n`, text)
	assert.Regexp(t, `rule LimitBelowOuterJoin adds to G\d+\n(.+\n)*\+ +Limit 5 by x\n +G\d+: Filter`, text)
}

func TestWhy(t *testing.T) {
	for _, c := range []struct{ sql, rule, want string }{
		{limitedJoin, "LimitBelowOuterJoin", `fired .*\n  in the plan: G\d+ `},
		{"SELECT * FROM a WHERE id = 1", "Filter",
			`lost in G\d+: Filter id = 1 costs [\d,.]+, against [\d,.]+ for IndexScan`},
		{"SELECT * FROM a FULL JOIN b ON x = y LIMIT 1", "LimitBelowOuterJoin",
			`did not fire: it declined .*\n  declined G\d+ Limit 1 \(G\d+\): \w+`},
		{"SELECT * FROM a LEFT JOIN b ON x = b.id LIMIT 2", "LimitBelowLookup", `tied in G\d+: .*, as does Limit 2`},
		{"SELECT * FROM a", "HashJoin", "did not fire: the search met no logical.Join, which is what it matches"},
		{"SELECT * FROM a", "PushFilter", "did not fire: its pass found nothing"},
		{"SELECT * FROM a", "MergeJoin", "did not fire: it is switched off"},
	} {
		text, err := study(t, schema, c.sql).Why(c.rule, explain.Options{Width: 1000})
		require.NoError(t, err)
		assert.Regexp(t, c.want, text)
	}
	_, err := study(t, schema, "SELECT 1").Why("HashJion", explain.Options{})
	assert.ErrorContains(t, err, `did you mean "HashJoin"?`)
}

func TestCounts(t *testing.T) {
	result := study(t, schema, "SELECT * FROM a")
	var out bytes.Buffer
	require.NoError(t, explain.JSON(&out, result.Plan, explain.Options{Counts: result.Work()}))
	var report struct{ Search explain.Counts }
	require.NoError(t, json.Unmarshal(out.Bytes(), &report))
	assert.Equal(t, result.Counts, report.Search.Counts)
	byName := map[string]explain.RuleCounts{}
	for _, r := range report.Search.Rules {
		byName[r.Name] = *r
	}
	assert.Equal(t, 1, byName["TableScan"].Fired)
	assert.Equal(t, "implement", byName["TableScan"].Kind)
	assert.Positive(t, byName["TableScan"].Micros)
}

// hostile would end a DOT string, an HTML element or a script, and then run code, if it were not escaped.
const hostile = `"];x->y;\N&lt;</script></template><img src=x onerror=window.hacked=1>`

var hostileName = `"` + strings.ReplaceAll(hostile[:60], `"`, `""`) + `"`

func countDOT(t *testing.T, text string) (nodes, edges int) {
	t.Helper()
	file, err := dot.ParseString(text)
	require.NoError(t, err)
	for _, statement := range file.Graphs[0].Stmts {
		if _, isEdge := statement.(*ast.EdgeStmt); isEdge {
			edges++
		} else {
			nodes++
		}
	}
	return nodes, edges
}

func TestDOT(t *testing.T) {
	result := study(t, "CREATE TABLE "+hostileName+" (c text)",
		"SELECT c FROM "+hostileName+" WHERE c = '"+hostile+"'").Result
	var plan, memo strings.Builder
	require.NoError(t, explain.DOT(&plan, result.Plan, explain.Options{}))
	nodes, edges := countDOT(t, plan.String())
	assert.Equal(t, [2]int{2, 1}, [2]int{nodes, edges})
	assert.Contains(t, plan.String(), `\"];x->y;\\N&amp;lt;`)

	require.NoError(t, explain.MemoDOT(&memo, result))
	nodes, _ = countDOT(t, memo.String())
	assert.Equal(t, result.Counts.Groups+result.Counts.Expressions, nodes)
}
