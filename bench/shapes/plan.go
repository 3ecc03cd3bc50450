//go:build unix

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/pprof"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/sqlgen"
)

// The goals for one shape.
const (
	goalMillis       = 1000
	goalMegabytes    = 500
	goalGrowth       = 20
	goalCancelMillis = 50
)

// planning is what it takes to go from a query's text to the SQL of its plan. Times are those of the processor, so that
// other programs disturb them little.
type planning struct {
	// Time includes the garbage collector's, on any thread.
	Time time.Duration
	// Deaf is the longest time for which a cancellation would go unnoticed, and DeafUntil the function that ends it.
	Deaf      time.Duration
	DeafUntil string
	// Growth is the length of the SQL that is written, as a multiple of that which was given.
	Growth float64
	// Megabytes is the process's peak.
	Megabytes float64
}

func reportPlanning(ctx context.Context, chosen []sized, engines []string) error {
	var g goals
	fmt.Printf("%-26s %-9s %8s  %8s  %8s  %8s\n", "", "", "ms", "MB", "SQL size", "cancel ms")
	for _, s := range chosen {
		for _, name := range engines {
			fmt.Printf("%-26s %-9s", s, name)
			p, err := planInChild(ctx, s, name)
			if err != nil {
				fmt.Println(g.failure(err))
				continue
			}
			fmt.Println("", g.figure(millis(p.Time), goalMillis), g.figure(p.Megabytes, goalMegabytes),
				g.figure(p.Growth, goalGrowth), g.figure(millis(p.Deaf), goalCancelMillis), p.DeafUntil)
		}
	}
	return g.err()
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

// planInChild gives the shape a process of its own, whose memory can be measured, and which can be ended.
func planInChild(ctx context.Context, s sized, engineName string) (p planning, err error) {
	self, err := os.Executable()
	if err != nil {
		return p, err
	}
	ctx, cancel := context.WithTimeout(ctx, *timeout)
	defer cancel()
	child := exec.CommandContext(ctx, self, "-alone", "-engine", engineName, "-cpuprofile", *profile, s.String())
	out, err := child.CombinedOutput()
	if err != nil {
		return p, errors.Join(ctx.Err(), errors.New(string(out)))
	}
	if err := json.Unmarshal(out, &p); err != nil {
		return p, err
	}
	p.Megabytes = float64(child.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1000
	if runtime.GOOS == "darwin" { // which counts bytes
		p.Megabytes /= 1000
	}
	return p, nil
}

func printPlanning(ctx context.Context, s sized, engineName string) error {
	ddl, query := s.script(s.size)
	w, err := newWriter(ddl, engineName)
	if err != nil {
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
	runtime.LockOSThread()
	start, watched := processorTime(unix.CLOCK_PROCESS_CPUTIME_ID), newWatch(ctx)
	statement, err := w.write(watched, query)
	if err := errors.Join(err, watched.Err()); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(planning{
		Time: processorTime(unix.CLOCK_PROCESS_CPUTIME_ID) - start, Deaf: watched.longest, DeafUntil: watched.until,
		Growth: growth(statement, ddl, query),
	})
}

// growth counts a shape's views as part of its query.
func growth(statement sqlgen.Statement, ddl, query string) float64 {
	given := len(query)
	for _, s := range frontend.Split(ddl) {
		if strings.HasPrefix(s.Text(), "CREATE VIEW") {
			given += len(s.Text())
		}
	}
	return float64(len(statement.Query)) / float64(given)
}

// writer turns queries into the SQL of their plans.
type writer struct {
	catalog   catalog.Catalog
	optimizer *weir.Optimizer
	dialect   *sqlgen.Dialect
}

// newWriter plans for tables without statistics.
func newWriter(ddl, engineName string) (*writer, error) {
	var options weir.Options
	w := new(writer)
	switch engineName {
	case "postgres":
		w.dialect = sqlgen.Postgres
		postgres.Tune(&options)
	case "duckdb":
		w.dialect = sqlgen.DuckDB
		duckdb.Tune(&options)
	default:
		return nil, fmt.Errorf("there is no engine %q", engineName)
	}
	var err error
	w.catalog, err = frontend.Schema(ddl)
	if err != nil {
		return nil, err
	}
	w.optimizer, err = weir.New(options)
	return w, err
}

func (w *writer) write(ctx context.Context, query string) (sqlgen.Statement, error) {
	q, err := frontend.BindContext(ctx, w.catalog, query)
	if err != nil {
		return sqlgen.Statement{}, err
	}
	plan, err := w.optimizer.Optimize(ctx, q)
	if err != nil {
		return sqlgen.Statement{}, err
	}
	return sqlgen.GenerateContext(ctx, plan, w.dialect)
}
