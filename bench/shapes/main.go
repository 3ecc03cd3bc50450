//go:build unix

// Command shapes measures how Weir grows on SQL that programs write: long lists, deep stacks, many subqueries.
//
//	go run ./bench/shapes [-times 10] [-engine postgres,duckdb] [SHAPE[:SIZE]...]
//	WEIR_POSTGRES_BIN=DIR go run ./bench/shapes -execute [SHAPE[:SIZE]...]
//
// It exits with status 1 if a shape misses a goal, which it marks with an exclamation mark.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"time"
)

var shapes = slices.Concat(longExpressions, manyColumns, manyJoins, manyLayers, manySubqueries, manyArms)

var (
	times   = flag.Int("times", 0, "multiply the usual sizes by this (default 10, or 1 with -execute)")
	engines = flag.String("engine", "postgres,duckdb", "the engines to plan for")
	timeout = flag.Duration("timeout", 10*time.Second, "give up on a shape after this long")
	execute = flag.Bool("execute", false, "run each shape on the engines, as written and by Weir's plan")
	rows    = flag.Int("rows", 2000, "the size of the tables, with -execute")
	cpu     = flag.Bool("cpu", false, "with -execute, compare processor time, which a busy Linux machine disturbs less")
	verbose = flag.Bool("v", false, "print the SQL of each plan, with -execute")
	script  = flag.Bool("script", false, "only print the shapes' SQL")
	profile = flag.String("cpuprofile", "", "write a profile of the planning of the last shape to this file")
	alone   = flag.Bool("alone", false, "measure one shape in this process")
)

var errMissed = errors.New("some goals are missed")

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := benchmark(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func benchmark(ctx context.Context) error {
	chosen, err := choose(flag.Args())
	switch {
	case err != nil:
		return err
	case *script:
		for _, s := range chosen {
			ddl, query := s.script(s.size)
			fmt.Printf("%s\n%s;\n", ddl, query)
		}
		return nil
	case *alone && *execute:
		return reportOneRun(ctx, chosen[0], *engines)
	case *alone:
		return printPlanning(ctx, chosen[0], *engines)
	case *execute:
		return reportRuns(ctx, chosen, strings.Split(*engines, ","))
	}
	return reportPlanning(ctx, chosen, strings.Split(*engines, ","))
}

// sized is a shape at one size.
type sized struct {
	shape
	size int
}

func (s sized) String() string { return fmt.Sprintf("%s:%d", s.name, s.size) }

// choose returns the shapes that are named, or else all.
func choose(names []string) ([]sized, error) {
	factor := *times
	switch {
	case factor > 0:
	case *execute:
		factor = 1
	default:
		factor = 10
	}
	if len(names) == 0 {
		for _, s := range shapes {
			names = append(names, s.name)
		}
	}
	var chosen []sized
	for _, arg := range names {
		name, digits, hasSize := strings.Cut(arg, ":")
		i := slices.IndexFunc(shapes, func(s shape) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no shape %q", name)
		}
		size, err := strconv.Atoi(digits)
		if !hasSize {
			size = factor * shapes[i].usual
		} else if err != nil || size < 1 {
			return nil, fmt.Errorf("%s: the size must be a positive number", arg)
		}
		chosen = append(chosen, sized{shapes[i], size})
	}
	return chosen, nil
}

// goals remembers whether any figure has missed its goal.
type goals struct{ missed bool }

// figure formats a value, with a mark if it is over its goal.
func (g *goals) figure(value, goal float64) string {
	if value <= goal {
		return fmt.Sprintf("%8.1f ", value)
	}
	g.missed = true
	return fmt.Sprintf("%8.1f!", value)
}

// failure formats an error in place of figures.
func (g *goals) failure(err error) string {
	g.missed = true
	return fmt.Sprintf(" ! %.150s", strings.ReplaceAll(err.Error(), "\n", " "))
}

func (g *goals) err() error {
	if g.missed {
		return errMissed
	}
	return nil
}
