package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/stats"
)

const scaleFactor = 0.1

// suite is a workload, and Weir set up for its data.
type suite struct {
	*workload.Workload
	// file is where generated data lies, without keys. Other data has them, and is made in memory by the script fill.
	file, fill string
	opened     *duckdb.DB
	catalog    catalog.Catalog
	statistics *stats.Set
	optimizer  *weir.Optimizer
}

// load sets up tpch, tpcds, limits, job or shapes. Unless fresh is set, it takes the statistics that an earlier run
// has left.
func load(ctx context.Context, name string, fresh bool) (*suite, error) {
	s := &suite{}
	err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	declared, err := frontend.Schema(s.Schema)
	if err != nil {
		return nil, err
	}
	s.catalog = declared
	s.statistics, err = s.analyze(ctx, declared.Tables(), fresh)
	if err != nil {
		return nil, err
	}
	s.optimizer, err = weir.New(weir.Options{Estimator: stats.New(s.statistics)})
	return s, err
}

// find reads the workload, and learns where its data comes from.
func (s *suite) find(ctx context.Context, name string) (err error) {
	if name == "shapes" {
		s.Workload, s.fill = shapes()
		return nil
	}
	s.Workload, err = workload.Load(name)
	if err != nil {
		return err
	}
	if name != "job" {
		s.file, err = tpc.Database(ctx, s.Data, scaleFactor)
		return err
	}
	path, err := workload.Path("job", "filler.sql")
	if err != nil {
		return err
	}
	fill, err := os.ReadFile(path)
	s.fill = string(fill)
	return err
}

// data opens or makes the data, on first use.
func (s *suite) data(ctx context.Context) (db *duckdb.DB, err error) {
	switch {
	case s.opened != nil:
	case s.file != "":
		s.opened, err = duckdb.OpenFile(s.file)
	default:
		s.opened, err = inMemory(ctx, s.Schema+s.fill)
	}
	return s.opened, err
}

// analyze returns the statistics, which it keeps in the user's cache directory beside the generated data.
func (s *suite) analyze(ctx context.Context, tables []*catalog.Table, fresh bool) (*stats.Set, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	digest := sha256.Sum256([]byte(s.Schema + s.fill + s.file))
	path := filepath.Join(cache, "weir", fmt.Sprintf("%s-%x.stats", s.Name, digest[:4]))
	if !fresh {
		// A file that is missing, or in an older format, is made again.
		set, err := stats.Load(path)
		if err == nil {
			return set, nil
		}
	}
	db, err := s.data(ctx)
	if err != nil {
		return nil, err
	}
	set, err := db.Analyze(ctx, tables, stats.Options{})
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	return set, set.Save(path)
}

func inMemory(ctx context.Context, script string) (*duckdb.DB, error) {
	db, err := duckdb.OpenMemory()
	if err == nil {
		_, err = db.SQL().ExecContext(ctx, script)
	}
	return db, err
}
