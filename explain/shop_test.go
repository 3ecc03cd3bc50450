package explain_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/stats"
)

const (
	firstOrders = "SELECT * FROM orders LIMIT 5"
	salesJoin   = "SELECT * FROM orders o JOIN customers c ON c.id = customer_id"
	lateral     = "SELECT * FROM customers c, LATERAL generate_series(1, c.id) x WHERE id < 50"
	recursion   = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 100) SELECT * FROM r"
)

func shopFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../examples/shop/" + name)
	require.NoError(t, err)
	return string(text)
}

// tester is a *testing.T or a *rapid.T.
type tester interface {
	require.TestingT
	Context() context.Context
}

type database struct{ *session.Session }

func load(t tester, script string) database {
	db := database{session.New(session.Options{})}
	for _, statement := range frontend.Split(script) {
		_, err := db.Exec(t.Context(), statement)
		require.NoError(t, err)
	}
	return db
}

func loadShop(t *testing.T) database {
	return load(t, shopFile(t, "schema.sql")+shopFile(t, "data.sql"))
}

// analysis is a query that has been planned and run.
type analysis struct {
	*explain.Study
	sql     string
	options explain.Options
}

func (db database) analyze(t tester, sql string, o weir.Options) analysis {
	q, err := db.Exec(t.Context(), frontend.Split(sql)[0])
	require.NoError(t, err)
	o.Estimator = stats.New(db)
	s, err := explain.NewStudy(t.Context(), o, q.Query)
	require.NoError(t, err)
	result, err := db.Run(t.Context(), s.Plan)
	require.NoError(t, err)
	return analysis{s, sql, explain.Options{Measured: result.Measured, Notes: true, Width: 1000}}
}

func (a analysis) text() string { return explain.Text(a.Plan, a.options) }

func (a analysis) html(t tester) string {
	var out strings.Builder
	require.NoError(t, a.HTML(&out, a.sql, a.options))
	return out.String()
}

type jsonNode struct {
	Op          string
	Runs        float64
	Share       float64 `json:"cost_share"`
	ActualRows  *int64  `json:"actual_rows"`
	ActualRuns  int64   `json:"actual_runs"`
	Stopped     bool    `json:"stopped_early"`
	Misestimate float64
	Inputs      []jsonNode
}

func (n jsonNode) all() []jsonNode {
	nodes := []jsonNode{n}
	for _, input := range n.Inputs {
		nodes = append(nodes, input.all()...)
	}
	return nodes
}

// nodes returns those of the JSON, parents first.
func (a analysis) nodes(t tester) []jsonNode {
	var out bytes.Buffer
	require.NoError(t, explain.JSON(&out, a.Plan, a.options))
	var report struct{ Plan jsonNode }
	require.NoError(t, json.Unmarshal(out.Bytes(), &report))
	return report.Plan.all()
}

// node returns the first with the given operator.
func (a analysis) node(t tester, op string) jsonNode {
	nodes := a.nodes(t)
	i := slices.IndexFunc(nodes, func(n jsonNode) bool { return n.Op == op })
	require.GreaterOrEqual(t, i, 0, "no %s in\n%s", op, a.text())
	return nodes[i]
}
