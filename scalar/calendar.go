package scalar

import (
	"errors"
	"math"
	"time"
)

var timestampTypes = [...]Type{Timestamp, TimestampTZ}

func (l library) addCalendar() {
	l.partial("+", Date, dyadic(addDays), Date, Int)
	l.partial("+", Date, swapped(addDays), Int, Date)
	l.partial("-", Date, func(a []Value) (Value, error) { return addDays(a[0], IntValue(-a[1].n)) }, Date, Int)
	l.partial("-", Int, dyadic(daysBetween), Date, Date)
	l.partial("+", Timestamp, dyadic(atTime), Date, Time)
	l.partial("+", Timestamp, swapped(atTime), Time, Date)
	l.addShifts(Date, Timestamp, shift)
	l.addShifts(Time, Time, shiftTime)
	l.total("-", Interval, func(a []Value) (Value, error) { return IntervalValue(0, 0, a[0].n-a[1].n) }, Time, Time)
	l.addShifts(Timestamp, Timestamp, shift)
	l.addZonedShifts()
	for _, t := range timestampTypes {
		l.partial("-", Interval, dyadic(elapsed), t, t)
		l.total("isfinite", Bool, isFinite, t)
	}
	l.total("isfinite", Bool, isFinite, Date)
	l.total("isfinite", Bool, isFinite, Interval)
	l.addAges()

	l.partial("+", Interval, dyadic(addIntervals), Interval, Interval)
	l.partial("-", Interval, minus(addIntervals), Interval, Interval)
	l.partial("-", Interval, monadic(negateInterval), Interval)
	l.partial("*", Interval, dyadic(multiplyInterval), Interval, Double)
	l.partial("*", Interval, swapped(multiplyInterval), Double, Interval)
	l.partial("/", Interval, dyadic(divideInterval), Interval, Double)

	l.partial("make_date", Date, func(a []Value) (Value, error) {
		return makeDate(a[0].n, a[1].n, a[2].n)
	}, Int, Int, Int)
	l.partial("make_time", Time, timeFromFields, Int, Int, Double)
	l.partial("make_timestamp", Timestamp, timestampFromFields, Int, Int, Int, Int, Int, Double)
	l.partial("to_timestamp", TimestampTZ, monadic(fromEpoch), Double)
	l.total("date", Date, func(a []Value) (Value, error) { return Convert(a[0], Date) }, Timestamp)
	l.stable("date", Date, 0, func(s session, a []Value) (Value, error) { return s.cast(a[0], Date) }, TimestampTZ)
	l.addClocks()
}

func (l library) addShifts(t, result Type, shift func(v, by Value) (Value, error)) {
	l.partial("+", result, dyadic(shift), t, Interval)
	l.partial("+", result, swapped(shift), Interval, t)
	l.partial("-", result, minus(shift), t, Interval)
}

// addZonedShifts adds the sums of instants and intervals, which depend on the zone unless they add only a time.
func (l library) addZonedShifts() {
	add := func(name string, at int, form func(func(v, by Value) (Value, error)) evalFunc, params ...Type) {
		f := l.stable(name, TimestampTZ, Fallible, func(s session, a []Value) (Value, error) {
			return form(func(v, by Value) (Value, error) { return shiftInZone(v, by, s.Zone()) })(a)
		}, params...)
		f.sure = constantAt(at, func(interval Value) bool {
			months, days, _ := interval.Interval()
			return months == 0 && days == 0
		})
	}
	add("+", 1, dyadic, TimestampTZ, Interval)
	add("+", 0, swapped, Interval, TimestampTZ)
	add("-", 1, minus, TimestampTZ, Interval)
}

func (l library) addAges() {
	l.partial("age", Interval, func(a []Value) (Value, error) { return age(a[0], a[1], a[0].Compare(a[1])) },
		Timestamp, Timestamp)
	l.stable("age", Interval, Fallible, func(s session, a []Value) (Value, error) {
		return age(inZone(a[0], s.Zone()), inZone(a[1], s.Zone()), a[0].Compare(a[1]))
	}, TimestampTZ, TimestampTZ)
	for _, t := range timestampTypes {
		l.stable("age", Interval, 0, func(s session, a []Value) (Value, error) {
			today, _ := s.cast(s.now(), Date) // the present is in range
			start, err := s.cast(a[0], Timestamp)
			if err != nil {
				return Null, err
			}
			return age(today, start, today.Compare(start))
		}, t).external = true
	}
}

func (l library) addClocks() {
	current := func(name string, t Type) {
		l.stable(name, t, 0, func(s session, _ []Value) (Value, error) { return s.cast(s.now(), t) }).external = true
	}
	current("now", TimestampTZ)
	current("current_timestamp", TimestampTZ)
	current("transaction_timestamp", TimestampTZ)
	current("statement_timestamp", TimestampTZ)
	current("localtimestamp", Timestamp)
	current("localtime", Time)
	current("current_date", Date)
	l.total("clock_timestamp", TimestampTZ, func([]Value) (Value, error) { return systemTime(), nil }).Traits = Volatile
}

func systemTime() Value { return TimestampTZValue(time.Now().UnixMicro()) }

// minus makes the subtraction of an interval from its addition.
func minus(add func(v, interval Value) (Value, error)) evalFunc {
	return func(a []Value) (Value, error) {
		negated, err := negateInterval(a[1])
		if err != nil {
			return Null, err
		}
		return add(a[0], negated)
	}
}

func isFinite(a []Value) (Value, error) { return BoolValue(a[0].IsFinite()), nil }

func addDays(date, days Value) (Value, error) {
	if !date.IsFinite() {
		return date, nil
	}
	return checkedDate(date.n + days.n)
}

func daysBetween(end, start Value) (Value, error) {
	if !end.IsFinite() || !start.IsFinite() {
		return Null, errInfiniteDates
	}
	return IntValue(end.n - start.n), nil
}

func atTime(date, clock Value) (Value, error) {
	if !date.IsFinite() {
		return infinite(KindTimestamp, date.infinity()), nil
	}
	return checkedTimestamp(KindTimestamp, date.n, clock.n)
}

// shift adds months first, keeping to the last day of a shorter month, and then days and time.
func shift(v, interval Value) (Value, error) {
	kind := max(v.Kind(), KindTimestamp)
	if !v.IsFinite() || !interval.IsFinite() {
		return infiniteSum(kind, v.infinity(), interval.infinity())
	}
	day, clock := v.span()
	months, days, micros := interval.Interval()
	if months != 0 {
		year, month, dayOfMonth := v.Time().Date()
		target := int(month) + int(months)
		day = civilDays(year, target, min(dayOfMonth, daysInMonth(year, target)))
	}
	return checkedTimestamp(kind, day+days+micros/microsPerDay, clock+micros%microsPerDay)
}

func shiftTime(v, interval Value) (Value, error) {
	if !interval.IsFinite() {
		return Null, errors.New("cannot add infinite interval to time")
	}
	_, micros := TimeValue(v.n + interval.n%microsPerDay).span()
	return TimeValue(micros), nil
}

func elapsed(end, start Value) (Value, error) {
	if !end.IsFinite() || !start.IsFinite() {
		return infiniteSum(KindInterval, end.infinity(), -start.infinity())
	}
	return IntervalValue(0, (end.n-start.n)/microsPerDay, (end.n-start.n)%microsPerDay)
}

// age subtracts field by field, borrowing the days of the earlier month. Order says which of the two is later, which
// their local times may not.
func age(end, start Value, order int) (Value, error) {
	if !end.IsFinite() || !start.IsFinite() {
		return elapsed(end, start)
	}
	sign := int64(order)
	if sign < 0 {
		end, start = start, end
	}
	endYear, endMonth, endDay := end.Time().Date()
	year, month, day := start.Time().Date()
	_, endClock := end.span()
	_, clock := start.span()
	months, days, micros := 12*(endYear-year)+int(endMonth-month), endDay-day, endClock-clock
	if micros < 0 {
		days, micros = days-1, micros+microsPerDay
	}
	if days < 0 {
		months, days = months-1, days+daysInMonth(year, int(month))
	}
	return IntervalValue(sign*int64(months), sign*int64(days), sign*micros)
}

func microsIn(seconds Value) (int64, bool) {
	return wholeFloat(math.RoundToEven(seconds.Float() * microsPerSecond))
}

func timeFromFields(a []Value) (Value, error) {
	micros, ok := microsIn(a[2])
	if !ok {
		return Null, errField
	}
	return makeTime(a[0].n, a[1].n, micros)
}

func timestampFromFields(a []Value) (Value, error) {
	date, err := makeDate(a[0].n, a[1].n, a[2].n)
	if err != nil {
		return Null, err
	}
	clock, err := timeFromFields(a[3:])
	if err != nil {
		return Null, err
	}
	return atTime(date, clock)
}

func fromEpoch(seconds Value) (Value, error) {
	if math.IsInf(seconds.Float(), 0) {
		return infinite(KindTimestampTZ, int(floatSign(seconds.Float()))), nil
	}
	micros, ok := microsIn(seconds)
	if !ok {
		return Null, errTimestampRange
	}
	return checkedTimestamp(KindTimestampTZ, 0, micros)
}
