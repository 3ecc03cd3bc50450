// Package session is a database that runs a script: it keeps a catalog, the rows that were inserted and their
// statistics, and binds, plans and runs queries over them. The command and plantest share it.
package session

import (
	"context"
	"time"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// External is a database whose tables a session reads beside its own.
type External interface {
	catalog.Catalog
	catalog.Lister
	reference.Source
	stats.Source
	// Prepare readies the tables that a query names, as the session declares them: it verifies their keys and collects
	// their statistics. It returns the tables that must take their places.
	Prepare(ctx context.Context, tables []*catalog.Table) ([]*catalog.Table, error)
}

// Options configure a session. All are optional.
type Options struct {
	External External
	// Stats take precedence over those that are collected. They may change between statements.
	Stats *stats.Set
	// Rules plan the queries of INSERT and CREATE TABLE AS.
	Rules      []*rules.Rule
	Functions  []*catalog.Function
	Extensions []reference.Extension
}

// Session is a database. It is not safe for concurrent use.
type Session struct {
	options Options
	tables  *tables
	loader  frontend.Loader
	store   *reference.Store
	// collected lacks the tables that have changed since a query last named them.
	collected stats.Set
	// verified holds the last definition of each table in the store that its rows were found to satisfy.
	verified map[catalog.Name]*catalog.Table
	prepared map[*catalog.Table]bool
	inserts  *weir.Optimizer
}

// New returns a session with no tables of its own.
func New(o Options) *Session {
	t := &tables{Memory: catalog.NewMemory(), external: o.External, borrowed: map[catalog.Name]bool{}}
	for _, f := range o.Functions {
		t.PutFunction(f)
	}
	return &Session{
		options: o, tables: t, loader: frontend.Loader{Catalog: t.Memory, Overlay: o.External != nil},
		store: reference.NewStore(t), verified: map[catalog.Name]*catalog.Table{}, prepared: map[*catalog.Table]bool{},
	}
}

// Catalog returns the session's tables and views, with those of the external database.
func (s *Session) Catalog() interface {
	catalog.Catalog
	catalog.Lister
} {
	return s.tables
}

// IsExternal reports whether a table's rows are in the external database.
func (s *Session) IsExternal(t *catalog.Table) bool { return s.tables.borrowed[t.FullName()] }

// LoadSchema reads DDL. To a table of the external database it adds keys and indexes only.
func (s *Session) LoadSchema(ddl string) error {
	if _, err := s.tables.borrowMentioned(ddl); err != nil {
		return err
	}
	if err := s.loader.Load(ddl); err != nil {
		return err
	}
	for _, t := range s.tables.Tables() {
		s.verified[t.FullName()] = t
	}
	return nil
}

// Query is a bound query, whose tables are ready for planning.
type Query struct {
	*logical.Query
	Tables []*catalog.Table
	// BindTime is how long the text took to become a logical plan, with the tables at hand.
	BindTime time.Duration
}

// Exec binds and returns a query, or carries out any other statement and returns nil.
func (s *Session) Exec(ctx context.Context, statement frontend.Statement) (*Query, error) {
	if !statement.IsQuery() {
		return nil, s.change(ctx, statement)
	}
	for {
		s.tables.named = nil
		start := time.Now()
		bound, err := statement.Bind(s.tables)
		if err != nil {
			return nil, err
		}
		q := &Query{Query: bound, Tables: s.tables.named, BindTime: time.Since(start)}
		// A query is bound again once it has met new external tables, since they may have lost keys.
		if met, err := s.prepare(ctx, q.Tables); err != nil || !met {
			return q, err
		}
	}
}

// prepare collects the statistics that the tables lack, and reports whether it met an external one for the first time.
func (s *Session) prepare(ctx context.Context, named []*catalog.Table) (met bool, err error) {
	var fresh []*catalog.Table
	for _, t := range named {
		switch {
		case s.IsExternal(t) && !s.prepared[t]:
			fresh = append(fresh, t)
		case s.store.Len(t.FullName()) > 0 && s.Table(t) == nil:
			rows, err := s.AllRows(ctx, t)
			if err != nil {
				return false, err
			}
			s.collected.Put(t.FullName(), stats.Collect(t, rows))
		}
	}
	if len(fresh) == 0 {
		return false, nil
	}
	ready, err := s.options.External.Prepare(ctx, fresh)
	for _, t := range ready {
		s.tables.Put(t)
		s.prepared[t] = true
	}
	return true, err
}

// Table implements stats.Source. A table that has no rows yet gets the defaults.
func (s *Session) Table(t *catalog.Table) *stats.Table {
	if given := s.options.Stats.Table(t); given != nil {
		return given
	}
	if s.IsExternal(t) {
		return s.options.External.Table(t)
	}
	return s.collected.Table(t)
}

// Rows implements reference.Source.
func (s *Session) Rows(ctx context.Context, t *catalog.Table, ordinals []int) ([][]scalar.Value, error) {
	if s.IsExternal(t) {
		return s.options.External.Rows(ctx, t, ordinals)
	}
	return s.store.Rows(ctx, t, ordinals)
}

// AllRows returns a table's rows with all their columns.
func (s *Session) AllRows(ctx context.Context, t *catalog.Table) ([][]scalar.Value, error) {
	ordinals := make([]int, len(t.Columns))
	for i := range ordinals {
		ordinals[i] = i
	}
	return s.Rows(ctx, t, ordinals)
}

// Run runs a plan on the reference engine.
func (s *Session) Run(ctx context.Context, plan *physical.Plan, params ...scalar.Value) (*reference.Result, error) {
	return (&reference.Engine{Source: s, Extensions: s.options.Extensions}).Run(ctx, plan, params...)
}
