package session

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/stats"
)

// change carries out DDL or an INSERT. If the rows do not allow it, the table stays as it was.
func (s *Session) change(ctx context.Context, statement frontend.Statement) error {
	// An INSERT may read external tables, and must not rely on keys that have not been verified.
	mentioned, err := s.tables.borrowMentioned(statement.Text())
	if err == nil {
		_, err = s.prepare(ctx, mentioned)
	}
	if err != nil {
		return err
	}
	result, err := s.loader.Run(statement)
	if err != nil {
		return err
	}
	for _, name := range result.Dropped {
		s.store.Drop(name)
		s.collected.Put(name, nil)
		delete(s.verified, name)
	}
	t := result.Table
	switch {
	case t == nil:
		return nil
	case s.IsExternal(t) && result.Query != nil:
		return fmt.Errorf("table %q is in the source, which Weir never writes to", t.FullName())
	case s.IsExternal(t):
		return nil
	case result.Query != nil:
		err = s.insert(ctx, t, result.Query)
	default:
		err = s.store.Verify(t)
	}
	switch before := s.verified[t.FullName()]; {
	case err == nil:
		s.verified[t.FullName()] = t
	case before == nil:
		s.tables.Drop(t.FullName())
	case result.Query == nil:
		s.tables.Put(before)
	}
	return err
}

func (s *Session) insert(ctx context.Context, t *catalog.Table, q *logical.Query) error {
	rows, err := s.compute(ctx, q)
	if err != nil {
		return err
	}
	s.collected.Put(t.FullName(), nil)
	return s.store.Insert(t, rows.Rows)
}

func (s *Session) compute(ctx context.Context, q *logical.Query) (rows *reference.Result, err error) {
	if s.inserts == nil {
		if s.inserts, err = weir.New(weir.Options{Rules: s.options.Rules, Estimator: stats.New(s)}); err != nil {
			return nil, err
		}
	}
	plan, err := s.inserts.Optimize(ctx, q)
	if err != nil {
		return nil, err
	}
	return s.Run(ctx, plan)
}
