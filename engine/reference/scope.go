package reference

import (
	"iter"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// scope is what one evaluation of a subtree can see: an outer row and stored relations.
type scope struct {
	*execution
	outer  *Row
	stored *storedRelation
	// stops end the spools that the evaluation leaves half read.
	stops []func()
}

// partitions returns each worker's rows.
type partitions func(worker int) Rows

// onFirst puts every row on the first worker.
func onFirst(rows Rows) partitions {
	return func(worker int) Rows {
		if worker > 0 {
			return func(func(*Row) bool) {}
		}
		return rows
	}
}

// storedRelation is a CTE's rows or a recursion's work table, in a list with those around it.
type storedRelation struct {
	storedName
	rows partitions
	// cols are a work table's columns.
	cols []scalar.ColID
	// endless says that the rows come from a recursion.
	endless bool
	next    *storedRelation
}

type storedName struct {
	cte       logical.ID
	workTable bool
}

func (s *scope) find(cte *logical.CTE, workTable bool) *storedRelation {
	found := s.lookup(storedName{cte.ID, workTable})
	if found == nil {
		failf("the plan reads %s where nothing produces it", cte.Name)
	}
	return found
}

func (s *scope) lookup(name storedName) *storedRelation {
	r := s.stored
	for r != nil && r.storedName != name {
		r = r.next
	}
	return r
}

// storing returns a scope that sees one more relation, and ends when s does.
func (s *scope) storing(r storedRelation) *scope {
	r.next = s.stored
	inner := &scope{execution: s.execution, outer: s.outer, stored: &r}
	s.stops = append(s.stops, inner.end)
	return inner
}

// nested evaluates a subtree anew, for an outer row.
func (s *scope) nested(outer *Row, open func(*scope) Rows) Rows {
	return func(yield func(*Row) bool) {
		inner := &scope{execution: s.execution, outer: outer, stored: s.stored}
		defer inner.end()
		open(inner)(yield)
	}
}

func (s *scope) end() {
	for _, stop := range slices.Backward(s.stops) {
		stop()
	}
}

func (s *scope) row(cols []scalar.ColID, values []scalar.Value) *Row {
	return &Row{cols, values, s.outer, s}
}

// eval computes an expression that reads no input.
func (s *scope) eval(e *scalar.Expr) scalar.Value { return s.row(nil, nil).eval(e) }

// output cuts an operator's rows to its node's columns and counts them. An operator may yield one Row again and again
// with other contents, but those that leave here can be kept.
func (s *scope) output(state *nodeState, rows Rows) Rows {
	return func(yield func(*Row) bool) {
		for row := range rows {
			s.tick()
			state.yielded++
			if row.scope != s || row.rest != s.outer || !slices.Equal(row.cols, state.cols) {
				row = s.row(state.cols, row.pick(state.cols))
			}
			if !yield(row) {
				return
			}
		}
	}
}

func (s *scope) inspected(operator string, p *logical.Props, cols scalar.ColSet, rows Rows) Rows {
	if s.Inspect == nil || s.workers > 1 {
		return rows
	}
	return func(yield func(*Row) bool) {
		var all []*Row
		for row := range rows {
			all = append(all, row)
			if !yield(row) {
				return
			}
		}
		check(s.Inspect(operator, p, cols, all))
	}
}

// spool keeps a stream's rows for several readers, and pulls each when it is first wanted.
type spool struct {
	rows []*Row
	next func() (*Row, bool)
}

func (s *scope) spool(rows Rows) *spool {
	next, stop := iter.Pull(rows)
	s.stops = append(s.stops, stop)
	return &spool{next: next}
}

// at returns the i-th row, or nil past the end.
func (p *spool) at(i int) *Row {
	for i >= len(p.rows) {
		row, ok := p.next()
		if !ok {
			return nil
		}
		p.rows = append(p.rows, row)
	}
	return p.rows[i]
}

func (p *spool) all(yield func(*Row) bool) {
	for i := 0; p.at(i) != nil; i++ {
		if !yield(p.rows[i]) {
			return
		}
	}
}
