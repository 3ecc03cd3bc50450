package stats

import (
	"cmp"
	"slices"

	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/scalar"
)

// span is a range of values. An end that is NULL is unbounded.
type span struct {
	low, high         scalar.Value
	lowOpen, highOpen bool
	by                comparator
}

// comparator is an order that an engine has brought. The zero value is Value.Compare, by which statistics are stored.
type comparator struct{ collation *scalar.Collation }

// comparatorOf returns the order in which to look for the values of type t that pass the comparison op.
func comparatorOf(t scalar.Type, op scalar.Op) comparator {
	c := t.Collation()
	if c == nil || c.Compare == nil || t.InByteOrder() || c.Deterministic && !op.IsRange() {
		return comparator{}
	}
	return comparator{c}
}

func (o comparator) compare(a, b scalar.Value) int {
	if o.collation == nil || a.IsNull() || b.IsNull() {
		return a.Compare(b)
	}
	return o.collation.Compare(a.Text(), b.Text())
}

// needsUnknownOrder reports whether e compares values that only their engine can order.
func needsUnknownOrder(e *scalar.Expr) bool {
	return e.Op().IsRange() && !e.Arg(0).Type().KnowsOrder() || slices.ContainsFunc(e.Args(), needsUnknownOrder)
}

// spanOf returns the values x for which "x op v" holds, where op is a comparison other than <>.
func spanOf(op scalar.Op, v scalar.Value) span {
	switch op {
	case scalar.OpLt, scalar.OpLe:
		return span{high: v, highOpen: op == scalar.OpLt}
	case scalar.OpGt, scalar.OpGe:
		return span{low: v, lowOpen: op == scalar.OpGt}
	}
	return span{low: v, high: v}
}

// typedSpan is spanOf for values of type t.
func typedSpan(t scalar.Type, op scalar.Op, v scalar.Value) span {
	s := spanOf(op, v)
	s.by = comparatorOf(t, op)
	return s
}

// asSpan recognizes a condition that keeps one range of a column: a comparison with a constant, or LIKE 'prefix%'.
func asSpan(cond *scalar.Expr) (scalar.ColID, span, bool) {
	op := cond.Op()
	if op != scalar.OpLike && (!op.IsComparison() || op == scalar.OpNe) {
		return 0, span{}, false
	}
	operand, constant := cond.Arg(0), estimatedConstant(cond.Arg(1))
	if operand.Op() == scalar.OpConst && op != scalar.OpLike {
		operand, constant, op = constant, operand, op.Mirror()
	}
	col := columnOf(operand)
	if col == 0 && constant.Op() == scalar.OpConst && op != scalar.OpLike {
		return impliedSpan(op, operand, constant)
	}
	if col == 0 || constant.Op() != scalar.OpConst || constant.Value().IsNull() {
		return 0, span{}, false
	}
	t := operand.Type()
	if op != scalar.OpLike {
		return col, typedSpan(t, op, constant.Value()), !op.IsRange() || t.KnowsOrder()
	}
	// A prefix is a range of bytes under any deterministic collation, but cannot be intersected with a range
	// in a comparator's order.
	if !t.EqualMeansSame() || comparatorOf(t, scalar.OpLt) != (comparator{}) {
		return 0, span{}, false
	}
	if pattern := constant.Value().Text(); pattern == "" || pattern[0] == '%' {
		return 0, span{}, false
	}
	prefix, rest := scalar.LikePrefix(constant.Value().Text())
	if rest == "" {
		return col, spanOf(scalar.OpEq, scalar.TextValue(prefix)), true
	}
	return col, span{low: scalar.TextValue(prefix), high: scalar.TextValue(prefix + "\xff")}, rest == "%"
}

// impliedSpan recognizes a comparison that is a range of a column in disguise, as one of its date_trunc is.
// Where the time zone decides, the range is up to a day too wide at each end.
func impliedSpan(op scalar.Op, operand, constant *scalar.Expr) (scalar.ColID, span, bool) {
	r, ok := ranges.Of(op, operand, constant)
	if !ok || op == scalar.OpEq && len(r.Conds()) < 2 {
		return 0, span{}, false
	}
	var s span
	for _, bound := range r.Conds() {
		end := estimatedConstant(bound.Arg(1))
		if end.Op() != scalar.OpConst || end.Value().IsNull() {
			return 0, span{}, false
		}
		s = s.intersect(spanOf(bound.Op(), end.Value()))
	}
	return r.Col.Col(), s, true
}

// columnOf returns the column that e reads, through casts that keep its values, or zero.
func columnOf(e *scalar.Expr) scalar.ColID {
	for e.Op() == scalar.OpCast && scalar.CanCoerce(e.Arg(0).Type(), e.Type()) {
		e = e.Arg(0)
	}
	return e.Col()
}

func (s span) intersect(o span) span {
	s.by = cmp.Or(s.by, o.by)
	order := s.by.compare(o.low, s.low)
	if !o.low.IsNull() && (s.low.IsNull() || order > 0 || order == 0 && o.lowOpen) {
		s.low, s.lowOpen = o.low, o.lowOpen
	}
	if order := s.by.compare(o.high, s.high); order < 0 || order == 0 && o.highOpen {
		s.high, s.highOpen = o.high, o.highOpen
	}
	return s
}

func (s span) isPoint() bool {
	return !s.low.IsNull() && !s.lowOpen && !s.highOpen && s.by.compare(s.low, s.high) == 0
}

func (s span) isEmpty() bool {
	if s.low.IsNull() || s.high.IsNull() {
		return false
	}
	order := s.by.compare(s.low, s.high)
	return order > 0 || order == 0 && (s.lowOpen || s.highOpen)
}

// within returns where the span starts and ends in a list of n ascending values.
func (s span) within(n int, at func(int) scalar.Value) (from, to int) {
	to = n
	if !s.low.IsNull() {
		from = s.by.countBelow(n, at, s.low, s.lowOpen)
	}
	if !s.high.IsNull() {
		to = s.by.countBelow(n, at, s.high, !s.highOpen)
	}
	return from, max(from, to)
}

// countBelow returns how many of n ascending values are less than v, or equal to it if orEqual is set.
func (o comparator) countBelow(n int, at func(int) scalar.Value, v scalar.Value, orEqual bool) int {
	low := 0
	for low < n {
		mid := (low + n) / 2
		if order := o.compare(at(mid), v); order < 0 || orEqual && order == 0 {
			low = mid + 1
		} else {
			n = mid
		}
	}
	return low
}
