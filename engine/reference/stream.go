package reference

import (
	"iter"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// deferred puts off the making of a stream until it is read.
func deferred(open func() Rows) Rows { return func(yield func(*Row) bool) { open()(yield) } }

func mapRows[T any](input iter.Seq[T], f func(T) *Row) Rows {
	return func(yield func(*Row) bool) { input(func(t T) bool { return yield(f(t)) }) }
}

func keep(input Rows, f func(*Row) bool) Rows {
	return func(yield func(*Row) bool) { input(func(row *Row) bool { return !f(row) || yield(row) }) }
}

// flatten yields, for each item in turn, the rows that f gives for it.
func flatten[T any](items iter.Seq[T], f func(T) Rows) Rows {
	return func(yield func(*Row) bool) {
		for item := range items {
			for row := range f(item) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// concat yields the rows of n streams in turn.
func concat(n int, stream func(i int) Rows) Rows {
	return flatten(func(yield func(int) bool) {
		for i := range n {
			if !yield(i) {
				return
			}
		}
	}, stream)
}

// blocking reads all of its input before it yields a row.
func blocking(input Rows) Rows {
	return deferred(func() Rows { return slices.Values(slices.Collect(input)) })
}

// runs cuts a stream wherever two neighbors do not tie in order.
func runs(input Rows, order logical.Ordering) iter.Seq[[]*Row] {
	return func(yield func([]*Row) bool) {
		var run []*Row
		for row := range input {
			if len(run) > 0 && compareRows(order, run[0], row) != 0 {
				if !yield(run) {
					return
				}
				run = nil
			}
			run = append(run, row)
		}
		if len(run) > 0 {
			yield(run)
		}
	}
}

// gated does not read its input if a condition that is the same for all rows, and cannot fail, is not TRUE.
func (s *scope) gated(input Rows, conds []*scalar.Expr, cols scalar.ColSet) Rows {
	closes := func(cond *scalar.Expr) bool {
		return !cond.Cols().Intersects(cols) && cond.Traits()&^scalar.Stable == 0 && !s.eval(cond).Bool()
	}
	return func(yield func(*Row) bool) {
		if !slices.ContainsFunc(conds, closes) {
			filter(input, conds)(yield)
		}
	}
}

func filter(input Rows, conds []*scalar.Expr) Rows {
	return keep(input, func(row *Row) bool { return row.satisfies(conds) })
}

func project(input Rows, op logical.Project) Rows {
	cols := mapped(op.Items, func(item logical.Item) scalar.ColID { return item.Col })
	exprs := mapped(op.Items, func(item logical.Item) *scalar.Expr { return item.Expr })
	return mapRows(input, func(row *Row) *Row { return row.With(cols, row.evalAll(exprs)) })
}

// renamed yields the columns from under the names cols.
func (s *scope) renamed(input Rows, cols, from []scalar.ColID) Rows {
	return mapRows(input, func(row *Row) *Row { return s.row(cols, row.pick(from)) })
}

func (s *scope) union(op logical.UnionAll, input func(i int) Rows) Rows {
	return concat(len(op.From), func(i int) Rows { return s.renamed(input(i), op.Cols, op.From[i]) })
}

func (s *scope) values(op logical.Values) Rows {
	return mapRows(slices.Values(op.Rows), func(exprs []*scalar.Expr) *Row { return s.row(op.Cols, mapped(exprs, s.eval)) })
}

func (s *scope) series(op logical.Series) Rows {
	return func(yield func(*Row) bool) {
		at, stop, step := s.eval(op.Start), s.eval(op.Stop), s.eval(op.Step)
		if hasNull([]scalar.Value{at, stop, step}) {
			return
		}
		if step.Float() == 0 {
			failf("step size cannot equal zero")
		}
		if !step.IsFinite() || at.Kind() == scalar.KindDecimal && (!at.IsFinite() || !stop.IsFinite()) {
			failf("the start, stop and step of a series cannot be NaN or infinite")
		}
		order := logical.SortKey{Desc: step.Float() < 0}
		next := must(scalar.Apply("+", []*scalar.Expr{s.columns.Ref(op.Col), scalar.Const(step, op.Step.Type())}))
		cols := []scalar.ColID{op.Col}
		// A sum that is out of its type's range is past the stop too.
		for err := error(nil); err == nil && compareValues(order, at, stop) <= 0; {
			row := s.row(cols, []scalar.Value{at})
			if !yield(row) {
				return
			}
			at, err = scalar.Eval(next, row)
		}
	}
}
