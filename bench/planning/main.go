// Command planning times Weir beside PostgreSQL's planner and DuckDB's prepare, on the same schema, keys and data.
//
//	WEIR_WORKLOADS=DIR WEIR_POSTGRES_BIN=DIR go run ./bench/planning [-v] [tpch] [tpcds] [job] [application] [shapes]
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/internal/testserver"
)

func main() {
	each := flag.Bool("v", false, "print every query")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"tpch", "tpcds", "job", "application", "shapes"}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	fmt.Printf("%-20s %12s %12s %8s %14s %12s %8s %8s\n",
		"µs", "optimize", "PostgreSQL", "faster", "text to plan", "DuckDB", "faster", "KB")
	for _, name := range names {
		if err := compare(ctx, name, *each || name == "shapes"); err != nil {
			fmt.Fprintln(os.Stderr, name+":", err)
			os.Exit(1)
		}
	}
	stop()
}

func compare(ctx context.Context, name string, each bool) error {
	server, err := testserver.Postgres(ctx)
	if err != nil {
		return err
	}
	defer server.Stop()
	measure := measureGenerated
	if name == "application" {
		measure = measureServed
	}
	all, err := measure(ctx, name, server.URL)
	if err != nil {
		return err
	}
	if each {
		for _, t := range all {
			t.print(t.query)
		}
	}
	summarize(all).print(name)
	return nil
}

// measureGenerated gives Weir the declared schema and its own statistics, and both peers the same data.
func measureGenerated(ctx context.Context, name, url string) ([]timing, error) {
	s, err := load(ctx, name, true)
	if err != nil {
		return nil, err
	}
	duckdb, err := duckdbPeer(ctx, s)
	if err != nil {
		return nil, err
	}
	data, err := s.data(ctx)
	if err != nil {
		return nil, err
	}
	if err := testserver.CopyToPostgres(ctx, url, s.Schema, data); err != nil {
		return nil, err
	}
	db, err := postgres.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return s.measure(ctx, postgresPeer(ctx, db), duckdb)
}

// measureServed is for a workload that only PostgreSQL can hold. Weir reads the catalog and the statistics from there.
func measureServed(ctx context.Context, name, url string) ([]timing, error) {
	s, db, err := loadServed(ctx, name, url)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	return s.measure(ctx, postgresPeer(ctx, db), nil)
}

// summarize returns the geometric mean of each time, and the median allocation.
func summarize(all []timing) timing {
	column := func(of func(timing) float64) []float64 {
		values := make([]float64, len(all))
		for i, t := range all {
			values[i] = of(t)
		}
		return values
	}
	mean := func(of func(timing) float64) float64 { return stat.GeometricMean(column(of), nil) }
	kilobytes := column(func(t timing) float64 { return t.kilobytes })
	slices.Sort(kilobytes)
	return timing{
		optimize:  mean(func(t timing) float64 { return t.optimize }),
		total:     mean(func(t timing) float64 { return t.total }),
		postgres:  mean(func(t timing) float64 { return t.postgres }),
		duckdb:    mean(func(t timing) float64 { return t.duckdb }),
		kilobytes: stat.Quantile(0.5, stat.Empirical, kilobytes, nil),
	}
}

func (t timing) print(name string) {
	duckdb := fmt.Sprintf("%12s %8s", "-", "-")
	if t.duckdb > 0 {
		duckdb = fmt.Sprintf("%12.0f %7.1fx", t.duckdb, t.duckdb/t.total)
	}
	fmt.Printf("%-20s %12.0f %12.0f %7.1fx %14.0f %s %8.0f\n",
		name, t.optimize, t.postgres, t.postgres/t.optimize, t.total, duckdb, t.kilobytes)
}
