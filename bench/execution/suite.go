//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// suite is a workload with its data in an engine, and Weir set up for it as the weir command would be.
type suite struct {
	*workload.Workload
	options *options
	// scale is zero for data that has one size only.
	scale   float64
	timeout time.Duration
	// generated has the data in DuckDB, which may be db itself. It is nil for a workload that sets itself up.
	generated *duckdb.DB
	db        engine.Database
	catalog   catalog.Catalog
	optimizer *weir.Optimizer
	// rounding is how far a number that the query as written yields may be from the exact one.
	rounding float64
	// roundTrip, unless zero, is added to times that PostgreSQL itself reports, in place of the client's. It is for
	// queries so short that the client would mostly time the connection.
	roundTrip time.Duration
	cleanUp   []func()
}

func openSuite(ctx context.Context, o *options, engineName, name string) (_ *suite, err error) {
	s := &suite{options: o, scale: cmp.Or(o.scale, 0.1), timeout: cmp.Or(o.timeout, 30*time.Second)}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	s.Workload, err = workload.Load(name)
	if err != nil {
		return nil, err
	}
	if name == "application" {
		s.scale, s.timeout, s.roundTrip = 0, cmp.Or(o.timeout, 10*time.Second), 100*time.Microsecond
	}
	var statistics stats.Source
	switch engineName {
	case "duckdb":
		s.scale = cmp.Or(o.scale, 1)
		statistics, err = s.openDuckDB(ctx)
	case "postgres":
		statistics, err = s.openPostgres(ctx)
	case "trino":
		statistics, err = s.openTrino(ctx)
	default:
		err = fmt.Errorf("there is no engine %q", engineName)
	}
	if err != nil {
		return nil, err
	}
	options := weir.Options{Estimator: stats.New(statistics)}
	s.db.Tune(&options)
	s.optimizer, err = weir.New(options)
	return s, err
}

func (s *suite) close() {
	for _, f := range slices.Backward(s.cleanUp) {
		f()
	}
}

func (s *suite) generate(ctx context.Context) error {
	path, err := tpc.Database(ctx, s.Data, s.scale)
	if err != nil {
		return err
	}
	s.generated, err = duckdb.OpenFile(path)
	if err == nil {
		s.cleanUp = append(s.cleanUp, func() { _ = s.generated.Close() })
	}
	return err
}

// openDuckDB takes the keys from the schema, and verifies them as it collects the statistics.
func (s *suite) openDuckDB(ctx context.Context) (stats.Source, error) {
	if err := s.generate(ctx); err != nil {
		return nil, err
	}
	declared, err := frontend.Schema(s.Schema)
	if err != nil {
		return nil, err
	}
	s.db, s.catalog = s.generated, declared
	return s.generated.Analyze(ctx, declared.Tables(), stats.Options{})
}

// serve returns the URL of a server that has the data.
func (s *suite) serve(
	ctx context.Context, start func(context.Context) (*testserver.Server, error), fill func(url string) error,
) (string, error) {
	if s.options.server != "" {
		return s.options.server, nil
	}
	server, err := start(ctx)
	if err != nil {
		return "", err
	}
	s.cleanUp = append(s.cleanUp, server.Stop)
	return server.URL, fill(server.URL)
}

// openPostgres takes the keys and the statistics from the server, so that Weir knows no more than it does.
func (s *suite) openPostgres(ctx context.Context) (stats.Source, error) {
	fill := func(url string) error { return testserver.FillPostgres(ctx, url, s.Setup) }
	if s.Setup == "" {
		if err := s.generate(ctx); err != nil {
			return nil, err
		}
		fill = func(url string) error {
			return testserver.CopyToPostgres(ctx, url, s.Schema+"\n;"+s.Indexes, s.generated)
		}
	}
	url, err := s.serve(ctx, testserver.Postgres, fill)
	if err != nil {
		return nil, err
	}
	db, err := postgres.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	s.db, s.catalog, s.cleanUp = db, db, append(s.cleanUp, func() { _ = db.Close() })
	return db, nil
}

// openTrino takes the keys from the schema and the statistics as weir analyze does. The tables are in memory, where
// Trino knows only their sizes.
func (s *suite) openTrino(ctx context.Context) (stats.Source, error) {
	declared, err := frontend.Schema(s.Schema)
	if err != nil {
		return nil, err
	}
	url, err := s.serve(ctx, testserver.Trino, func(url string) error {
		db, err := trino.Open(ctx, url)
		for _, name := range declared.Names() {
			if err == nil {
				create := fmt.Sprintf(`CREATE TABLE %s AS SELECT * FROM tpch."sf%g".%[1]s`, name, s.scale)
				_, err = engine.Query(ctx, db, create)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	db, err := trino.Open(ctx, url)
	// Trino's average has only the places of its argument.
	s.db, s.catalog, s.rounding = db, declared, 0.005
	if err != nil || s.options.unanalyzed {
		return db, err
	}
	set := &stats.Set{}
	for _, t := range declared.Tables() {
		collected, err := db.Analyze(ctx, t)
		if err != nil {
			return nil, err
		}
		set.Put(t.FullName(), collected)
	}
	return set, nil
}

// asWritten returns the query for an engine to plan by itself, with only what it takes to mean the same there.
func asWritten(db engine.Database, sql string) sqlgen.Statement {
	statement := sqlgen.Statement{Query: strings.TrimRight(sql, "; \r\n")}
	switch db.Dialect().String() {
	case sqlgen.DuckDB.String():
		statement.Settings = []sqlgen.Setting{
			{Name: "integer_division", Value: "true"}, {Name: "default_null_order", Value: "postgres"},
		}
	case sqlgen.Trino.String():
		statement.Query = inTrinoSyntax(statement.Query)
	}
	return statement
}

// inTrinoSyntax works around what Trino lacks: MATERIALIZED, OFFSET after LIMIT, and an alias in GROUP BY.
func inTrinoSyntax(sql string) string {
	sql = strings.ReplaceAll(sql, "AS MATERIALIZED", "AS")
	sql = regexp.MustCompile(`(LIMIT \d+) (OFFSET \d+)`).ReplaceAllString(sql, "$2 $1")
	for _, alias := range regexp.MustCompile(`(\w+) AS (\w+),`).FindAllStringSubmatch(sql, -1) {
		sql = regexp.MustCompile(`GROUP BY\s+`+alias[2]+`\s*\)`).ReplaceAllString(sql, "GROUP BY "+alias[1]+")")
	}
	return sql
}
