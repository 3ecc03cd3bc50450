package main

import (
	"context"
	"runtime"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/frontend"
)

// peer returns how long another optimizer takes over a query.
type peer func(sql string) (time.Duration, error)

// timing is one query's median times, in microseconds, and what it allocates from text to plan.
type timing struct {
	optimize, total, postgres, duckdb float64
	kilobytes                         float64
}

const (
	samples = 7
	// batch is long enough to hold its share of garbage collection, which a median of single runs would leave out.
	batch = 15 * time.Millisecond
	// patience ends the sampling of a query that takes a peer seconds.
	patience = 3 * time.Second
)

// median returns the median over batches of the mean time of run, in microseconds.
func median(run func() (time.Duration, error)) (float64, error) {
	var means []float64
	for start := time.Now(); len(means) < samples && time.Since(start) < patience; {
		var sum time.Duration
		runs := 0
		for begun := time.Now(); time.Since(begun) < batch; runs++ {
			took, err := run()
			if err != nil {
				return 0, err
			}
			sum += took
		}
		means = append(means, sum.Seconds()*1e6/float64(runs))
	}
	slices.Sort(means)
	return stat.Quantile(0.5, stat.Empirical, means, nil), nil
}

// plan takes a query from text to plan, and returns the time of both steps and that of the second.
func (s *suite) plan(ctx context.Context, sql string) (total, optimize time.Duration, err error) {
	start := time.Now()
	q, err := frontend.Bind(s.catalog, sql)
	if err != nil {
		return 0, 0, err
	}
	bound := time.Now()
	_, err = s.optimizer.Optimize(ctx, q)
	return time.Since(start), time.Since(bound), err
}

func (s *suite) measure(ctx context.Context, sql string, postgres, duckdb peer) (t timing, err error) {
	var before, after runtime.MemStats
	runs := 0
	runtime.ReadMemStats(&before)
	for _, into := range []*float64{&t.total, &t.optimize} {
		*into, err = median(func() (time.Duration, error) {
			runs++
			total, optimize, err := s.plan(ctx, sql)
			if into == &t.optimize {
				return optimize, err
			}
			return total, err
		})
		if err != nil {
			return t, err
		}
	}
	runtime.ReadMemStats(&after)
	t.kilobytes = float64(after.TotalAlloc-before.TotalAlloc) / float64(runs) / 1000
	if t.postgres, err = median(func() (time.Duration, error) { return postgres(sql) }); err != nil {
		return t, err
	}
	t.duckdb, err = median(func() (time.Duration, error) { return duckdb(sql) })
	return t, err
}
