package main

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/internal/constraint"
	"github.com/weir/weir/logical"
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
	// prepared has the tables that are verified.
	prepared map[*catalog.Table]bool
	progress io.Writer
}

func (d *database) connect(ctx context.Context, f *sourceFlags, declared catalog.Catalog) (err error) {
	switch scheme, _, isURL := strings.Cut(f.db, "://"); {
	case f.data != "":
		d.kind = duckdbEngine
		options := duckdb.DirOptions{Declared: declared, Progress: loadProgress(d.progress)}
		d.Database, err = duckdb.OpenDirContext(ctx, f.data, options)
	case !isURL:
		d.kind = duckdbEngine
		d.Database, err = duckdb.OpenFile(f.db)
	case scheme == "postgres", scheme == "postgresql":
		d.kind = postgresEngine
		d.Database, err = postgres.Open(ctx, f.db)
		if err == nil {
			context.AfterFunc(ctx, func() { d.Close() }) // a read of the catalog may be waiting for a lock
		}
	case scheme == "trino":
		d.kind = trinoEngine
		d.Database, err = trino.Open(ctx, f.db)
	default:
		return wrongCallf("--db takes a DuckDB file, postgres://... or trino://..., not %q", f.db)
	}
	return err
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
func (d *database) Prepare(ctx context.Context, tables []*catalog.Table, queries []*logical.Query) error {
	fresh := slices.DeleteFunc(slices.Clone(tables), func(t *catalog.Table) bool { return d.prepared[t] })
	var err error
	switch {
	case len(fresh) == 0:
	case d.given != nil, d.kind == duckdbEngine:
		err = d.verify(ctx, fresh)
	default:
		err = d.collect(ctx, fresh)
	}
	if err != nil {
		return err
	}
	for _, t := range fresh {
		d.prepared[t] = true
	}
	if d.kind == duckdbEngine && d.given == nil {
		return d.sketch(ctx, tables, columnsRead(queries))
	}
	return nil
}

// sketch gives each table the statistics of the wanted columns, and keeps those that it has.
func (d *database) sketch(ctx context.Context, tables []*catalog.Table, wanted map[*catalog.Table]map[int]bool) error {
	sketches, errs := make([]*stats.Table, len(tables)), make([]error, len(tables))
	var group sync.WaitGroup
	for i, t := range tables {
		known := d.collected.Table(t)
		var ordinals []int
		for ordinal, c := range t.Columns {
			if wanted[t][ordinal] || known != nil && known.Columns[c.Name] != nil {
				ordinals = append(ordinals, ordinal)
			}
		}
		if known == nil || len(known.Columns) < len(ordinals) {
			group.Go(func() { sketches[i], errs[i] = d.Database.(*duckdb.DB).Sketch(ctx, t, ordinals) })
		}
	}
	group.Wait()
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for i, sketch := range sketches {
		if sketch != nil {
			d.collected.Put(tables[i].FullName(), sketch)
		}
	}
	return nil
}

func (d *database) collect(ctx context.Context, tables []*catalog.Table) error {
	set, err := d.analyze(ctx, tables, 0)
	if err != nil {
		return err
	}
	for _, name := range set.Names() {
		d.collected.Put(name, set.Get(name))
	}
	return nil
}

func (d *database) verify(ctx context.Context, tables []*catalog.Table) error {
	if db, ok := d.Database.(*duckdb.DB); ok {
		return db.Verify(ctx, tables, d.given)
	}
	for _, t := range tables {
		checks, err := constraint.ChecksOf(d.Database, t)
		if err == nil {
			err = checks.Run(ctx, d.Database)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// analyze verifies the tables, and returns their statistics. A server has those already.
func (d *database) analyze(ctx context.Context, tables []*catalog.Table, seed uint64) (*stats.Set, error) {
	report, finish := progressBar(d.progress)
	defer finish()
	if db, ok := d.Database.(*duckdb.DB); ok {
		return db.Analyze(ctx, tables, stats.Options{Seed: seed, Progress: report})
	}
	set := &stats.Set{}
	for i, t := range tables {
		report(i, len(tables), t.FullName().String())
		if err := d.verify(ctx, tables[i:i+1]); err != nil {
			return nil, err
		}
		set.Put(t.FullName(), d.Database.(stats.Source).Table(t))
	}
	return set, ctx.Err()
}
