package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// database is what --data or --db names. It implements session.External.
type database struct {
	engine.Database
	// kind is the name of its engine.
	kind      string
	given     *stats.Set
	collected stats.Set
	progress  io.Writer
}

func (d *database) connect(ctx context.Context, f *sourceFlags, declared catalog.Catalog) (err error) {
	switch scheme, _, isURL := strings.Cut(f.db, "://"); {
	case f.data != "":
		d.kind = duckdbEngine
		d.Database, err = duckdb.OpenDir(f.data, declared)
	case !isURL:
		d.kind = duckdbEngine
		d.Database, err = duckdb.OpenFile(f.db)
	default:
		return wrongCallf("--db takes a DuckDB file, postgres://... or trino://..., not %s://...", scheme)
	}
	if err != nil {
		return fmt.Errorf("opening %s: %w", f.data+f.db, err)
	}
	return nil
}

// Catalog implements session.External.
func (d *database) Catalog() catalog.Catalog { return d.Database }

// Rows implements session.External.
func (d *database) Rows(ctx context.Context, t *catalog.Table, ordinals []int) ([][]scalar.Value, error) {
	return engine.Collect(engine.ReadTable(ctx, d.Database, t, ordinals))
}

// Table implements session.External.
func (d *database) Table(t *catalog.Table) *stats.Table { return d.collected.Table(t) }

// Prepare implements session.External.
func (d *database) Prepare(ctx context.Context, tables []*catalog.Table) error {
	db := d.Database.(*duckdb.DB)
	if d.given != nil {
		return db.Verify(ctx, tables, d.given)
	}
	set, err := d.analyze(ctx, tables, 0)
	if err != nil {
		return err
	}
	for _, name := range set.Names() {
		d.collected.Put(name, set.Get(name))
	}
	return nil
}

func (d *database) analyze(ctx context.Context, tables []*catalog.Table, seed uint64) (*stats.Set, error) {
	report, finish := progressBar(d.progress)
	defer finish()
	return d.Database.(*duckdb.DB).Analyze(ctx, tables, stats.Options{Seed: seed, Progress: report})
}
