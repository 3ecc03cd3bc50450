package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/internal/workload"
)

func TestRoundsAlternateQueriesAndCountRarePauses(t *testing.T) {
	times := map[string][]time.Duration{
		"steady": {time.Second, time.Millisecond, time.Millisecond, time.Millisecond},
		"paused": {time.Second, time.Millisecond, 7 * time.Millisecond, time.Millisecond},
		"slow":   {4 * time.Second},
	}
	var asked []string
	queries := []workload.Query{{SQL: "steady"}, {SQL: "paused"}, {SQL: "slow"}}
	r, err := newRounds(queries, func(sql string) (latency, error) {
		took := times[sql][0]
		times[sql], asked = times[sql][1:], append(asked, sql)
		return latency{total: took}, nil
	})
	require.NoError(t, err)
	for range 3 {
		asked = nil
		require.NoError(t, r.next())
		assert.ElementsMatch(t, []string{"steady", "paused"}, asked)
	}
	total, _ := r.means()
	assert.InDeltaSlice(t, []float64{1e3, 3e3, 4e6}, total, 1e-6)
}

// BenchmarkRounds is Weir's side of the comparison. An operation is one round over a workload, and the metrics are
// geometric means over its queries.
func BenchmarkRounds(b *testing.B) {
	for _, name := range []string{"tpch", "tpcds", "job", "application"} {
		b.Run(name, func(b *testing.B) {
			s := suiteOf(b, name)
			r, err := newRounds(s.Queries, s.weirPlanner(b.Context()))
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, r.next())
			}
			total, optimize := r.means()
			b.ReportMetric(stat.GeometricMean(optimize, nil), "optimize-µs")
			b.ReportMetric(stat.GeometricMean(total, nil), "text-to-plan-µs")
		})
	}
}
