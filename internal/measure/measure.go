// Package measure finds what a plan does on PostgreSQL or DuckDB.
//
// An engine reports rows and times for its own operators, and those are not the plan's: it merges and splits them,
// moves conditions, and filters a scan by the keys of a join above it. So its report is shown as it stands, and the
// rows of the plan's operators are counted by a query for each.
package measure

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// A count may take leastPatience, and patience times as long as the whole plan did. A part of a plan can have far more
// rows than the plan reads of it, or no end.
const (
	leastPatience = 2 * time.Second
	patience      = 3
)

// Result is what was measured.
type Result struct {
	// Nodes lacks those that were not counted.
	Nodes map[*physical.Node]physical.Measurement
	// Report has the engine's own operators, with their rows and times, as lines of text.
	Report string
}

// Plan runs a plan for one worker, and then counts the rows of its operators.
func Plan(ctx context.Context, db engine.Database, plan *physical.Plan, params ...scalar.Value) (Result, error) {
	if plan.Workers > 1 {
		return Result{}, errors.New("an engine divides its work as it likes, so only a plan for one worker is measured")
	}
	statement, err := sqlgen.Generate(plan, db.Dialect(), params...)
	if err != nil {
		return Result{}, err
	}
	start := time.Now()
	report, err := profile(ctx, db, statement)
	if err != nil {
		return Result{}, err
	}
	c := &counter{
		db: db, plan: plan, params: params, timeout: leastPatience + patience*time.Since(start),
		counted: map[*physical.Node]physical.Measurement{},
	}
	c.visit(ctx, plan.Root, place{runs: 1})
	heading := "The actual rows were counted by a query for each operator.\n"
	if len(c.failures) > 0 {
		heading += fmt.Sprintf("%d of those failed, the first for %v\n", len(c.failures), c.failures[0])
	}
	return Result{c.counted, heading + report}, ctx.Err()
}

// enclosed returns the statement with text around its query.
func enclosed(before string, s sqlgen.Statement, after string) sqlgen.Statement {
	s.Query, s.Types = before+s.Query+after, nil
	if s.Wider != "" {
		s.Wider = before + s.Wider + after
	}
	return s
}
