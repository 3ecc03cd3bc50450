package scalar

import (
	"math"
	"time"
)

var timestampTypes = [...]Type{Timestamp, TimestampTZ}

func (l library) addCalendar() {
	l.partial("+", Date, dyadic(addDays), Date, Int)
	l.partial("+", Date, swapped(addDays), Int, Date)
	l.partial("-", Date, func(a []Value) (Value, error) { return checkedDate(a[0].n - a[1].n) }, Date, Int)
	l.total("-", Int, func(a []Value) (Value, error) { return IntValue(a[0].n - a[1].n), nil }, Date, Date)
	l.partial("+", Timestamp, dyadic(atTime), Date, Time)
	l.partial("+", Timestamp, swapped(atTime), Time, Date)
	l.addShifts(Date, Timestamp, shift)
	l.addShifts(Time, Time, shiftTime)
	l.total("-", Interval, func(a []Value) (Value, error) { return IntervalValue(0, 0, a[0].n-a[1].n) }, Time, Time)
	for _, t := range timestampTypes {
		l.addShifts(t, t, shift)
		l.total("-", Interval, dyadic(elapsed), t, t)
		l.total("age", Interval, dyadic(age), t, t)
		l.onClock("age", Interval, func(a []Value, now Value) (Value, error) { return age(DateOf(now.Time()), a[0]) }, t)
	}

	l.partial("+", Interval, dyadic(addIntervals), Interval, Interval)
	l.partial("-", Interval, minus(addIntervals), Interval, Interval)
	l.partial("-", Interval, monadic(negateInterval), Interval)
	l.partial("*", Interval, dyadic(multiplyInterval), Interval, Double)
	l.partial("*", Interval, swapped(multiplyInterval), Double, Interval)
	l.partial("/", Interval, dyadic(divideInterval), Interval, Double)

	l.partial("make_date", Date, func(a []Value) (Value, error) { return makeDate(a[0].n, a[1].n, a[2].n) }, Int, Int, Int)
	l.partial("make_time", Time, timeFromFields, Int, Int, Double)
	l.partial("make_timestamp", Timestamp, timestampFromFields, Int, Int, Int, Int, Int, Double)
	l.partial("to_timestamp", TimestampTZ, monadic(fromEpoch), Double)
	l.total("date", Date, func(a []Value) (Value, error) { return Convert(a[0], Date) }, TimestampTZ)
	l.addClocks()
}

func (l library) addShifts(t, result Type, shift func(v, by Value) (Value, error)) {
	l.partial("+", result, dyadic(shift), t, Interval)
	l.partial("+", result, swapped(shift), Interval, t)
	l.partial("-", result, minus(shift), t, Interval)
}

func (l library) addClocks() {
	current := func(name string, t Type) {
		l.onClock(name, t, func(_ []Value, now Value) (Value, error) { return Convert(now, t) })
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

// onClock adds a Stable function, to whose arguments Eval appends the time of the execution if it knows it.
func (l library) onClock(name string, result Type, eval func(args []Value, now Value) (Value, error), params ...Type) {
	f := l.total(name, result, func(a []Value) (Value, error) { return eval(a, optional(a, len(params), systemTime())) }, params...)
	f.Traits, f.onClock = Stable, true
}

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

func addDays(date, days Value) (Value, error) { return checkedDate(date.n + days.n) }

func atTime(date, clock Value) (Value, error) {
	return checkedTimestamp(KindTimestamp, date.n, clock.n)
}

// shift adds months first, keeping to the last day of a shorter month, and then days and time.
func shift(v, interval Value) (Value, error) {
	day, clock := v.span()
	months, days, micros := interval.Interval()
	if months != 0 {
		year, month, dayOfMonth := v.Time().Date()
		target := int(month) + int(months)
		day = civilDays(year, target, min(dayOfMonth, daysInMonth(year, target)))
	}
	return checkedTimestamp(max(v.Kind(), KindTimestamp), day+days+micros/microsPerDay, clock+micros%microsPerDay)
}

func shiftTime(v, interval Value) (Value, error) {
	_, micros := TimeValue(v.n + interval.n%microsPerDay).span()
	return TimeValue(micros), nil
}

func elapsed(end, start Value) (Value, error) {
	return IntervalValue(0, (end.n-start.n)/microsPerDay, (end.n-start.n)%microsPerDay)
}

// age subtracts field by field, borrowing the days of the earlier month.
func age(end, start Value) (Value, error) {
	sign := int64(end.Compare(start))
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
	micros, ok := microsIn(seconds)
	if !ok {
		return Null, errTimestampRange
	}
	return checkedTimestamp(KindTimestampTZ, 0, micros)
}
