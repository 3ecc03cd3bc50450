// Package ranges finds the range of a column that a comparison of a function of it implies:
//
//	CAST(at AS date) = DATE '2024-06-01'  →  at >= '2024-06-01 00:00' AND at < '2024-06-02 00:00'
//
// Index searches, estimates and the SQL for partitioned tables all take their ranges from here.
package ranges

import (
	"strings"

	"github.com/weir/weir/scalar"
)

// Range is a range of one column.
type Range struct {
	Col *scalar.Expr
	// Low and High compare Col, their first argument, with a value. One of them may be nil.
	Low, High *scalar.Expr
	// Exact says that the comparison holds in all of the range. If not, the range only has every row where it does.
	Exact bool
}

// Conds returns the bounds that the range has.
func (r Range) Conds() []*scalar.Expr {
	switch {
	case r.Low == nil:
		return []*scalar.Expr{r.High}
	case r.High == nil:
		return []*scalar.Expr{r.Low}
	}
	return []*scalar.Expr{r.Low, r.High}
}

// Of returns the range that "operand op value" implies, where op is one of = < <= > >=, and the value is the same for
// all rows. The range holds in every time zone, and computing a bound fails only where computing the value does.
func Of(op scalar.Op, operand, value *scalar.Expr) (Range, bool) {
	if !op.IsComparison() || op == scalar.OpNe || Column(operand) == nil {
		return Range{}, false
	}
	r := Range{Col: Column(operand), Exact: true}
	narrow := func(op scalar.Op) *scalar.Expr {
		b := bound{op, value, true}
		for e := operand; e != r.Col && b.value != nil; e = argumentOf(e) {
			b = b.through(e)
		}
		if b.value == nil {
			r.Exact = false
			return nil
		}
		r.Exact = r.Exact && b.exact
		return scalar.Compare(b.op, r.Col, b.value)
	}
	switch op {
	case scalar.OpEq:
		r.Low, r.High = narrow(scalar.OpGe), narrow(scalar.OpLe)
	case scalar.OpGt, scalar.OpGe:
		r.Low = narrow(op)
	default:
		r.High = narrow(op)
	}
	return r, r.Low != nil || r.High != nil
}

// Column returns the column of which Of may find a range, given a function of it, or else nil.
func Column(operand *scalar.Expr) *scalar.Expr {
	if operand.Traits().Has(scalar.Fallible) {
		return nil
	}
	e := argumentOf(operand)
	for e != nil && e.Col() == 0 {
		e = argumentOf(e)
	}
	return e
}

// argumentOf returns the argument of a function that rises with it, clock changes aside, or else nil.
func argumentOf(e *scalar.Expr) *scalar.Expr {
	switch {
	case e.Op() == scalar.OpCast:
		from, to := e.Arg(0).Type(), e.Type()
		if IsMoment(from) && IsMoment(to) && to == to.Base() ||
			from.IsInteger() && (to.IsInteger() || to == scalar.Decimal) {
			return e.Arg(0)
		}
	case e.Op() == scalar.OpCall && e.Func().IsBuiltin() && len(e.Args()) > 0:
		last := e.Arg(len(e.Args()) - 1)
		if IsMoment(last.Type()) && (e.Func().Name == "date" || unitOf(e) != (unit{}) || isInUTC(e)) {
			return last
		}
	}
	return nil
}

// isInUTC reports whether e is x AT TIME ZONE 'UTC'.
func isInUTC(e *scalar.Expr) bool {
	return e.Op() == scalar.OpCall && e.Func().Name == "timezone" && e.Arg(0).Op() == scalar.OpConst &&
		strings.EqualFold(e.Arg(0).Value().Text(), "UTC")
}

// IsMoment reports whether t is a date, or a timestamp that is no finer than a microsecond.
func IsMoment(t scalar.Type) bool {
	t = t.Base()
	return t == scalar.Date || t == scalar.Timestamp || t == scalar.TimestampTZ
}

// unit is the length of the periods whose moments a function takes for one.
type unit struct{ months, days, micros int64 }

var units = map[string]unit{
	"second": {micros: 1e6}, "minute": {micros: 60e6}, "hour": {micros: 3600e6},
	"day": {days: 1}, "week": {days: 7}, "month": {months: 1}, "quarter": {months: 3}, "year": {months: 12},
}

// unitOf returns the unit of a date_trunc, or a year for an extract of that.
func unitOf(call *scalar.Expr) unit {
	if len(call.Args()) != 2 || call.Arg(0).Op() != scalar.OpConst {
		return unit{}
	}
	u := units[strings.ToLower(call.Arg(0).Value().Text())]
	if name := call.Func().Name; name == "date_trunc" || u.months == 12 && (name == "extract" || name == "date_part") {
		return u
	}
	return unit{}
}
