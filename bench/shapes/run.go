//go:build unix

package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/crosscheck"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// goalSlowdown is how many times as long as the query as written its plan may take.
const goalSlowdown = 2

// errNotAsWritten marks a shape that the engine itself cannot run, which leaves nothing to compare with.
var errNotAsWritten = errors.New("as written")

// opener returns a new database with the tables of a script and their rows, and the statistics of those.
type opener func(ctx context.Context, script string, tables *catalog.Memory) (engine.Database, stats.Source, error)

// capMemory bounds this process, and each that it starts. As written, some shapes would take all of a machine's memory,
// in steps that the engines do not cancel.
func capMemory(engineName string) error {
	// DuckDB maps far more than it uses.
	const forPostgres, forDuckDB = 2 << 30, 6 << 30
	limit := unix.Rlimit{Cur: forDuckDB, Max: forDuckDB}
	if engineName == "postgres" {
		limit.Cur = forPostgres
	}
	return unix.Setrlimit(unix.RLIMIT_DATA, &limit)
}

// exponential has the shapes in which each step doubles an engine's work on the query as written.
var exponential = map[string][]string{
	"postgres": {"lateral_alias", "cte_twice", "cte_twice_filter", "cte_twice_join", "cte_addcolumn"},
	"duckdb":   {"cte_twice_filter", "cte_twice_join"},
}

func reportRuns(ctx context.Context, chosen []sized, engines []string) error {
	var g goals
	fmt.Printf("%-26s %-9s %10s %10s %8s\n", "", "", "written ms", "Weir's ms", "ratio")
	for _, name := range engines {
		report := reportRunsOn
		if name == "duckdb" {
			report = reportRunsInChildren
		}
		if err := report(ctx, &g, chosen, name); err != nil {
			return err
		}
	}
	return g.err()
}

// reportRunsInChildren gives each shape a process of its own, as an embedded engine keeps the memory that it has mapped.
func reportRunsInChildren(ctx context.Context, g *goals, chosen []sized, engineName string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	ownFlags := os.Args[1 : len(os.Args)-flag.NArg()]
	for _, s := range chosen {
		args := append(slices.Clip(ownFlags), "-alone", "-engine", engineName, s.String())
		out, err := exec.CommandContext(ctx, self, args...).Output()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil && !bytes.HasSuffix(out, []byte("\n")) {
			out = fmt.Appendln(out, g.failure(err))
		}
		g.missed = g.missed || err != nil
		fmt.Print(string(out))
	}
	return nil
}

func reportOneRun(ctx context.Context, s sized, engineName string) error {
	var g goals
	return cmp.Or(reportRunsOn(ctx, &g, []sized{s}, engineName), g.err())
}

func reportRunsOn(ctx context.Context, g *goals, chosen []sized, engineName string) error {
	if err := capMemory(engineName); err != nil {
		return err
	}
	var open opener
	switch engineName {
	case "duckdb":
		open = openDuckDB
	case "postgres":
		server, err := testserver.Postgres(ctx)
		if err != nil {
			return err
		}
		defer server.Stop()
		open = postgresOpener(server)
	default:
		return fmt.Errorf("there is no engine %q", engineName)
	}
	for _, s := range chosen {
		fmt.Printf("%-26s %-9s", s, engineName)
		written, ours, err := compare(ctx, s, engineName, open)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errNotAsWritten):
			fmt.Printf(" %10s %10.1f %.90s\n", "", millis(ours), strings.ReplaceAll(err.Error(), "\n", " "))
		case err != nil:
			fmt.Println(g.failure(err))
		default:
			ratio := g.figure(ours.Seconds()/written.Seconds(), goalSlowdown)
			fmt.Printf(" %10.1f %10.1f %s\n", millis(written), millis(ours), ratio)
		}
	}
	return nil
}

func openDuckDB(ctx context.Context, script string, tables *catalog.Memory) (engine.Database, stats.Source, error) {
	db, err := duckdb.OpenMemory()
	if err != nil {
		return nil, nil, err
	}
	// With these, a query as written means what it does in PostgreSQL.
	const settings = "SET GLOBAL integer_division = true; SET GLOBAL default_null_order = 'postgres';"
	if _, err := db.SQL().ExecContext(ctx, settings+"SET memory_limit = '2GB';"+script); err != nil {
		return nil, nil, errors.Join(fmt.Errorf("%w: %w", errNotAsWritten, err), db.Close())
	}
	statistics, err := db.Analyze(ctx, tables.Tables(), stats.Options{})
	if err != nil {
		return nil, nil, errors.Join(err, db.Close())
	}
	return db, statistics, nil
}

func postgresOpener(server *testserver.Server) opener {
	opened := 0
	return func(ctx context.Context, script string, _ *catalog.Memory) (engine.Database, stats.Source, error) {
		opened++ // a query that was given up may still hold the last database
		url, err := server.NewDatabase(ctx, fmt.Sprint("shapes", opened), "")
		if err != nil {
			return nil, nil, err
		}
		if err := testserver.Exec(ctx, url, script); err != nil {
			return nil, nil, fmt.Errorf("%w: %w", errNotAsWritten, err)
		}
		db, err := postgres.Open(ctx, url)
		return db, db, err
	}
}

// withRows adds to DDL what fills and analyzes its tables t, u and w. A row of t has a few of u, with differing k.
func withRows(ddl string, tables *catalog.Memory) string {
	const series = " FROM generate_series(1, %d) AS g (i); ANALYZE %s;"
	script := ddl + "INSERT INTO t SELECT i, i % 100, i * 7 % 1000 + 1, i % 13 + 1, 's' || i % 500, " +
		"DATE '2024-01-01' + CAST(i % 700 AS integer), i % 900 * 0.25" + fmt.Sprintf(series, *rows, "t") +
		fmt.Sprintf("INSERT INTO u SELECT i, (i + 3) / 4, i %% 97, i * 11 %% 1000, 's' || i %% 700, i %% 800 * 0.5"+
			series, 4**rows, "u")
	for _, t := range tables.Tables() {
		if t.Name == "w" {
			values := list(len(t.Columns)-2, ", ", "i * {j} % (1000 + {i})")
			script += "INSERT INTO w SELECT i, i % 100, " + values + fmt.Sprintf(series, *rows, "w")
		}
	}
	return script
}

// compare returns the best times of a shape as written and by Weir's plan, which must give the same rows.
func compare(ctx context.Context, s sized, engineName string, open opener) (written, ours time.Duration, err error) {
	ddl, query := s.script(s.size)
	tables, err := frontend.Schema(ddl)
	if err != nil {
		return 0, 0, err
	}
	db, statistics, err := open(ctx, withRows(ddl, tables), tables)
	if err != nil {
		return 0, 0, err
	}
	defer db.Close()
	options := weir.Options{Estimator: stats.New(statistics)}
	db.Tune(&options)
	w := &writer{catalog: tables, dialect: db.Dialect()}
	if _, isServer := db.(*postgres.DB); isServer {
		w.catalog = db
	}
	w.optimizer, err = weir.New(options)
	if err != nil {
		return 0, 0, err
	}
	q, err := frontend.BindContext(ctx, w.catalog, query)
	if err != nil {
		return 0, 0, err
	}
	statement, err := w.write(ctx, query)
	if err != nil {
		return 0, 0, err
	}
	if *verbose {
		fmt.Print("\n", statement)
	}
	got, ours, failure := bestRun(ctx, db, statement)
	if failure == nil && slices.Contains(exponential[engineName], s.name) {
		return 0, ours, fmt.Errorf("%w: exponential", errNotAsWritten)
	}
	want, written, err := bestRun(ctx, db, sqlgen.Statement{Query: query})
	switch {
	case err != nil && failure != nil:
		return 0, 0, fmt.Errorf("by plan, and %w: %w", errNotAsWritten, err)
	case err != nil:
		return 0, ours, fmt.Errorf("%w: %w", errNotAsWritten, err)
	case failure != nil:
		return 0, 0, failure
	}
	const rounding = 0.011 // DuckDB divides in binary, and may then round the other way
	return written, ours, crosscheck.SameRows(q, want, got, rounding)
}

// bestRun runs a statement a few times, or once if it is slow.
func bestRun(
	ctx context.Context, db engine.Database, statement sqlgen.Statement,
) (result [][]scalar.Value, best time.Duration, err error) {
	const maxRuns, share = 5, 300 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, *timeout)
	defer cancel()
	best = *timeout
	for runs, began := 0, time.Now(); err == nil && runs < maxRuns && time.Since(began) < share; runs++ {
		start, startErr := clock(ctx, db)
		result, err = engine.Collect(db.Run(ctx, statement))
		end, endErr := clock(ctx, db)
		best, err = min(best, end-start), cmp.Or(err, startErr, endErr)
	}
	return result, best, err
}

var epoch = time.Now()

// clock reads the wall clock, or with -cpu the processor time that the engine has taken.
func clock(ctx context.Context, db engine.Database) (time.Duration, error) {
	if !*cpu {
		return time.Since(epoch), nil
	}
	if _, isServer := db.(*postgres.DB); !isServer {
		return processorTime(unix.CLOCK_PROCESS_CPUTIME_ID), nil
	}
	rows, err := engine.Query(ctx, db, "SELECT split_part(pg_read_file('/proc/self/schedstat'), ' ', 1)::bigint")
	if err != nil {
		return 0, err
	}
	return time.Duration(rows[0][0].Int()), nil
}
