//go:build unix

// Command bench times TPC-H and the limits workload on go-mysql-server's memory tables: by the engine's own plans, by
// its hash-biased ones, and by Weir's. All times are CPU times. It needs WEIR_WORKLOADS.
//
//	go run -tags gms_pure_go ./bench
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cockroachdb/apd/v3"
	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/memo"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/adapters/gms"
	"github.com/weir/weir/internal/workload"
)

var (
	scale    = flag.Float64("sf", 0.01, "the TPC-H scale factor")
	timeout  = flag.Duration("timeout", 10*time.Second, "when to stop a run, which counts for the time it had")
	only     = flag.String("only", "", "a regular expression for the queries to time, such as tpch/05")
	runs     = flag.Int("runs", 3, "how many runs to take the best of; 0 times planning alone")
	trust    = flag.Bool("trust-foreign-keys", false, "set gms.Options.TrustForeignKeys")
	profile  = flag.String("cpuprofile", "", "a file for a profile of all but the loading")
	showPlan = flag.Bool("plans", false, "print Weir's plans")
)

func main() {
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// contest has three engines over the same tables.
type contest struct {
	*database
	own, hashed, weir *sqle.Engine
	planner           *gms.Planner
}

func run() error {
	tpch, err := workload.Load("tpch")
	if err != nil {
		return err
	}
	limits, err := workload.Load("limits")
	if err != nil {
		return err
	}
	db, err := load(tpch, *scale)
	if err != nil {
		return err
	}
	c := contest{database: db, own: db.engine(), hashed: db.engine(), weir: db.engine()}
	c.hashed.Analyzer.Coster = memo.NewHashBiasedCoster()
	if c.planner, err = gms.Install(c.weir.Analyzer, gms.Options{TrustForeignKeys: *trust}); err != nil {
		return err
	}
	if err := db.exec(c.weir, "ANALYZE TABLE "+strings.Join(db.tables, ", ")); err != nil {
		return err
	}
	if *profile != "" {
		file, err := os.Create(*profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	for _, w := range []*workload.Workload{tpch, limits} {
		if err := c.compare(w); err != nil {
			return err
		}
	}
	if left := c.planner.Counts().Left; len(left) > 0 {
		return fmt.Errorf("left to the engine: %v", left)
	}
	return nil
}

func (c contest) compare(w *workload.Workload) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	fmt.Printf("%-24s %9s %9s %7s %9s %9s %7s\n",
		w.Name, "engine ms", "Weir ms", "faster", "engine µs", "Weir µs", "faster")
	var running, planning []float64
	for _, q := range w.Queries {
		if !wanted.MatchString(w.Name + "/" + q.Name) {
			continue
		}
		query := forEngine.Replace(q.SQL)
		engine, weir, note := c.execution(query)
		enginePlans, weirPlans, err := c.planning(query)
		if err != nil {
			return fmt.Errorf("%s: %w", q.Name, err)
		}
		running, planning = append(running, engine/weir), append(planning, enginePlans/weirPlans)
		fmt.Printf("%-24s %9.1f %9.1f %7.2f %9.0f %9.0f %7.2f %s\n", q.Name,
			engine*1e3, weir*1e3, engine/weir, enginePlans*1e6, weirPlans*1e6, enginePlans/weirPlans, note)
	}
	fmt.Printf("geometric means: running %.2f, planning %.2f\n\n",
		stat.GeometricMean(running, nil), stat.GeometricMean(planning, nil))
	return nil
}

// forEngine drops a keyword that MySQL lacks. It also respells the inner sum of TPC-H 11, which the engine's binder
// would take for the outer one.
var forEngine = strings.NewReplacer(
	"AS MATERIALIZED", "AS",
	"sum(ps_supplycost * ps_availqty) * 0", "sum(ps_availqty * ps_supplycost) * 0")

func cpuSeconds() float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds()
}

// outcome is the best of some runs of a query, planning included.
type outcome struct {
	seconds float64
	rows    []string
	err     error
}

func (c contest) best(e *sqle.Engine, query string, patience time.Duration) outcome {
	var best outcome
	for i := 0; i < *runs && best.err == nil; i++ {
		runtime.GC()
		limited, cancel := context.WithTimeout(context.Background(), patience)
		start := cpuSeconds()
		rows, err := c.query(limited, e, query)
		took := cpuSeconds() - start
		cancel()
		if i == 0 || err == nil && took < best.seconds {
			best = outcome{took, printed(rows), err}
		}
	}
	return best
}

// execution returns the time of the engine's better plan, and of Weir's. It stops the program if their rows differ.
func (c contest) execution(query string) (engine, weir float64, note string) {
	if *showPlan {
		rows, err := c.query(context.Background(), c.weir, "EXPLAIN PLAN "+query)
		for _, row := range rows {
			fmt.Println(row[0])
		}
		if err != nil {
			log.Fatal(err)
		}
	}
	start := time.Now()
	better, patience := c.best(c.hashed, query, *timeout), *timeout
	if better.err == nil {
		// A plan that needs as long as all those runs has lost.
		patience = min(patience, 2*time.Since(start))
	}
	if own := c.best(c.own, query, patience); own.err == nil && (better.err != nil || own.seconds < better.seconds) {
		better = own
	}
	got := c.best(c.weir, query, *timeout)
	switch {
	case got.err != nil:
		log.Fatalf("Weir's plan failed: %v; the engine's: %v\n%s", got.err, better.err, query)
	case errors.Is(better.err, context.DeadlineExceeded):
		note = "(the engine was stopped)"
	case better.err != nil:
		log.Fatalf("the engine's plans failed: %v\n%s", better.err, query)
	case !slices.Equal(better.rows, got.rows):
		log.Fatalf("the rows differ\n%s\nengine: %.500s\nWeir:   %.500s",
			query, fmt.Sprint(better.rows), fmt.Sprint(got.rows))
	}
	return better.seconds, got.seconds, note
}

func printed(rows []sql.Row) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		for _, v := range row {
			if d, ok := v.(*apd.Decimal); ok {
				v = d.Text('f')
			}
			lines[i] += fmt.Sprint(v, "|")
		}
	}
	slices.Sort(lines)
	return lines
}

// planning returns the time from a bound query to a plan that can run, by the engine and by Weir.
func (c contest) planning(query string) (engine, weir float64, err error) {
	const rounds = 15
	times := [2][]float64{}
	for range rounds {
		for i, e := range []*sqle.Engine{c.own, c.weir} {
			took, err := c.timeAnalysis(e, query)
			if err != nil {
				return 0, 0, err
			}
			times[i] = append(times[i], took)
		}
	}
	return slices.Min(times[0]), slices.Min(times[1]), nil
}

func (c contest) timeAnalysis(e *sqle.Engine, query string) (seconds float64, err error) {
	const batch = 20
	ctx := c.context(context.Background())
	for range batch {
		bound, _, _, flags, err := planbuilder.New(ctx, e.Analyzer.Catalog, nil).Parse(query, nil, false)
		if err != nil {
			return 0, err
		}
		start := cpuSeconds()
		if _, err := e.Analyzer.Analyze(ctx, bound, nil, flags); err != nil {
			return 0, err
		}
		seconds += cpuSeconds() - start
	}
	return seconds / batch, nil
}
