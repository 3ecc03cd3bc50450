package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/stats"
)

const scaleFactor = 0.1

// suite is a workload with its data in DuckDB, and Weir set up for that data.
type suite struct {
	*workload.Workload
	duck       *duckdb.DB
	catalog    *catalog.Memory
	statistics *stats.Set
	optimizer  *weir.Optimizer
}

// load sets up tpch, tpcds, job or shapes.
func load(ctx context.Context, name string) (s *suite, err error) {
	s = &suite{}
	var fill string
	if name == "shapes" {
		s.Workload, fill = shapes()
	} else if s.Workload, err = workload.Load(name); err != nil {
		return nil, err
	}
	if s.catalog, err = frontend.Schema(s.Schema); err != nil {
		return nil, err
	}
	if fill == "" {
		if fill, err = s.filler(ctx); err != nil {
			return nil, err
		}
	}
	if s.duck, err = duckdb.OpenMemory(); err != nil {
		return nil, err
	}
	for _, statement := range frontend.Split(s.Schema + ";" + fill) {
		// DuckDB cannot add a foreign key to a table.
		if !strings.HasPrefix(strings.ToLower(statement.Text()), "alter table") {
			if _, err := s.duck.SQL().ExecContext(ctx, statement.Text()); err != nil {
				return nil, err
			}
		}
	}
	if s.statistics, err = s.duck.Analyze(ctx, s.catalog.Tables(), stats.Options{}); err != nil {
		return nil, err
	}
	s.optimizer, err = weir.New(weir.Options{Estimator: stats.New(s.statistics)})
	return s, err
}

// filler returns the SQL that fills DuckDB's tables.
func (s *suite) filler(ctx context.Context) (string, error) {
	if s.Data == "job" {
		path, err := workload.Path("job", "filler.sql")
		if err != nil {
			return "", err
		}
		text, err := os.ReadFile(filepath.Clean(path))
		return string(text), err
	}
	file, err := tpc.Database(ctx, s.Data, scaleFactor)
	if err != nil {
		return "", err
	}
	fill := fmt.Sprintf("ATTACH '%s' AS generated (READ_ONLY);", strings.ReplaceAll(file, "'", "''"))
	// The schema lists each table after those that it refers to.
	loader := frontend.Loader{Catalog: catalog.NewMemory()}
	for _, statement := range frontend.Split(s.Schema) {
		made, err := loader.Run(statement)
		if err != nil {
			return "", err
		}
		if strings.HasPrefix(strings.ToLower(statement.Text()), "create table") {
			fill += fmt.Sprintf("INSERT INTO %s BY NAME FROM generated.%[1]s;", made.Table.Name)
		}
	}
	return fill + "DETACH generated", nil
}
