package session

import (
	"context"
	"errors"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// materialize carries out CREATE or REFRESH MATERIALIZED VIEW.
func (s *Session) materialize(ctx context.Context, result frontend.Result) error {
	t, name := result.Table, result.Table.FullName()
	view, err := weir.NewMaterializedView(t, result.Definition)
	if err == nil {
		err = s.fill(ctx, result)
	}
	if err != nil {
		if !s.own[name] {
			s.loader.Catalog.Drop(name)
		}
		return err
	}
	s.own[name], s.unpopulated[name] = true, result.Query == nil
	// Nothing tells when the rows of the external database change.
	if slices.ContainsFunc(appendTables(nil, result.Definition), s.IsExternal) {
		s.loader.Catalog.Changed(name)
		return nil
	}
	s.loader.Catalog.PutMaterialized(view)
	if result.Query == nil {
		s.loader.Catalog.Changed(name)
	}
	return nil
}

// fill replaces the rows of a materialized view, and collects their statistics.
func (s *Session) fill(ctx context.Context, result frontend.Result) error {
	t, name := result.Table, result.Table.FullName()
	var rows [][]scalar.Value
	if result.Query != nil {
		computed, err := s.compute(ctx, result.Query)
		if err != nil {
			return err
		}
		rows = computed.Rows
	}
	old, err := s.store.Rows(ctx, t, reference.AllOrdinals(t))
	if err != nil {
		return err
	}
	s.store.Drop(name)
	s.versions[name]++
	if err := s.store.Insert(t, rows); err != nil {
		return errors.Join(err, s.store.Insert(t, old))
	}
	s.collected.Put(name, nil)
	if result.Query != nil {
		s.collected.Put(name, stats.Collect(t, rows))
	}
	return nil
}

// WithViews returns the tables that a plan of the query may read: its own, and the fresh materialized views over them.
func (q *Query) WithViews() []*catalog.Table {
	tables := slices.Clip(q.Tables)
	for i := 0; i < len(q.Tables) && q.Views != nil; i++ {
		for _, v := range q.Views.MaterializedViews(q.Tables[i].FullName()) {
			if q.Views.IsFresh(v) && !v.Table.Denied && !slices.Contains(tables, v.Table) {
				tables = append(tables, v.Table)
			}
		}
	}
	return tables
}

// withExternalViews returns the tables to prepare for a query. The session's own views are prepared as they are filled.
func (s *Session) withExternalViews(q *Query) []*catalog.Table {
	if s.options.External == nil {
		return q.Tables
	}
	return q.WithViews()
}
