package session

import (
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// onlyFills reports whether q is an INSERT into one of the session's own tables that needs and returns nothing.
func (s *Session) onlyFills(q *logical.Query) bool {
	if len(q.Output) > 0 || !q.Writes() {
		return false
	}
	fills := true
	logical.Walk(q.Root, func(op logical.Operator) {
		if op, ok := op.(logical.Modify); ok {
			fills = fills && op.Verb == logical.Inserts && op.Conflict == nil && !s.IsExternal(op.Target.Table)
		}
	}, func(e *scalar.Expr) { fills = fills && e.Op() != scalar.OpParam })
	return fills
}

// CheckWritable fails if a query changes a table of the external database.
func (s *Session) CheckWritable(q *logical.Query) (err error) {
	if !q.Writes() {
		return nil
	}
	logical.Walk(q.Root, func(op logical.Operator) {
		if op, ok := op.(logical.Modify); ok && err == nil {
			err = s.checkWritable(op.Target.Table)
		}
	}, func(*scalar.Expr) {})
	return err
}

func (s *Session) checkWritable(t *catalog.Table) error {
	if s.IsExternal(t) {
		return fmt.Errorf("table %q: %w", t.FullName(), engine.ErrWrites)
	}
	if _, isView := s.unpopulated[t.FullName()]; isView {
		return fmt.Errorf("cannot change materialized view %q", t.Name)
	}
	return nil
}

// Next implements reference.Writer.
func (s *Session) Next(t *catalog.Table, ordinal int) int64 { return s.store.Next(t, ordinal) }

// Write implements reference.Writer.
func (s *Session) Write(changes []reference.Changes) ([]*catalog.Table, error) {
	for _, c := range changes {
		if err := s.checkWritable(c.Table); err != nil {
			return nil, err
		}
	}
	changed, err := s.store.Write(changes)
	if err != nil {
		return nil, err
	}
	for _, t := range changed {
		s.changed(t)
	}
	return changed, nil
}

// Version returns a number that grows whenever the rows of one of the session's own tables change.
func (s *Session) Version(t *catalog.Table) int { return s.versions[t.FullName()] }
