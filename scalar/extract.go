package scalar

import (
	"fmt"
	"math"
	"strings"
	"time"
)

func (l library) addFields() {
	for _, t := range [...]Type{Date, Time, Timestamp, TimestampTZ, Interval} {
		// Infinity has no month, for one.
		l.addByUnit("extract", Decimal, t, extractInZone).NeverNull = t == Time
		l.addByUnit("date_part", Double, t, datePart).NeverNull = t == Time
		switch t {
		case Timestamp, Interval:
			l.addByUnit("date_trunc", t, t, func(name, v Value, _ *time.Location) (Value, error) {
				return truncate(name, v)
			})
		case TimestampTZ:
			l.addByUnit("date_trunc", t, t, truncateInZone)
		}
	}
}

// addByUnit adds a function that fails for a wrong unit, whatever the value.
func (l library) addByUnit(
	name string, result, t Type, eval func(unit, v Value, _ *time.Location) (Value, error),
) *Func {
	f := l.stable(name, result, Fallible, func(s session, a []Value) (Value, error) {
		return eval(a[0], a[1], s.Zone())
	}, Text, t)
	if t != TimestampTZ {
		f.Traits, f.inSession = Fallible, nil
	}
	f.sure = constantAt(0, func(unit Value) bool { return strings.EqualFold(unit.s, "epoch") })
	f.CannotFail = constantAt(0, func(unit Value) bool {
		_, err := eval(unit, Value{head: int64(t.Kind)}, time.UTC)
		return err == nil
	})
	return f
}

func unitError(name, v Value) error {
	return fmt.Errorf("unit %.40q not supported for type %s", name.s, Type{Kind: v.Kind()})
}

func datePart(name, v Value, zone *time.Location) (Value, error) {
	if v.Kind() == KindDate {
		v = TimestampValue(v.n * microsPerDay)
	}
	field, err := extractInZone(name, v, zone)
	if err != nil || field.IsNull() {
		return Null, err
	}
	return DoubleValue(field.Float()), nil
}

func extractInZone(name, v Value, zone *time.Location) (Value, error) {
	field, _ := unitNamed(name.s)
	switch {
	case !v.IsFinite():
		return infiniteField(name, v)
	case v.Kind() != KindTimestampTZ, field == "epoch":
		return extract(name, v)
	}
	switch seconds := offsetAt(v.n, zone) / microsPerSecond; field {
	case "timezone":
		return DecimalValue(seconds, 0), nil
	case "timezone_hour":
		return DecimalValue(seconds/60/60, 0), nil
	case "timezone_minute":
		return DecimalValue(seconds/60%60, 0), nil
	}
	return extract(name, inZone(v, zone))
}

// infiniteField returns an infinity for a field that grows with its value, and NULL for one that goes round.
func infiniteField(name, v Value) (Value, error) {
	if _, err := extractInZone(name, Value{head: int64(v.Kind())}, time.UTC); err != nil {
		return Null, err
	}
	field, size := unitNamed(name.s)
	if size.months >= 12 || field == "epoch" || field == "isoyear" ||
		v.Kind() == KindInterval && (field == "hour" || field == "day") {
		return specialDecimal(math.Inf(v.infinity())), nil
	}
	return Null, nil
}

func extract(name, v Value) (Value, error) {
	field, size := unitNamed(name.s)
	n, ok := int64(0), false
	switch kind := v.Kind(); {
	case field == "epoch":
		return epoch(v)
	case size.micros != 0 && kind != KindDate:
		return clockField(v, size.micros), nil
	case kind == KindInterval:
		n, ok = intervalField(v, field, size)
	case kind != KindTime:
		n, ok = calendarField(v.Time(), field, size)
	}
	if !ok {
		return Null, unitError(name, v)
	}
	return DecimalValue(n, 0), nil
}

func epoch(v Value) (Value, error) {
	if v.Kind() == KindDate {
		return DecimalValue(v.n*secondsPerDay, 0), nil
	}
	if v.Kind() != KindInterval {
		return DecimalValue(v.n, secondDigits), nil
	}
	const secondsPerYear = 365.25 * secondsPerDay
	months, days, micros := v.Interval()
	seconds := months/12*secondsPerYear + (months%12*daysPerMonth+days)*secondsPerDay
	return addDecimals(IntValue(seconds), DecimalValue(micros, secondDigits))
}

func clockField(v Value, size int64) Value {
	micros := v.n
	if v.Kind().category() == KindTimestampTZ {
		_, micros = v.span()
	}
	switch size {
	case microsPerHour:
		return DecimalValue(micros/size, 0)
	case microsPerMinute:
		return DecimalValue(micros/size%60, 0)
	case microsPerSecond:
		return DecimalValue(micros%microsPerMinute, 6)
	case 1000:
		return DecimalValue(micros%microsPerMinute, 3)
	}
	return DecimalValue(micros%microsPerMinute, 0)
}

func intervalField(v Value, field string, size unit) (int64, bool) {
	switch months, days, _ := v.Interval(); {
	case size.days != 0:
		return days / size.days, true
	case field == "month":
		return months % 12, true
	case field == "quarter" && months < 0:
		return months%12/3 - 1, true
	case field == "quarter":
		return months%12/3 + 1, true
	case size.months != 0:
		return months / size.months, true
	}
	return 0, false
}

// skipZero numbers years, centuries and millennia as the calendar does, where 1 follows -1.
func skipZero(n int64) int64 {
	if n <= 0 {
		return n - 1
	}
	return n
}

func isoWeekday(t time.Time) int64 { return (int64(t.Weekday())+6)%7 + 1 }

func calendarField(t time.Time, field string, size unit) (int64, bool) {
	switch field {
	case "day":
		return int64(t.Day()), true
	case "month":
		return int64(t.Month()), true
	case "quarter":
		return int64(t.Month()+2) / 3, true
	case "decade":
		return floorDiv(int64(t.Year()), 10), true
	case "year", "century", "millennium":
		return skipZero(floorDiv(int64(t.Year())-1, size.months/12) + 1), true
	case "week":
		_, week := t.ISOWeek()
		return int64(week), true
	case "isoyear":
		year, _ := t.ISOWeek()
		return skipZero(int64(year)), true
	case "dow":
		return int64(t.Weekday()), true
	case "isodow":
		return isoWeekday(t), true
	case "doy":
		return int64(t.YearDay()), true
	}
	return 0, false
}

// truncate is date_trunc.
func truncate(name, v Value) (Value, error) {
	field, size := unitNamed(name.s)
	day, clock := v.span()
	switch {
	case size == unit{}, v.Kind() == KindInterval && field == "week":
		return Null, unitError(name, v)
	case !v.IsFinite():
		return v, nil
	case v.Kind() == KindInterval:
		return truncateInterval(v, size)
	case size.micros != 0:
		return checkedTimestamp(v.Kind(), day, clock-clock%size.micros)
	case field == "week":
		day -= isoWeekday(v.Time()) - 1
	case size.months != 0:
		origin := int64(12) // centuries and millennia start in a year that ends in 1
		if field == "decade" {
			origin = 0
		}
		year, month, _ := v.Time().Date()
		months := floorDiv(int64(12*year+int(month)-1)-origin, size.months)*size.months + origin
		day = civilDays(0, int(months)+1, 1)
	}
	return checkedTimestamp(v.Kind(), day, 0)
}
