package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/stats"
)

// LoadSchema reads DDL. To a table of the external database it adds keys and indexes only.
func (s *Session) LoadSchema(ddl string) error {
	if err := s.loader.Load(ddl); err != nil {
		return err
	}
	for _, t := range s.loader.Catalog.Tables() {
		if !s.inExternal(t) {
			s.own[t.FullName()] = true
		}
	}
	return nil
}

// inExternal is IsExternal for a table that DDL may just have made.
func (s *Session) inExternal(t *catalog.Table) bool {
	if !s.IsExternal(t) {
		return false
	}
	_, err := s.loader.Base.Relation(t.FullName())
	return err == nil
}

// change carries out DDL. If it fails, nothing has changed.
func (s *Session) change(ctx context.Context, statement frontend.Statement) error {
	result, err := s.loader.RunContext(ctx, statement)
	if err != nil {
		return err
	}
	if result.Definition != nil {
		return s.materialize(ctx, result)
	}
	for _, name := range result.Dropped {
		s.store.Drop(name)
		s.collected.Put(name, nil)
		delete(s.own, name)
		delete(s.unpopulated, name)
	}
	t := result.Table
	switch external := t != nil && s.inExternal(t); {
	case external && result.Query != nil:
		return fmt.Errorf("table %q is in the source, which Weir never writes to", t.FullName())
	case external, t == nil:
		return nil
	case result.Query != nil:
		err = s.insert(ctx, t, result.Query)
	}
	if err == nil {
		s.own[t.FullName()] = true
	} else if !s.own[t.FullName()] {
		s.loader.Catalog.Drop(t.FullName())
	}
	return err
}

func (s *Session) insert(ctx context.Context, t *catalog.Table, q *logical.Query) error {
	rows, err := s.compute(ctx, q)
	if err != nil {
		return err
	}
	if err := s.store.Insert(t, rows.Rows); err != nil {
		return err
	}
	s.changed(t)
	return nil
}

func (s *Session) compute(ctx context.Context, q *logical.Query) (rows *reference.Result, err error) {
	q.Views = nil // no statistics are at hand to choose by
	// Statistics of a table that the script is still filling would be collected again and again.
	external := slices.DeleteFunc(appendTables(nil, q), func(t *catalog.Table) bool { return !s.IsExternal(t) })
	if err := s.prepare(ctx, external, q); err != nil {
		return nil, err
	}
	if s.inserts == nil {
		if s.inserts, err = weir.New(weir.Options{Rules: s.options.Rules, Estimator: stats.New(s)}); err != nil {
			return nil, err
		}
	}
	plan, err := s.inserts.Optimize(ctx, q)
	if err != nil {
		return nil, err
	}
	engine := s.engine()
	engine.DropsBlanks = true // as the store does
	return engine.Run(ctx, plan)
}
