//go:build cgo

// Command files times whole processes: "weir run --data" without statistics, beside a program that only hands the same
// query on the same files to DuckDB. It fails if their rows differ. docs/files.md has its results.
package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

func main() {
	runs := flag.Int("runs", 5, "how often each process runs; the best time counts")
	cpu := flag.Bool("cpu", false, "measure processor time, which other work on the machine disturbs less")
	peer := flag.String("duckdb", "", "only run this `SQL` on DuckDB, and print its rows")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *peer != "" {
		err = runOnDuckDB(ctx, *peer, os.Stdout)
	} else {
		err = compare(ctx, max(1, *runs), *cpu)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "files:", err)
		os.Exit(1)
	}
}

func compare(ctx context.Context, runs int, cpu bool) (err error) {
	dir, err := os.MkdirTemp("", "weir-files-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	weir := filepath.Join(dir, "weir.exe")
	fmt.Fprintln(os.Stderr, "building weir and writing the files")
	build := exec.CommandContext(ctx, "go", "build", "-o", weir, "github.com/weir/weir/cmd/weir")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building weir: %w\n%s", err, out)
	}
	if err := writeFiles(ctx, dir); err != nil {
		return err
	}
	fmt.Println("| Files | Query | DuckDB, s | Weir, s | Ratio | Within twice, plus 0.1 s |\n|---|---|--:|--:|--:|---|")
	for _, c := range cases {
		commands := [][]string{
			{self, "-duckdb", c.withPaths()},
			{weir, "run", "--data", ".", "--format", "csv", "-c", c.withNames()},
		}
		best, err := race(ctx, dir, commands, runs, cpu)
		if err != nil {
			return fmt.Errorf("%s, %s: %w", c.files, c.name, err)
		}
		within := "yes"
		if best[1] > 2*best[0]+0.1 {
			within = "**no**"
		}
		fmt.Printf("| %s | %s | %.2f | %.2f | %.2f | %s |\n",
			c.files, c.name, best[0], best[1], best[1]/best[0], within)
	}
	return nil
}

// race runs the commands in turns, and returns the best time of each in seconds.
func race(ctx context.Context, dir string, commands [][]string, runs int, cpu bool) ([]float64, error) {
	best := slices.Repeat([]float64{math.Inf(1)}, len(commands))
	var want [][]string
	for range runs {
		for i, args := range commands {
			cmd := exec.CommandContext(ctx, args[0], args[1:]...)
			cmd.Dir, cmd.Stderr = dir, os.Stderr
			start := time.Now()
			out, err := cmd.Output()
			took := time.Since(start)
			if err != nil {
				return nil, err
			}
			if cpu {
				took = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			}
			best[i] = min(best[i], took.Seconds())
			rows, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
			if err != nil {
				return nil, err
			}
			if want == nil {
				want = rows
			}
			if !slices.EqualFunc(want, rows, func(a, b []string) bool { return slices.EqualFunc(a, b, sameCell) }) {
				return nil, fmt.Errorf("the rows differ: %.500s and %.500s", fmt.Sprint(want), fmt.Sprint(rows))
			}
		}
	}
	return best, nil
}

// sameCell allows for DuckDB's reading the fractions of a CSV file in double precision.
func sameCell(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*math.Abs(x)
}
