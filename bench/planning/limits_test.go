package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/limit"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// limitPlans has, for each query of the limits workload, the joins, limits and producers that its plan must
// have, parents first.
var limitPlans = map[string]string{
	"01-lookup-join":         "Join TopN",
	"02-lookup-chain":        "Join Join Join TopN",
	"03-left-join-page":      "TopN Join TopN",
	"04-group-keys":          "TopNAggregate Join TopN",
	"05-measure":             "Join TopNAggregate",
	"06-union-of-joins":      "TopN Join TopN Join TopN",
	"07-cte-two-pages":       "top-n Join TopN TopN TopN",
	"08-cte-opposite-orders": "Join TopN Join TopN",
	"09-cte-bounded-readers": "limit Limit Join Limit Limit",
	"10-cte-full-reader":     "TopN Window",
	"11-scalar-subquery":     "Apply TopN",
	"12-rank-filter":         "Window Join TopN",
	"13-filtering-join":      "TopN Join",
}

func outline(plan *physical.Plan) string {
	var names []string
	for n := range plan.Root.All() {
		producer, produces := n.Op.(physical.CTEProducer)
		switch name := n.Op.Name(); {
		case produces:
			names = append(names, producer.Kind)
		case strings.HasSuffix(name, "Join"):
			names = append(names, "Join")
		case slices.Contains([]string{"Limit", "TopN", "TopNAggregate", "Window", "Apply"}, name):
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func TestLimitQueriesGetTheirPlansAndKeepTheirRows(t *testing.T) {
	s := suiteOf(t, "limits")
	db, err := s.data(t.Context())
	require.NoError(t, err)
	off := []string{"LimitProducer", "TopNProducer", "FilterProducer", "InlineConsumer"}
	for _, rule := range limit.Rules() {
		off = append(off, rule.Name())
	}
	optimizer, err := weir.New(weir.Options{Estimator: stats.New(s.statistics), Disable: off})
	require.NoError(t, err)
	plain := &suite{catalog: s.catalog, optimizer: optimizer}

	rows := func(plan *physical.Plan) [][]scalar.Value {
		statement, err := sqlgen.Generate(plan, sqlgen.DuckDB)
		require.NoError(t, err)
		rows, err := engine.Collect(db.Run(t.Context(), statement))
		require.NoError(t, err)
		return rows
	}
	require.Len(t, s.Queries, len(limitPlans))
	for _, q := range s.Queries {
		plan := s.mustPlan(t, q.SQL)
		assert.Equal(t, limitPlans[q.Name], outline(plan), "%s:\n%s", q.Name, explain.Text(plan, explain.Options{}))
		assert.ElementsMatch(t, rows(plain.mustPlan(t, q.SQL)), rows(plan), q.Name)
	}
}
