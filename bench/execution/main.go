//go:build unix

// Command execution runs Weir's SQL beside each query as it is written, on the same engine, checks that the rows are
// equal, and reports how much faster Weir's is. docs/engines.md has its results.
//
// The application workload runs on PostgreSQL alone. Its times are the server's own, for planning and execution, and
// a speed-up adds 0.1 ms to each for the round trip.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"time"

	"github.com/weir/weir/internal/atomicfile"
)

type options struct {
	engines, workloads string
	queries            *regexp.Regexp
	scale              float64
	server             string
	timeout            time.Duration
	cpu, plans         bool
	unanalyzed         bool
	chart              string
}

func main() {
	o := options{queries: regexp.MustCompile("")}
	flag.StringVar(&o.engines, "engine", "duckdb,postgres", "which of duckdb, postgres and trino to run on")
	flag.StringVar(&o.workloads, "workload", "limits,reuse,tpch,tpcds,application",
		"which workloads to run; Trino skips tpcds, and only PostgreSQL runs application")
	flag.TextVar(o.queries, "query", o.queries, "run only the queries whose names match")
	flag.Float64Var(&o.scale, "scale", 0, "the scale factor (default 1 on DuckDB, 0.1 on the servers)")
	flag.StringVar(&o.server, "server", "", "the URL of a server that has the data already, in place of a new one")
	flag.DurationVar(&o.timeout, "timeout", 0,
		"the time at which a query is cancelled, and counted (default 30s, or 10s for application)")
	flag.BoolVar(&o.cpu, "cpu", false,
		"on DuckDB, measure processor time, which other work on the machine disturbs less")
	flag.BoolVar(&o.unanalyzed, "unanalyzed", false, "on Trino, plan from the server's row counts alone")
	flag.BoolVar(&o.plans, "plans", false, "print each plan and its SQL")
	flag.StringVar(&o.chart, "chart", "", "the file to draw an SVG chart in")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, &o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "execution:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o *options) error {
	var all []*suiteResult
	var faults error
	for engine := range strings.SplitSeq(o.engines, ",") {
		for name := range strings.SplitSeq(o.workloads, ",") {
			if engine == "trino" && name == "tpcds" || engine != "postgres" && name == "application" {
				continue
			}
			result, err := runSuite(ctx, o, engine, name)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", name, engine, err)
			}
			if len(result.timings) > 0 {
				all = append(all, result)
			}
			faults = errors.Join(faults, result.faults)
		}
	}
	printSummary(os.Stdout, all)
	if o.chart != "" {
		faults = errors.Join(faults, atomicfile.Write(o.chart, []byte(chart(all)), 0o644))
	}
	return faults
}

func runSuite(ctx context.Context, o *options, engine, name string) (*suiteResult, error) {
	s, err := openSuite(ctx, o, engine, name)
	if err != nil {
		return nil, err
	}
	defer s.close()
	result := &suiteResult{workload: name, engine: s.db.Dialect().String(), scale: s.scale}
	fmt.Printf("\n%s\n%-26s %12s %10s %9s\n", result.title(), "query", "written, ms", "Weir, ms", "speed-up")
	for _, q := range s.Queries {
		if !o.queries.MatchString(q.Name) {
			continue
		}
		t, err := s.measure(ctx, q)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			result.faults = errors.Join(result.faults, fmt.Errorf("%s, query %s: %w", result.title(), q.Name, err))
		}
		if err != nil && !errors.Is(err, errTimedOut) {
			fmt.Printf("%-26s FAILED\n", q.Name)
			continue
		}
		fmt.Printf("%-26s %12.2f %10.2f %9.3f\n", q.Name, t.written.Seconds()*1e3, t.weir.Seconds()*1e3, t.speedup())
		result.timings = append(result.timings, t)
	}
	return result, nil
}
