package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
)

func openTPC(ctx context.Context, name string, s settings) (*dataSet, []workload.Query, error) {
	w, err := workload.Load(name)
	if err != nil {
		return nil, nil, err
	}
	schema, err := frontend.Schema(w.Schema)
	if err != nil {
		return nil, nil, err
	}
	path, err := tpc.Database(ctx, name, s.scaleFactor)
	if err != nil {
		return nil, nil, err
	}
	db, err := duckdb.OpenFile(path)
	if err != nil {
		return nil, nil, err
	}
	d, err := analyze(ctx, db, schema, s.seed)
	return d, w.Queries, err
}

func reportTPCH(ctx context.Context, out io.Writer, s settings) error {
	d, queries, err := openTPC(ctx, "tpch", s)
	if err != nil {
		return err
	}
	defer d.db.Close()
	var times []float64
	for _, q := range queries {
		p, err := d.plan(ctx, q.SQL, nil)
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		if times = append(times, p.calls.micros()); s.verbose {
			fmt.Fprintf(out, "%s\t%.1f µs\n", q.Name, times[len(times)-1])
		}
	}
	fmt.Fprintf(out, "tpch at scale factor %g: %.2f MB of statistics, collected in %.1f s\n", s.scaleFactor, float64(d.fileSize)/1e6, d.analysis.Seconds())
	fmt.Fprintf(out, "estimation takes %.1f µs a query in geometric mean, and %.1f at most\n", stat.GeometricMean(times, nil), slices.Max(times))
	return nil
}
