package main

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
)

var suites sync.Map

func suiteOf(t testing.TB, name string) *suite {
	once, _ := suites.LoadOrStore(name, sync.OnceValues(func() (*suite, error) { return load(context.Background(), name) }))
	s, err := once.(func() (*suite, error))()
	if errors.Is(err, workload.ErrUnset) {
		t.Skip(err)
	}
	require.NoError(t, err)
	return s
}

// BenchmarkPlan takes one query after another from text to plan, for profiles.
func BenchmarkPlan(b *testing.B) {
	for _, name := range []string{"tpch", "tpcds", "job", "limits", "shapes"} {
		b.Run(name, func(b *testing.B) {
			s := suiteOf(b, name)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				q, err := frontend.Bind(s.catalog, s.Queries[i%len(s.Queries)].SQL)
				if err == nil {
					_, err = s.optimizer.Optimize(b.Context(), q)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
