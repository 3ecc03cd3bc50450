package crosscheck

import (
	"context"
	"iter"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/stats"
)

// Shrink returns the smallest case that it can find which fails at the same stage.
func (c *Checker) Shrink(ctx context.Context, f *Failure) *Failure {
	// A plan that was drawn by luck is likelier to be drawn again among more.
	draws := 1
	if f.drawn {
		draws = 20
	}
	checker := *c
	checker.Counts = Counts{}
	if c.On == OnReference && f.Stage != peerStage {
		checker.Postgres, checker.DuckDB = nil, nil
	}
	for shrunk := true; shrunk && ctx.Err() == nil; {
		shrunk = false
		for smaller := range f.smaller() {
			smaller.Trials = slices.Clone(smaller.Trials)
			if len(f.Trials) > 0 && f.Trials[0].Draws > 0 {
				smaller.Trials[0].Draws = draws
			}
			if again := checker.Check(ctx, smaller); again != nil && again.Stage == f.Stage && ctx.Err() == nil {
				f, shrunk = again, true
				break
			}
		}
	}
	return f
}

// smaller yields the cases that are one step simpler.
func (c Case) smaller() iter.Seq[Case] {
	return func(yield func(Case) bool) {
		tried := map[string]bool{}
		for tape := range c.Query.Tape.Simpler() {
			q := querygen.Replay(c.DB, tape)
			if len(q.SQL) < len(c.Query.SQL) && !tried[q.SQL] && !yield(Case{DB: c.DB, Query: q, Trials: c.Trials}) {
				return
			}
			tried[q.SQL] = true
		}
		for _, trial := range c.Trials {
			for _, simpler := range trial.simpler() {
				if !yield(Case{DB: c.DB, Query: c.Query, Trials: []Trial{simpler}}) {
					return
				}
			}
		}
		for i, t := range slices.Backward(c.DB.Tables) {
			for _, simpler := range simplerTables(t) {
				if !yield(Case{DB: c.DB.With(i, simpler), Query: c.Query, Trials: c.Trials}) {
					return
				}
			}
		}
	}
}

func (t Trial) simpler() (trials []Trial) {
	add := func(applies bool, change func(*Trial)) {
		if applies {
			trials = append(trials, t)
			change(&trials[len(trials)-1])
		}
	}
	add(t.Workers > 1, func(t *Trial) { t.Workers = 1 })
	add(t.Budget > 0, func(t *Trial) { t.Exhaustive, t.Budget = false, 0 })
	add(t.Enumerator != "", func(t *Trial) { t.Enumerator = "" })
	add(len(t.Stats.Names()) > 0, func(t *Trial) { t.Stats = &stats.Set{} })
	for _, fewer := range shorter(t.Disable) {
		add(true, func(t *Trial) { t.Disable = fewer })
	}
	return trials
}

func simplerTables(t querygen.Table) (tables []querygen.Table) {
	for _, rows := range shorter(t.Rows) {
		tables = append(tables, querygen.Table{Table: t.Table, Rows: rows})
	}
	add := func(applies bool, change func(*catalog.Table)) {
		if applies {
			tables = append(tables, querygen.Table{Table: t.Clone(), Rows: t.Rows})
			change(tables[len(tables)-1].Table)
		}
	}
	for _, fewer := range shorter(t.SpecialIndexes) {
		add(true, func(t *catalog.Table) { t.SpecialIndexes = fewer })
	}
	for _, fewer := range shorter(t.Indexes) {
		add(true, func(t *catalog.Table) { t.Indexes = fewer })
	}
	add(len(t.ForeignKeys) > 0, func(t *catalog.Table) { t.ForeignKeys = nil })
	add(len(t.DistributedBy) > 0, func(t *catalog.Table) { t.DistributedBy = nil })
	add(t.Partitioning != nil, func(t *catalog.Table) { t.Partitioning = nil })
	for _, fewer := range shorter(t.Checks) {
		add(true, func(t *catalog.Table) { t.Checks = fewer })
	}
	return tables
}

// shorter returns the list without all its items, without each half, and without each one.
func shorter[T any](list []T) (lists [][]T) {
	for _, size := range slices.Compact([]int{len(list), (len(list) + 1) / 2, min(len(list), 1)}) {
		for at := 0; at < len(list); at += size {
			lists = append(lists, slices.Concat(list[:at], list[min(at+size, len(list)):]))
		}
	}
	return lists
}
