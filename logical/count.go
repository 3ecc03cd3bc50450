package logical

import (
	"math"
	"strconv"

	"github.com/weir/weir/scalar"
)

// Count is a limit's count or offset: a number, an expression that is known only at run time, or absent.
// The zero value is absent: no bound as a count, nothing skipped as an offset.
type Count struct {
	set  bool
	n    int64
	expr *scalar.Expr
}

// Rows returns a count of n, which must not be negative.
func Rows(n int64) Count { return Count{set: true, n: n} }

// CountOf returns the count that a bigint expression gives. NULL is absent; a negative value fails when the plan runs.
func CountOf(e *scalar.Expr) Count {
	switch {
	case e == nil || e.Op() == scalar.OpConst && e.Value().IsNull():
		return Count{}
	case e.Op() == scalar.OpConst && e.Value().Int() >= 0:
		return Rows(e.Value().Int())
	}
	return Count{set: true, expr: e}
}

// IsSet reports whether the count is present.
func (c Count) IsSet() bool { return c.set }

// Const returns the count if it is a number.
func (c Count) Const() (n int64, ok bool) { return c.n, c.set && c.expr == nil }

// Expr returns the count as an expression, or nil if it is absent.
func (c Count) Expr() *scalar.Expr {
	if n, ok := c.Const(); ok {
		return scalar.Const(scalar.IntValue(n), scalar.BigInt)
	}
	return c.expr
}

// plus returns the count with an offset added. A sum that overflows is absent.
func (c Count) plus(offset Count) Count {
	switch {
	case !c.set || !offset.set:
		return c
	case c.expr != nil || offset.expr != nil:
		return CountOf(scalar.Call(scalar.Builtin("limit_need", scalar.BigInt, scalar.BigInt), c.Expr(), offset.Expr()))
	case c.n > math.MaxInt64-offset.n:
		return Count{}
	}
	return Rows(c.n + offset.n)
}

// Guess returns the count for estimation: one that is not known yet is taken as a tenth of rows, 100 at most.
func (c Count) Guess(rows float64) float64 {
	if c.expr != nil {
		return max(1, min(rows/10, 100))
	}
	return float64(c.n)
}

// Equal reports whether two counts are written alike.
func (c Count) Equal(o Count) bool { return c.set == o.set && c.n == o.n && c.expr.Equal(o.expr) }

func (c Count) remap(m Mapper) Count {
	if c.expr == nil {
		return c
	}
	return CountOf(m.Expr(c.expr))
}

func (c Count) text(d *Description) string {
	switch {
	case !c.set:
		return ""
	case c.expr != nil:
		return d.Expr(c.expr)
	}
	return strconv.FormatInt(c.n, 10)
}
