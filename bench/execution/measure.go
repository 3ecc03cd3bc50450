//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/weir/weir/bench/internal/pgexplain"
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
	// roundTrip is what the times leave out, and the speed-up takes in.
	roundTrip time.Duration
}

func (t timing) speedup() float64 {
	return float64(t.written+t.roundTrip) / float64(t.weir+t.roundTrip)
}

// errTimedOut comes with a timing, so that the slowest of Weir's plans still count.
var errTimedOut = errors.New("timed out, so its rows cannot be checked")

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
	t := timing{query: query.Name, written: written.best, weir: ours.best, roundTrip: s.roundTrip}
	if ours.timedOut {
		return t, errTimedOut
	}
	if written.timedOut {
		written.rows, err = s.rowsByOtherMeans(ctx, query)
		if err != nil {
			return timing{}, err
		}
	}
	rounding := s.rounding
	if s.isDuckDB() && strings.Contains(strings.ToLower(query.SQL), "round(") {
		rounding = 0.01 // DuckDB divides in binary, and so rounds 23 / 40.0 down to 0.57
	}
	return t, crosscheck.SameRows(q, written.rows, ours.rows, rounding)
}

// rowsByOtherMeans answers a query that timed out as written: on another engine, or by the workload's rewrite of it.
func (s *suite) rowsByOtherMeans(ctx context.Context, query workload.Query) ([][]scalar.Value, error) {
	switch {
	case s.generated != nil:
		return engine.Collect(s.generated.Run(ctx, asWritten(s.generated, query.SQL)))
	case query.Rewrite != "":
		return engine.Collect(s.db.Run(ctx, asWritten(s.db, query.Rewrite)))
	}
	return nil, fmt.Errorf("as written: %w", errTimedOut)
}

func (s *suite) run(ctx context.Context, f *form) error {
	if f.done() {
		return nil
	}
	rows, took, err := s.timeOnClient(ctx, f.statement)
	if err == nil && s.roundTrip > 0 && took < slow {
		took, err = s.timeOnServer(ctx, f.statement)
	}
	f.timedOut = errors.Is(err, context.DeadlineExceeded)
	if f.timedOut {
		took, err = s.timeout, nil
	}
	if f.runs == 0 || took < f.best {
		f.best = took
	}
	f.rows, f.runs, f.spent = rows, f.runs+1, f.spent+took
	return err
}

func (s *suite) timeOnClient(ctx context.Context, statement sqlgen.Statement) ([][]scalar.Value, time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	start := s.now()
	rows, err := engine.Collect(s.db.Run(ctx, statement))
	return rows, s.now() - start, err
}

// timeOnServer returns the time that PostgreSQL takes to plan and run a statement.
func (s *suite) timeOnServer(ctx context.Context, statement sqlgen.Statement) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, s.timeout)
	defer cancel()
	report, err := pgexplain.Run(ctx, s.db, statement, "ANALYZE, TIMING OFF, BUFFERS OFF")
	return report.Planning + report.Execution, err
}

var started = time.Now()

func (s *suite) now() time.Duration {
	var usage syscall.Rusage
	if s.options.cpu && s.isDuckDB() && syscall.Getrusage(syscall.RUSAGE_SELF, &usage) == nil {
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return time.Since(started)
}

func (s *suite) isDuckDB() bool { return s.db.Dialect().String() == sqlgen.DuckDB.String() }
