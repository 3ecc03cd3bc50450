//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// timing is the best time of each form of a query.
type timing struct {
	query         string
	written, weir time.Duration
}

func (t timing) speedup() float64 { return t.written.Seconds() / t.weir.Seconds() }

// The two forms take turns. Each runs up to maxRuns times, and stops once it has had its share of time.
// One that is slow runs once.
const (
	maxRuns = 7
	minRuns = 3
	share   = 300 * time.Millisecond
	slow    = 2 * time.Second
)

// form is one statement, and what its runs have shown.
type form struct {
	statement   sqlgen.Statement
	rows        [][]scalar.Value
	runs        int
	best, spent time.Duration
	timedOut    bool
}

func (f *form) done() bool {
	return f.runs == maxRuns || f.runs >= minRuns && f.spent > share || f.spent > slow || f.timedOut
}

func (s *suite) measure(ctx context.Context, query workload.Query) (timing, error) {
	q, err := frontend.Bind(s.catalog, query.SQL)
	if err != nil {
		return timing{}, err
	}
	plan, err := s.optimizer.Optimize(ctx, q)
	if err != nil {
		return timing{}, err
	}
	written, ours := &form{statement: asWritten(s.db, query.SQL)}, &form{}
	ours.statement, err = sqlgen.Generate(plan, s.db.Dialect())
	if err != nil {
		return timing{}, err
	}
	if s.options.plans {
		fmt.Print(explain.Text(plan, explain.Options{}), ours.statement)
	}
	for !written.done() || !ours.done() {
		if err := s.run(ctx, written); err != nil {
			return timing{}, fmt.Errorf("as written: %w", err)
		}
		if err := s.run(ctx, ours); err != nil {
			return timing{}, err
		}
	}
	if ours.timedOut {
		return timing{}, errors.New("timed out, so its rows cannot be checked")
	}
	if written.timedOut && s.generated != nil { // another engine says what the rows are
		written.rows, err = engine.Collect(s.generated.Run(ctx, asWritten(s.generated, query.SQL)))
		if err != nil {
			return timing{}, err
		}
	}
	rounding := s.rounding
	if s.db.Dialect() == sqlgen.DuckDB && strings.Contains(strings.ToLower(query.SQL), "round(") {
		rounding = 0.01 // DuckDB divides in binary, and so rounds 23 / 40.0 down to 0.57
	}
	return timing{query.Name, written.best, ours.best}, crosscheck.SameRows(q, written.rows, ours.rows, rounding)
}

func (s *suite) run(ctx context.Context, f *form) error {
	if f.done() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.timeout)
	defer cancel()
	start := s.now()
	rows, err := engine.Collect(s.db.Run(ctx, f.statement))
	took := s.now() - start
	f.timedOut = errors.Is(err, context.DeadlineExceeded)
	if f.timedOut {
		took, err = s.options.timeout, nil
	}
	if f.runs == 0 || took < f.best {
		f.best = took
	}
	f.rows, f.runs, f.spent = rows, f.runs+1, f.spent+took
	return err
}

var started = time.Now()

func (s *suite) now() time.Duration {
	var usage syscall.Rusage
	if s.options.cpu && s.db.Dialect() == sqlgen.DuckDB && syscall.Getrusage(syscall.RUSAGE_SELF, &usage) == nil {
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return time.Since(started)
}
