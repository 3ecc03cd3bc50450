//go:build unix

package main

import (
	"context"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// counter is a context that counts how often it is asked whether it is cancelled, and says so after a limit.
type counter struct {
	context.Context
	asked, limit int
}

func (c *counter) Err() error {
	c.asked++
	if c.limit > 0 && c.asked >= c.limit {
		return context.Canceled
	}
	return nil
}

// effort returns the bytes that are allocated from text to SQL, and how many times as long that is.
func effort(ctx context.Context, t *testing.T, s shape, n int, engineName string) (bytes, size float64) {
	ddl, query := s.script(n)
	w, err := newWriter(ddl, engineName)
	require.NoError(t, err)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	statement, err := w.write(ctx, query)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	return float64(after.TotalAlloc - before.TotalAlloc), growth(statement, ddl, query)
}

func TestSQLStaysShort(t *testing.T) {
	for _, s := range shapes {
		for _, engineName := range []string{"postgres", "duckdb"} {
			_, size := effort(t.Context(), t, s, s.usual, engineName)
			assert.LessOrEqual(t, size, float64(goalGrowth), "%s for %s", s.name, engineName)
		}
	}
}

// Each of these once took a step that is quadratic or worse, and allocates.
func TestMemoryGrowsWithTheQuery(t *testing.T) {
	chosen, err := choose([]string{
		"pivot:1000", "cube:200", "unpivot_cte:400", "in_case:100", "exists_flags:100", "leftjoin_agg:130",
		"scalar_correlated:130", "guarded_divisions:100",
	})
	require.NoError(t, err)
	for _, s := range chosen {
		small, _ := effort(t.Context(), t, s.shape, s.size, "duckdb")
		large, _ := effort(t.Context(), t, s.shape, 4*s.size, "duckdb")
		assert.Less(t, large/small, 8.0, s.name)
	}
}

func TestEveryStageCanBeCancelled(t *testing.T) {
	chosen, err := choose([]string{"leftjoin_agg:20"})
	require.NoError(t, err)
	ddl, query := chosen[0].script(chosen[0].size)
	w, err := newWriter(ddl, "postgres")
	require.NoError(t, err)
	whole := &counter{Context: t.Context()}
	_, err = w.write(whole, query)
	require.NoError(t, err)
	for limit := whole.asked; limit > 0; limit = limit * 9 / 10 {
		_, err := w.write(&counter{Context: t.Context(), limit: limit}, query)
		require.ErrorIs(t, err, context.Canceled, "after %d of %d", limit, whole.asked)
	}
}
