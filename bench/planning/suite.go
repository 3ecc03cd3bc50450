package main

import (
	"context"
	"os"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/stats"
)

const scaleFactor = 0.1

// suite is a workload with its data, and Weir set up for that data.
type suite struct {
	*workload.Workload
	data *duckdb.DB
	// file is where generated data lies, without keys. Other data is in memory, with them.
	file       string
	catalog    *catalog.Memory
	statistics *stats.Set
	optimizer  *weir.Optimizer
}

// load sets up tpch, tpcds, limits, job or shapes.
func load(ctx context.Context, name string) (*suite, error) {
	s := &suite{}
	err := s.open(ctx, name)
	if err != nil {
		return nil, err
	}
	if s.catalog, err = frontend.Schema(s.Schema); err != nil {
		return nil, err
	}
	if s.statistics, err = s.data.Analyze(ctx, s.catalog.Tables(), stats.Options{}); err != nil {
		return nil, err
	}
	s.optimizer, err = weir.New(weir.Options{Estimator: stats.New(s.statistics)})
	return s, err
}

func (s *suite) open(ctx context.Context, name string) (err error) {
	if name == "shapes" {
		var fill string
		s.Workload, fill = shapes()
		s.data, err = inMemory(ctx, s.Schema+fill)
		return err
	}
	if s.Workload, err = workload.Load(name); err != nil {
		return err
	}
	if name == "job" {
		path, _ := workload.Path("job", "filler.sql")
		fill, err := os.ReadFile(path)
		if err == nil {
			s.data, err = inMemory(ctx, s.Schema+string(fill))
		}
		return err
	}
	if s.file, err = tpc.Database(ctx, s.Data, scaleFactor); err == nil {
		s.data, err = duckdb.OpenFile(s.file)
	}
	return err
}

func inMemory(ctx context.Context, script string) (*duckdb.DB, error) {
	db, err := duckdb.OpenMemory()
	if err == nil {
		_, err = db.SQL().ExecContext(ctx, script)
	}
	return db, err
}
