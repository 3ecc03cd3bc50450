//go:build unix

package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/bench/internal/appgen"
	"github.com/weir/weir/bench/internal/pgexplain"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// outcome is how a case ended.
type outcome string

const (
	compared outcome = "compared"
	// noBaseline is a query that times out as written. It says nothing of Weir.
	noBaseline outcome = "timed out as written"
	invalid    outcome = "failed as written"
	refused    outcome = "refused by Weir"
	failed     outcome = "Weir's SQL failed"
	timedOut   outcome = "Weir's SQL timed out"
	wrong      outcome = "other rows"
)

// result is a case, and what is known of it so far.
type result struct {
	appgen.Query
	number    int
	outcome   outcome
	err       error
	plan      *physical.Plan
	statement sqlgen.Statement
	// written and weir are the pages that each form reads.
	written, weir int
}

func (db *database) measure(ctx context.Context, r *result, timeout time.Duration) (outcome, error) {
	q, err := db.plan(ctx, r)
	if err != nil {
		return refused, err
	}
	start := time.Now()
	want, pages, err := db.read(ctx, sqlgen.Statement{Query: r.SQL}, timeout)
	if errors.Is(err, context.DeadlineExceeded) {
		return noBaseline, nil
	} else if err != nil {
		return invalid, err
	}
	r.written = pages
	// The written query has run twice. A slow one leaves Weir's SQL room to be as slow.
	got, pages, err := db.read(ctx, r.statement, timeout+time.Since(start))
	if errors.Is(err, context.DeadlineExceeded) {
		return timedOut, err
	} else if err != nil {
		return failed, err
	}
	r.weir = pages
	if err := sameRows(q, want, got); err != nil {
		return wrong, err
	}
	return compared, nil
}

func (db *database) plan(ctx context.Context, r *result) (*logical.Query, error) {
	q, err := frontend.Bind(db.DB, r.SQL)
	if err != nil {
		return nil, err
	}
	r.plan, err = db.optimizer.Optimize(ctx, q)
	if err != nil {
		return nil, err
	}
	r.statement, err = sqlgen.Generate(r.plan, db.Dialect())
	return q, err
}

// read runs a statement for its rows, and again for its pages. The first run fills the connection's caches, so that
// the second counts no page of the catalog.
func (db *database) read(
	ctx context.Context, statement sqlgen.Statement, timeout time.Duration,
) (rows [][]scalar.Value, pages int, err error) {
	first, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rows, err = engine.Collect(db.Run(first, statement))
	if err != nil {
		return nil, 0, err
	}
	second, cancel := context.WithTimeout(ctx, 2*timeout) // counting slows it
	defer cancel()
	report, err := pgexplain.Run(second, db, statement, "ANALYZE, BUFFERS, TIMING OFF")
	return rows, report.Pages, err
}

// sameRows allows for no ties, since the generated orders have none.
func sameRows(q *logical.Query, want, got [][]scalar.Value) error {
	unordered := &logical.Query{}
	if len(q.Order) == 0 || len(want) != len(got) {
		return crosscheck.SameRows(unordered, want, got, 0)
	}
	for i := range want {
		if err := crosscheck.SameRows(unordered, want[i:i+1], got[i:i+1], 0); err != nil {
			return fmt.Errorf("at position %d: %w", i+1, err)
		}
	}
	return nil
}
