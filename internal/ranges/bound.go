package ranges

import (
	"time"

	"github.com/weir/weir/scalar"
)

// bound is a comparison by < <= > or >= with a value. It is unknown if that is nil.
type bound struct {
	op    scalar.Op
	value *scalar.Expr
	exact bool
}

func (b bound) isLower() bool { return b.op == scalar.OpGt || b.op == scalar.OpGe }

func (b bound) isConstant() bool {
	return b.value.Op() == scalar.OpConst && !b.value.Value().IsNull() && b.value.Value().IsFinite()
}

// A day is added to an instant by the calendar, in which one may be missing.
var day, hours24 = unit{days: 1}, unit{micros: 24 * 3600e6}

// through turns a bound on e into one on its argument.
func (b bound) through(e *scalar.Expr) bound {
	from, to := argumentOf(e).Type().Base(), e.Type().Base()
	var period unit
	if to == scalar.Date {
		period = day
	} else if e.Op() == scalar.OpCall {
		period = unitOf(e)
	}
	switch zoned := from == scalar.TimestampTZ || to == scalar.TimestampTZ; {
	case from.IsInteger() && b.value.Type().IsInteger():
		return b
	case from.IsInteger():
		return b.narrowed(from)
	case to.IsNumeric():
		b = b.inYears()
		if b.value == nil || !zoned {
			return b.narrowed(from)
		}
		return b.loosened(hours24).as(from)
	case isInUTC(e):
		b.value = folded(scalar.Call(scalar.Builtin("timezone", scalar.Text, to), e.Arg(0), b.as(to).value))
		return b
	case zoned:
		return b.acrossZones(period, from)
	case from == scalar.Date && b.isConstant():
		return b.narrowed(from)
	case b.isConstant() && period != unit{}:
		return b.inPeriods(e, period)
	case b.isLower():
		return b.loosened(unit{}).as(from)
	}
	return b.loosened(period).as(from)
}

// acrossZones leaves a day of room, which is the most by which any zone's clocks have been changed.
func (b bound) acrossZones(period unit, from scalar.Type) bound {
	room := period
	if b.isLower() {
		room = unit{}
	}
	// Hours and less are cut off without a look at the calendar.
	if period.micros == 0 {
		room.micros = hours24.micros
	}
	return b.loosened(room).as(from)
}

// narrowed restates a constant bound in a type that has fewer values.
func (b bound) narrowed(to scalar.Type) bound {
	if b.value == nil || !b.isConstant() {
		return bound{}
	}
	near, err := scalar.Convert(b.value.Value(), to)
	if err != nil {
		return bound{}
	}
	switch order := near.Compare(b.value.Value()); {
	case order > 0 && b.isLower():
		b.op = scalar.OpGe
	case order > 0:
		b.op = scalar.OpLt
	case order < 0 && b.isLower():
		b.op = scalar.OpGt
	case order < 0:
		b.op = scalar.OpLe
	}
	b.value = scalar.Const(near, to)
	return b
}

// inYears turns a bound on the number of a year into one on a timestamp.
func (b bound) inYears() bound {
	if b.value.Op() != scalar.OpConst || b.value.Value().IsNull() {
		return bound{}
	}
	year := b.value.Value().Float()
	if year < 1 || year > 9998 || b.value.Value().Compare(scalar.IntValue(int64(year))) != 0 {
		return bound{}
	}
	start := func(year float64) scalar.Value {
		return scalar.TimestampOf(time.Date(int(year), time.January, 1, 0, 0, 0, 0, time.UTC))
	}
	return b.atStart(start(year), start(year+1))
}

// inPeriods turns a constant bound on e, which is the start of a timestamp's period, into one on that timestamp.
func (b bound) inPeriods(e *scalar.Expr, period unit) bound {
	value := b.as(scalar.Timestamp).value
	start := value
	if e.Type().Kind != scalar.KindDate {
		start = folded(e.WithArgs(e.Arg(0), value))
	}
	next := folded(shifted(start, "+", period))
	if start.Op() != scalar.OpConst || next.Op() != scalar.OpConst {
		return bound{}
	}
	if start.Value().Compare(value.Value()) != 0 {
		return b.atStart(next.Value(), next.Value())
	}
	return b.atStart(start.Value(), next.Value())
}

// atStart returns the bound on a timestamp, given the first whose period is not below b's value, and the first above.
func (b bound) atStart(first, above scalar.Value) bound {
	if b.op == scalar.OpGt || b.op == scalar.OpLe {
		first = above
	}
	op := scalar.OpLt
	if b.isLower() {
		op = scalar.OpGe
	}
	return bound{op, scalar.Const(first, scalar.Timestamp), b.exact}
}

// loosened returns an inclusive bound that lies further out by some room.
func (b bound) loosened(room unit) bound {
	op, sign, edge, end := scalar.OpLe, "+", lastSafe, "infinity"
	if b.isLower() {
		op, sign, edge, end = scalar.OpGe, "-", firstSafe, "-infinity"
	}
	if b.value.Type().Kind == scalar.KindDate {
		b = b.as(scalar.Timestamp)
	}
	if room == (unit{}) {
		return bound{op: op, value: b.value}
	}
	moved := folded(shifted(b.value, sign, room))
	if moved.Op() == scalar.OpConst {
		return bound{op: op, value: moved}
	}
	// Near the end of time the sum would overflow.
	t := b.value.Type().Base()
	infinity, _ := scalar.Parse(end, t)
	limit, _ := scalar.Convert(edge, t)
	beyond := scalar.Compare(op.Mirror(), b.value, scalar.Const(limit, t))
	return bound{op: op, value: scalar.New(scalar.OpCase, t, beyond, scalar.Const(infinity, t), moved)}
}

var (
	firstSafe = scalar.TimestampOf(time.Date(2, time.January, 1, 0, 0, 0, 0, time.UTC))
	lastSafe  = scalar.TimestampOf(time.Date(9998, time.January, 1, 0, 0, 0, 0, time.UTC))
)

// as casts the bound's value.
func (b bound) as(t scalar.Type) bound {
	if b.value.Type().Base() != t {
		b.value = folded(scalar.New(scalar.OpCast, t, b.value))
	}
	return b
}

func shifted(e *scalar.Expr, sign string, by unit) *scalar.Expr {
	interval, _ := scalar.IntervalValue(by.months, by.days, by.micros)
	f := scalar.Builtin(sign, e.Type().Base(), scalar.Interval)
	return scalar.Call(f, e, scalar.Const(interval, scalar.Interval))
}

// folded returns e as a constant if it is one everywhere.
func folded(e *scalar.Expr) *scalar.Expr {
	if e.Cols().Empty() && e.Traits()&^scalar.Fallible == 0 {
		if v, err := scalar.Eval(e, nil); err == nil {
			return scalar.Const(v, e.Type())
		}
	}
	return e
}
