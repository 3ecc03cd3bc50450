// Substrait reports how fast DataFusion runs Weir's plans, given as Substrait, against its own plans of the same SQL.
//
//	WEIR_WORKLOADS=... WEIR_DATAFUSION_PYTHON=... go run ./bench/substrait -scale 1
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/internal/datafusion"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/substrait"
)

var (
	workloads = flag.String("workload", "tpch,limits", "the workloads, which must read the tables of TPC-H")
	scale     = flag.Float64("scale", 1, "the scale factor")
	runs      = flag.Int("runs", 5, "how many runs to take the best of")
	cpu       = flag.Bool("cpu", false, "compare CPU time, not elapsed time")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if err := datafusion.Installed(ctx); err != nil {
		return err
	}
	tpch, err := workload.Load("tpch")
	if err != nil {
		return err
	}
	tables, err := datafusion.Load(ctx, tpch, *scale)
	if err != nil {
		return err
	}
	defer tables.Close()
	for name := range strings.SplitSeq(*workloads, ",") {
		w, err := workload.Load(name)
		if err != nil {
			return err
		}
		report(ctx, tables, w)
	}
	return nil
}

func report(ctx context.Context, tables *datafusion.Tables, w *workload.Workload) {
	fmt.Printf("%-28s %10s %10s %8s\n", w.Name, "own, ms", "Weir's, ms", "speed-up")
	var own, weirs, gains []float64
	for _, query := range w.Queries {
		before, after, err := measure(ctx, tables, query.SQL)
		if err != nil {
			fmt.Printf("%-28s left out: %.140v\n", query.Name, err)
			continue
		}
		own, weirs = append(own, before.Seconds()), append(weirs, after.Seconds())
		gains = append(gains, before.Seconds()/after.Seconds())
		fmt.Printf("%-28s %10.1f %10.1f %8.2f\n", query.Name, 1e3*before.Seconds(), 1e3*after.Seconds(), gains[len(gains)-1])
	}
	if len(gains) > 0 {
		fmt.Printf("%d of %d queries: geometric mean %.2f, in total %.2f, worst %.2f\n\n", len(gains), len(w.Queries),
			stat.GeometricMean(gains, nil), floats.Sum(own)/floats.Sum(weirs), floats.Min(gains))
	}
}

// measure runs both plans in turns, and returns the best time of each. It fails unless their rows are equal.
func measure(ctx context.Context, tables *datafusion.Tables, sql string) (own, weirs time.Duration, err error) {
	q, err := frontend.Bind(tables.Catalog, sql)
	if err != nil {
		return 0, 0, err
	}
	plan, err := tables.Plan(ctx, q, substrait.Options{})
	if err != nil {
		return 0, 0, err
	}
	sql = strings.ReplaceAll(sql, "AS MATERIALIZED", "AS") // DataFusion has no such clause
	own, weirs = math.MaxInt64, math.MaxInt64
	for range max(*runs, 1) {
		want, err := tables.Query(sql, datafusion.TypesOf(q))
		if err != nil {
			return 0, 0, fmt.Errorf("as SQL: %w", err)
		}
		got, err := tables.Run(plan, datafusion.TypesOf(q))
		if err == nil {
			err = crosscheck.SameRows(q, want.Rows, got.Rows, datafusion.Rounding)
		}
		if err != nil {
			return 0, 0, fmt.Errorf("by Weir's plan: %w", err)
		}
		if *cpu {
			want.Time, got.Time = want.CPU, got.CPU
		}
		own, weirs = min(own, want.Time), min(weirs, got.Time)
	}
	return own, weirs, nil
}
