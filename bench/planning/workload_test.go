package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/internal/validate"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/physical"
)

var suites = map[string]*suite{}

func suiteOf(t testing.TB, name string) *suite {
	if name == "application" {
		workload.Require(t, name)
		s, db, err := loadServed(t.Context(), name, testserver.Require(t, testserver.Postgres).URL)
		require.NoError(t, err)
		t.Cleanup(func() { _ = db.Close() })
		return s
	}
	if suites[name] == nil {
		s, err := load(context.Background(), name, false)
		if errors.Is(err, workload.ErrUnset) {
			t.Skip(err)
		}
		require.NoError(t, err)
		suites[name] = s
	}
	return suites[name]
}

func (s *suite) mustPlan(t testing.TB, sql string) *physical.Plan {
	q, err := frontend.Bind(s.catalog, sql)
	require.NoError(t, err)
	plan, err := s.optimizer.Optimize(t.Context(), q)
	require.NoError(t, err)
	return plan
}

func TestEveryQueryGetsTheSameSoundPlanEachTime(t *testing.T) {
	for name, count := range map[string]int{"tpch": 22, "job": 113, "tpcds": 99} {
		t.Run(name, func(t *testing.T) {
			s := suiteOf(t, name)
			require.Len(t, s.Queries, count)
			for _, q := range s.Queries {
				plan := s.mustPlan(t, q.SQL)
				require.NoError(t, validate.Plan(plan), q.Name)
				text := explain.Text(plan, explain.Options{})
				for range 3 {
					require.Equal(t, text, explain.Text(s.mustPlan(t, q.SQL), explain.Options{}), q.Name)
				}
				for n := range plan.Root.All() {
					assert.False(t, isRerunPerRow(n), "%s evaluates a subquery for each row:\n%s", q.Name, text)
					assert.False(t, name != "tpcds" && isCrossProduct(n), "%s has a cross product:\n%s", q.Name, text)
				}
			}
		})
	}
}

// isRerunPerRow reports whether n evaluates a subquery for each row, other than as a probe of an index.
func isRerunPerRow(n *physical.Node) bool {
	if _, ok := n.Op.(physical.Apply); !ok {
		return false
	}
	for part := range n.Inputs[1].All() {
		if strings.HasPrefix(part.Op.Name(), "Index") {
			return false
		}
	}
	return true
}

// isCrossProduct leaves out a join with a single row, which is how an uncorrelated scalar subquery is read.
func isCrossProduct(n *physical.Node) bool {
	join, ok := n.Op.(physical.NestedLoopJoin)
	return ok && len(join.Conds) == 0 && n.Inputs[0].Props.Facts().MaxRows > 1 && n.Inputs[1].Props.Facts().MaxRows > 1
}

// BenchmarkWorkload takes one query after another from text to plan. With -cpu 1,2 it shows how planning scales.
func BenchmarkWorkload(b *testing.B) {
	for _, name := range []string{"tpch", "tpcds", "job"} {
		b.Run(name, func(b *testing.B) {
			s := suiteOf(b, name)
			plan := s.weirPlanner(b.Context())
			b.ReportAllocs()
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for i := 0; pb.Next(); i++ {
					if _, err := plan(s.Queries[i%len(s.Queries)].SQL); err != nil {
						b.Error(err)
					}
				}
			})
		})
	}
}
