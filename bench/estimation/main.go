// Estimation measures Weir's row estimates on real data: their q-error beside the recorded ones of PostgreSQL and
// DuckDB, the quality of the join orders that they lead to, and the time that they take.
//
//	WEIR_WORKLOADS=DIR go run ./bench/estimation
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"
)

var dataSets = []string{"lahman", "stack-exchange"}

type settings struct {
	seed        uint64
	generated   int
	scaleFactor float64
	verbose     bool
}

func main() {
	var s settings
	flag.Uint64Var(&s.seed, "seed", 0, "seed of the samples")
	flag.IntVar(&s.generated, "generated", 200, "number of random queries to try on each data set, besides the recorded ones")
	flag.Float64Var(&s.scaleFactor, "sf", 0.1, "scale factor of TPC-H, on which only time is measured; 0 skips it")
	flag.BoolVar(&s.verbose, "v", false, "print each query's estimate")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, s); err != nil {
		fmt.Fprintln(os.Stderr, "estimation:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, s settings) error {
	for _, name := range dataSets {
		if err := report(ctx, out, name, s); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	if s.scaleFactor == 0 {
		return nil
	}
	return reportTPCH(ctx, out, s)
}

func report(ctx context.Context, out io.Writer, name string, s settings) error {
	d, err := openDataSet(ctx, name, s.seed)
	if err != nil {
		return err
	}
	defer d.db.Close()
	recorded, err := readQueries(name)
	if err != nil {
		return err
	}
	generated, err := d.generate(ctx, s.generated)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "%s: %.2f MB of statistics, collected in %.1f s\n", name, float64(d.fileSize)/1e6, d.analysis.Seconds())
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "queries\testimator\tmedian\t90th\t95th\tmax\torder by C_out\torder by cost\tµs a table\t")
	for _, set := range []querySet{{"recorded", recorded}, {"generated", generated}} {
		if len(set.queries) == 0 {
			continue
		}
		results, err := d.measureAll(ctx, set.queries)
		if err != nil {
			return err
		}
		if s.verbose {
			printEach(out, results)
		}
		printSummary(table, set.name, results)
	}
	fmt.Fprintln(table)
	return table.Flush()
}

type querySet struct {
	name    string
	queries []query
}

func printEach(out io.Writer, results []result) {
	for _, r := range results {
		fmt.Fprintf(out, "%s\tq-error %.2f\testimate %.0f\ttrue %.0f\tC_out %.2f and %.2f\t%.0f µs\t%s\n",
			r.name, qError(r.estimate, r.rows), r.estimate, r.rows, r.byCout, r.byCost, r.micros, r.sql)
	}
}

func printSummary(table io.Writer, name string, results []result) {
	row := func(estimator string, estimate func(result) float64) {
		e := errorsOf(results, estimate)
		fmt.Fprintf(table, "%d %s\t%s\t%.2f\t%.2f\t%.1f\t%.0f\t", len(results), name, estimator, e.at(0.5), e.at(0.9), e.at(0.95), e.at(1))
	}
	row("Weir", func(r result) float64 { return r.estimate })
	byCout, byCost := qualityOf(results, func(r result) float64 { return r.byCout }), qualityOf(results, func(r result) float64 { return r.byCost })
	times := collect(results, func(r result) float64 { return r.micros / float64(r.tables) })
	fmt.Fprintf(table, "%.2f\t%.2f\t%.1f\t\n", byCout, byCost, stat.Mean(times, nil))
	if results[0].postgres > 0 {
		row("PostgreSQL", func(r result) float64 { return r.postgres })
		fmt.Fprintln(table, "\t\t\t")
		row("DuckDB", func(r result) float64 { return r.duckdb })
		fmt.Fprintln(table, "\t\t\t")
	}
}
