package main

import (
	"context"
	"runtime"
	"time"

	"github.com/weir/weir/frontend"
)

// The planners take turns, so that a change in the machine's speed falls on all of them.
const (
	turns = 7
	turn  = 500 * time.Millisecond
)

// timing is one query's mean times, in microseconds, and what it allocates from text to plan.
type timing struct {
	query                             string
	optimize, total, postgres, duckdb float64
	kilobytes                         float64
}

// weirPlanner takes a query from text to plan.
func (s *suite) weirPlanner(ctx context.Context) planner {
	return func(sql string) (latency, error) {
		start := time.Now()
		q, err := frontend.Bind(s.catalog, sql)
		if err != nil {
			return latency{}, err
		}
		bound := time.Now()
		_, err = s.optimizer.Optimize(ctx, q)
		end := time.Now()
		return latency{total: end.Sub(start), optimize: end.Sub(bound)}, err
	}
}

// measure returns the timing of each query. duckdb may be nil.
func (s *suite) measure(ctx context.Context, postgres, duckdb planner) ([]timing, error) {
	weir := s.weirPlanner(ctx)
	var all []*rounds
	for _, plan := range []planner{weir, postgres, duckdb} {
		if plan == nil {
			continue
		}
		r, err := newRounds(s.Queries, plan)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	for range turns {
		for _, r := range all {
			if err := r.repeat(turn); err != nil {
				return nil, err
			}
		}
	}
	total, optimize := all[0].means()
	_, onPostgres := all[1].means()
	onDuckDB := make([]float64, len(s.Queries))
	if duckdb != nil {
		onDuckDB, _ = all[2].means()
	}
	timings := make([]timing, len(s.Queries))
	for i, q := range s.Queries {
		size, err := kilobytes(weir, q.SQL)
		if err != nil {
			return nil, err
		}
		timings[i] = timing{
			query: q.Name, optimize: optimize[i], total: total[i],
			postgres: onPostgres[i], duckdb: onDuckDB[i], kilobytes: size,
		}
	}
	return timings, nil
}

// kilobytes returns what planning a query allocates. Reading the count stops the world, so it is not part of a round.
func kilobytes(plan planner, sql string) (float64, error) {
	const runs = 5
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range runs {
		if _, err := plan(sql); err != nil {
			return 0, err
		}
	}
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc-before.TotalAlloc) / runs / 1000, nil
}
