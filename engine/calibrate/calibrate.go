// Package calibrate fits the constants of a cost profile to the times of probe queries on an engine.
package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// Options configure a calibration. All are optional.
type Options struct {
	// Runs is how often each probe runs, 5 by default. Its best time counts.
	Runs int
	// Clock stands in for the time of day, to measure processor time for instance.
	Clock func() time.Duration
}

// Probe is a probe query's time, and the time that the fitted profile gives its plan.
type Probe struct {
	Name             string
	Measured, Fitted time.Duration
	steps            []step
}

// step is an operator of a probe's plan, and how much it handles.
type step struct {
	op   physical.Operator
	size *cost.Size
}

// Run times the probes on a database that has the tables of Setup, and returns the profile that fits them best.
func Run(ctx context.Context, db engine.Database, o Options) (*cost.Profile, []Probe, error) {
	if start := time.Now(); o.Clock == nil {
		o.Clock = func() time.Duration { return time.Since(start) }
	}
	timed, statements, err := prepare(ctx, db)
	if err != nil {
		return nil, nil, err
	}
	// The probes take turns, so that a busy spell does not spoil all the runs of one.
	for run := range cmp.Or(o.Runs, 5) {
		for i := range timed {
			start := o.Clock()
			if _, err := engine.Collect(db.Run(ctx, statements[i])); err != nil {
				return nil, nil, fmt.Errorf("probe %q: %w", timed[i].Name, err)
			}
			if took := max(o.Clock()-start, time.Microsecond); run == 0 || took < timed[i].Measured {
				timed[i].Measured = took
			}
		}
	}
	profile, err := fit(timed)
	return profile, timed, err
}

// prepare plans the probes by the default profile and without rewrites, so that they are the same in every calibration.
func prepare(ctx context.Context, db engine.Database) (planned []Probe, statements []sqlgen.Statement, err error) {
	tables, statistics := describe(tablesFor(db.Dialect()))
	for _, p := range probes() {
		options := weir.Options{Estimator: stats.New(statistics), CostModel: cost.Default()}
		if db.Tune(&options); p.indexed && slices.Contains(options.Disable, "IndexLookupJoin") {
			continue
		}
		options.Disable = append(options.Disable, unwanted(p, options.Workers)...)
		optimizer, err := weir.New(options)
		if err != nil {
			return nil, nil, err
		}
		q, err := frontend.Bind(tables, p.sql)
		if err != nil {
			return nil, nil, err
		}
		plan, err := optimizer.Optimize(ctx, q)
		if err != nil {
			return nil, nil, err
		}
		statement, err := sqlgen.Generate(plan, db.Dialect())
		if err != nil {
			return nil, nil, err
		}
		planned, statements = append(planned, Probe{Name: p.name, steps: stepsOf(plan)}), append(statements, statement)
	}
	return planned, statements, nil
}

func unwanted(p probe, workers int) []string {
	names := []string{"MergeJoin", "IndexScan", "IndexSeek", "IndexLookupJoin"}
	if p.indexed {
		names = []string{"MergeJoin", "IndexScan", "HashJoin"}
	}
	for _, rule := range weir.DefaultRules() {
		if rule.Kind() == rules.Exploration && (workers <= 1 || rule.Name() != "TwoPhaseAggregate") {
			names = append(names, rule.Name())
		}
	}
	return names
}

func stepsOf(plan *physical.Plan) (steps []step) {
	flow := func(n *physical.Node) cost.Flow { return cost.Flow{Rows: n.Rows, Width: max(float64(n.Cols.Len()), 1)} }
	for n := range plan.Root.All() {
		size := &cost.Size{Flow: flow(n)}
		for _, input := range n.Inputs {
			size.Inputs = append(size.Inputs, flow(input))
		}
		steps = append(steps, step{n.Op, size})
	}
	return steps
}
