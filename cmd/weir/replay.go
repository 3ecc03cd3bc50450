package main

import (
	"context"

	"github.com/weir/weir/plantest"
)

// writeReplay writes the golden test of the plan that explain would show.
func (f *explainFlags) writeReplay(ctx context.Context, j *job) error {
	query := plantest.Case{Query: j.Query.Query, SQL: j.sql, Stats: j.source, Samples: f.samples}
	file, err := plantest.Capture(ctx, query, plantest.Options{Optimizer: j.optionsFor(j.engineFor(f.engine))})
	if err == nil {
		_, err = j.out.Write(file)
	}
	return err
}
