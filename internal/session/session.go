// Package session is a database that runs a script: it keeps a catalog, the rows that were inserted and their
// statistics, and binds, plans and runs queries over them. The command and plantest share it.
package session

import (
	"context"
	"fmt"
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
	Catalog() catalog.Catalog
	reference.Source
	stats.Source
	// Prepare verifies the constraints of tables, as the session declares them, and collects the statistics that the
	// queries can use. It is called for each query, and so should not repeat its work.
	Prepare(ctx context.Context, tables []*catalog.Table, queries []*logical.Query) error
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
	// Settings are the time zone and the styles in which the reference engine runs.
	Settings *scalar.Settings
}

// Session is a database. It is not safe for concurrent use.
type Session struct {
	options Options
	loader  frontend.Loader
	store   *reference.Store
	// own has the tables whose rows are in the store.
	own map[catalog.Name]bool
	// unpopulated has the materialized views that are WITH NO DATA.
	unpopulated map[catalog.Name]bool
	// collected lacks the tables that have changed since a query last read them.
	collected stats.Set
	// versions counts the changes of each table.
	versions map[catalog.Name]int
	inserts  *weir.Optimizer
}

// New returns a session with no tables of its own.
func New(o Options) *Session {
	s := &Session{options: o, own: map[catalog.Name]bool{}, unpopulated: map[catalog.Name]bool{}, versions: map[catalog.Name]int{}}
	s.loader.Catalog = catalog.NewMemory()
	if o.External != nil {
		s.loader.Base, s.loader.Overlay = o.External.Catalog(), true
	}
	for _, f := range o.Functions {
		s.loader.Catalog.PutFunction(f)
	}
	s.store = reference.NewStore(s.Catalog())
	s.store.Settings = o.Settings
	s.loader.Check, s.loader.DropRows, s.loader.Settings = s.store.Verify, s.dropPartition, o.Settings
	return s
}

// Catalog returns the session's tables and views, with those of the external database.
func (s *Session) Catalog() catalog.Catalog { return s.loader.Visible() }

// Define adds a table, which has no rows yet, in place of any with its name.
func (s *Session) Define(t *catalog.Table) {
	s.loader.Catalog.Put(t)
	s.store.Drop(t.FullName())
	s.own[t.FullName()] = true
}

// IsExternal reports whether a table's rows are in the external database.
func (s *Session) IsExternal(t *catalog.Table) bool {
	return s.options.External != nil && !s.own[t.FullName()]
}

// Len returns the number of rows in one of the session's own tables.
func (s *Session) Len(t *catalog.Table) int { return s.store.Len(t.FullName()) }

// Query is a bound query, whose tables are ready for planning.
type Query struct {
	*logical.Query
	// Tables are those that it reads.
	Tables []*catalog.Table
	// BindTime is how long the text took to become a logical plan.
	BindTime time.Duration
	// collation is the database's default one, or nil.
	collation *scalar.Collation
}

// QueryOf returns a bound query with the list of its tables.
func QueryOf(bound *logical.Query) *Query {
	return &Query{Query: bound, Tables: appendTables(nil, bound)}
}

// Exec binds and returns a query or a change. It carries out DDL, and an INSERT that only fills one of the session's own
// tables, and returns nil.
func (s *Session) Exec(ctx context.Context, statement frontend.Statement) (*Query, error) {
	return s.exec(ctx, statement, true)
}

// Bind is Exec that returns every INSERT.
func (s *Session) Bind(ctx context.Context, statement frontend.Statement) (*Query, error) {
	return s.exec(ctx, statement, false)
}

func (s *Session) exec(ctx context.Context, statement frontend.Statement, fills bool) (*Query, error) {
	if !statement.IsQuery() && !statement.IsChange() {
		return nil, s.change(ctx, statement)
	}
	start := time.Now()
	bound, err := statement.BindContext(ctx, s.Catalog())
	if err != nil {
		return nil, err
	}
	if fills && s.onlyFills(bound) {
		_, err := s.compute(ctx, bound)
		return nil, err
	}
	return s.Adopt(ctx, bound, time.Since(start))
}

// Adopt readies the tables of a query that is bound to the session's catalog already.
func (s *Session) Adopt(ctx context.Context, bound *logical.Query, bindTime time.Duration) (*Query, error) {
	q := QueryOf(bound)
	q.BindTime = bindTime
	if collator, ok := s.loader.Base.(catalog.Collator); ok {
		var err error
		if q.collation, err = collator.Collation(catalog.Name{}); err != nil {
			return nil, err
		}
	}
	return q, s.prepare(ctx, s.withExternalViews(q), bound)
}

// Foresee prepares together the external tables that a script's queries read, so that none is analyzed twice.
// A query that does not bind yet is left for Exec.
func (s *Session) Foresee(ctx context.Context, statements []frontend.Statement) error {
	if s.options.External == nil {
		return nil
	}
	var tables []*catalog.Table
	var queries []*logical.Query
	for _, statement := range statements {
		if !statement.IsQuery() {
			continue
		}
		if q, err := statement.BindContext(ctx, s.Catalog()); err == nil {
			tables, queries = appendTables(tables, q), append(queries, q)
		}
	}
	return s.prepare(ctx, tables, queries...)
}

func (s *Session) prepare(ctx context.Context, tables []*catalog.Table, queries ...*logical.Query) error {
	var external []*catalog.Table
	for _, t := range tables {
		if s.IsExternal(t) {
			external = append(external, t)
		} else if s.Len(t) > 0 && s.Table(t) == nil {
			rows, err := s.AllRows(ctx, t)
			if err != nil {
				return err
			}
			s.collected.Put(t.FullName(), stats.Collect(t, rows))
		}
	}
	if len(external) == 0 {
		return nil
	}
	return s.options.External.Prepare(ctx, external, queries)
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
	if s.unpopulated[t.FullName()] {
		return nil, fmt.Errorf("materialized view %q has not been populated", t.Name)
	}
	return s.store.Rows(ctx, t, ordinals)
}

// AllRows returns a table's rows with all their columns.
func (s *Session) AllRows(ctx context.Context, t *catalog.Table) ([][]scalar.Value, error) {
	return s.Rows(ctx, t, reference.AllOrdinals(t))
}

// Run runs a plan on the reference engine.
func (s *Session) Run(ctx context.Context, plan *physical.Plan, params ...scalar.Value) (*reference.Result, error) {
	return s.engine().Run(ctx, plan, params...)
}

func (s *Session) engine() *reference.Engine {
	return &reference.Engine{Source: s, Extensions: s.options.Extensions, Settings: s.options.Settings}
}
