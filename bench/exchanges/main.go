// Command exchanges counts the rows that pass exchanges on the reference engine, with run-time filters and without.
// It fails if the two plans of a query give different numbers of rows.
//
//	WEIR_WORKLOADS=DIR go run ./bench/exchanges [-scale 0.1] [-workers 4] [flags] [tpcds|tpch]
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"

	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

var (
	scale   = flag.Float64("scale", 0.1, "the scale factor")
	workers = flag.Int("workers", 4, "the number of workers")
	only    = flag.String("run", "", "run only the queries whose names match")
	scans   = flag.Bool("scans", false, "plan without indexes, whose lookups pass no exchange")
	guess   = flag.Bool("estimate", false, "count the estimated rows, and run nothing")
	verbose = flag.Bool("v", false, "print the plans")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, cmp.Or(flag.Arg(0), "tpcds"))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, name string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	w, err := workload.Load(name)
	if err != nil {
		return err
	}
	path, err := tpc.Database(ctx, w.Data, *scale)
	if err != nil {
		return err
	}
	db, err := duckdb.OpenFile(path)
	if err != nil {
		return err
	}
	defer db.Close()
	c, err := newCounter(ctx, db, w.Schema)
	if err != nil {
		return err
	}
	var ratios []float64
	var total [2]int64
	fmt.Printf("%-10s %12s %12s %8s\n", "query", "without", "with", "share")
	for _, q := range w.Queries {
		if !wanted.MatchString(q.Name) {
			continue
		}
		without, with, err := c.compare(ctx, q.SQL)
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		ratio := float64(max(with, 1)) / float64(max(without, 1))
		ratios, total = append(ratios, ratio), [2]int64{total[0] + without, total[1] + with}
		fmt.Printf("%-10s %12d %12d %8.3f\n", q.Name, without, with, ratio)
	}
	fmt.Printf("%-10s %12d %12d %8.3f in geometric mean\n", "all", total[0], total[1], stat.GeometricMean(ratios, nil))
	return nil
}

// counter plans and runs queries on one database.
type counter struct {
	catalog catalog.Catalog
	options weir.Options
	engine  reference.Engine
}

func newCounter(ctx context.Context, db *duckdb.DB, schema string) (*counter, error) {
	declared, err := frontend.Schema(schema)
	if err != nil {
		return nil, err
	}
	collected, err := db.Analyze(ctx, declared.Tables(), stats.Options{})
	return &counter{
		catalog: declared, options: weir.Options{Workers: *workers, Estimator: stats.New(collected)},
		engine: reference.Engine{Source: &columns{db, map[columnName][][]scalar.Value{}}, DropsBlanks: true},
	}, err
}

func (c *counter) compare(ctx context.Context, sql string) (without, with int64, err error) {
	q, err := frontend.Bind(c.catalog, sql)
	if err != nil {
		return 0, 0, err
	}
	without, want, err := c.count(ctx, q, "JoinFilter", "TopNFilter")
	if err != nil {
		return 0, 0, err
	}
	with, got, err := c.count(ctx, q)
	if err == nil && got != want {
		err = fmt.Errorf("it has %d rows with filters, and %d without", got, want)
	}
	return without, with, err
}

// count returns the rows that exchanges take or deliver, whichever is more, and the size of the answer.
func (c *counter) count(ctx context.Context, q *logical.Query, disable ...string) (sent int64, rows int, err error) {
	options := c.options
	options.Disable = disable
	if *scans {
		options.Disable = append(options.Disable, "IndexScan", "IndexSeek", "IndexLookupJoin")
	}
	optimizer, err := weir.New(options)
	if err != nil {
		return 0, 0, err
	}
	plan, err := optimizer.Optimize(ctx, q)
	if err != nil {
		return 0, 0, err
	}
	if *guess {
		return estimated(plan), 0, nil
	}
	result, err := c.engine.Run(ctx, plan)
	if err != nil {
		return 0, 0, err
	}
	if *verbose {
		fmt.Print(explain.Text(plan, explain.Options{Actual: result.Actual}))
	}
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.Exchange); ok {
			sent += max(result.Actual[n], result.Actual[n.Inputs[0]])
		}
	}
	return sent, len(result.Rows), nil
}

func estimated(plan *physical.Plan) (sent int64) {
	if *verbose {
		fmt.Print(explain.Text(plan, explain.Options{}))
	}
	for n := range plan.Root.All() {
		if op, ok := n.Op.(physical.Exchange); ok && op.To.Kind == physical.Replicated {
			sent += int64(n.Rows) * int64(plan.Workers)
		} else if ok {
			sent += int64(n.Rows)
		}
	}
	return sent
}

// columns is a reference.Source that reads each column of a database once.
type columns struct {
	db   engine.Database
	read map[columnName][][]scalar.Value
}

type columnName struct {
	table   *catalog.Table
	ordinal int
}

func (c *columns) Rows(ctx context.Context, t *catalog.Table, ordinals []int) (rows [][]scalar.Value, err error) {
	if len(ordinals) == 0 {
		return engine.Collect(engine.ReadTable(ctx, c.db, t, nil))
	}
	for _, ordinal := range ordinals {
		name := columnName{t, ordinal}
		if c.read[name] == nil {
			// DuckDB scans a table in the order in which it was filled, so the columns line up.
			c.read[name], err = engine.Collect(engine.ReadTable(ctx, c.db, t, []int{ordinal}))
		}
		if err != nil {
			return nil, err
		}
		for i, value := range c.read[name] {
			if i == len(rows) {
				rows = append(rows, make([]scalar.Value, 0, len(ordinals)))
			}
			rows[i] = append(rows[i], value[0])
		}
	}
	return rows, nil
}
