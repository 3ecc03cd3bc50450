package reference

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Row holds the values of some columns. It is a scalar.Env, in which outer columns and parameters are in reach too.
type Row struct {
	cols   []scalar.ColID
	values []scalar.Value
	// rest has the columns that this row lacks: those of a join's other side, an operator's input or an outer row.
	rest  *Row
	scope *scope
}

// Rows is a stream of rows, to be read once. Nothing is computed until then.
type Rows = iter.Seq[*Row]

// Column returns a column's value. Asking for one that the row lacks fails the run.
func (r *Row) Column(id scalar.ColID) scalar.Value {
	for part := r; part != nil; part = part.rest {
		if i := slices.Index(part.cols, id); i >= 0 {
			return part.values[i]
		}
	}
	panic(failure{fmt.Errorf("the plan reads column @%d (%s) where it is not provided", id,
		r.scope.columns.Get(id).Name)})
}

// Param implements scalar.Env.
func (r *Row) Param(n int) (scalar.Value, error) {
	if n < 1 || n > len(r.scope.params) {
		return scalar.Null, fmt.Errorf("no value was given for parameter $%d", n)
	}
	return r.scope.params[n-1], nil
}

// Now implements scalar.ClockEnv.
func (r *Row) Now() time.Time { return r.scope.now }

// Settings implements scalar.SettingsEnv.
func (r *Row) Settings() *scalar.Settings { return r.scope.settings }

// With returns the row with more columns.
func (r *Row) With(cols []scalar.ColID, values []scalar.Value) *Row {
	return &Row{cols, values, r, r.scope}
}

func (r *Row) pick(cols []scalar.ColID) []scalar.Value { return mapped(cols, r.Column) }

func (r *Row) eval(e *scalar.Expr) scalar.Value { return must(scalar.Eval(e, r)) }

func (r *Row) evalAll(exprs []*scalar.Expr) []scalar.Value { return mapped(exprs, r.eval) }

func (r *Row) satisfies(conds []*scalar.Expr) bool {
	return !slices.ContainsFunc(conds, func(cond *scalar.Expr) bool { return !r.eval(cond).Bool() })
}

func (r *Row) hash(cols []scalar.ColID) scalar.Hash { return r.scope.typesOf(cols).hash(r.pick(cols)) }

func compareRows(order logical.Ordering, a, b *Row) int {
	for _, key := range order {
		if c := compareKeys(key, a.scope.typeOf(key.Col), a.Column(key.Col), b.Column(key.Col)); c != 0 {
			return c
		}
	}
	return 0
}

// compareValues is compareKeys for numbers and times, which have no collation.
func compareValues(key logical.SortKey, a, b scalar.Value) int {
	return compareKeys(key, scalar.Unknown, a, b)
}

func compareKeys(key logical.SortKey, t scalar.Type, a, b scalar.Value) int {
	reversed := key.Desc
	if a.IsNull() || b.IsNull() {
		reversed = key.NullsFirst
	}
	if reversed {
		return compareAs(t, b, a)
	}
	return compareAs(t, a, b)
}

// ascending returns an order under which rows tie when they agree on cols.
func ascending(cols scalar.ColSet) logical.Ordering { return mapped(cols.Slice(), logical.Asc) }

func mapped[A, B any](list []A, f func(A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = f(a)
	}
	return out
}
