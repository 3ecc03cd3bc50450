package scalar

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unique"
)

const (
	microsPerSecond = 1_000_000
	microsPerMinute = 60 * microsPerSecond
	microsPerHour   = 60 * microsPerMinute
	microsPerDay    = 24 * microsPerHour
	secondsPerDay   = 24 * 60 * 60
	daysPerMonth    = 30 // where an interval's months must be counted in days

	// Dates and timestamps share one range, 4714-11-24 BC to 275760-09-13, so that every date is a timestamp.
	firstDay = -2_440_588
	lastDay  = 100_000_000
)

var (
	errDateRange      = errors.New("date out of range")
	errTimestampRange = errors.New("timestamp out of range")
)

// DateValue returns the date so many days after 1970-01-01.
func DateValue(days int64) Value { return Value{head: int64(KindDate), n: days} }

// DateOf returns the date that t shows in its own location.
func DateOf(t time.Time) Value { return DateValue(civilDays(t.Year(), int(t.Month()), t.Day())) }

// TimeValue returns the time of day so many microseconds after midnight.
func TimeValue(micros int64) Value { return Value{head: int64(KindTime), n: micros} }

// TimestampValue returns the timestamp so many microseconds after 1970 began, as time.Time's UnixMicro counts.
func TimestampValue(micros int64) Value { return Value{head: int64(KindTimestamp), n: micros} }

// TimestampTZValue is TimestampValue for a timestamp with time zone, which is an instant and keeps no zone.
func TimestampTZValue(micros int64) Value { return Value{head: int64(KindTimestampTZ), n: micros} }

// TimestampNS is a timestamp that keeps nanoseconds, as DuckDB and Trino have.
var TimestampNS = Type{Kind: KindTimestamp, detail: unique.Make(typeDetail{name: "timestamp_ns"})}

func (t Type) keepsNanos() bool { return t.detail == TimestampNS.detail }

// TimestampOf returns the timestamp that t shows in its own location, to the nanosecond.
func TimestampOf(t time.Time) Value {
	_, offset := t.Zone()
	return TimestampValue(t.UnixMicro() + int64(offset)*microsPerSecond).plusNanos(int64(t.Nanosecond() % 1000))
}

// nanos returns what a timestamp has beyond its microseconds.
func (v Value) nanos() int64 {
	if v.Kind() != KindTimestamp {
		return 0
	}
	return v.head >> 8
}

func (v Value) plusNanos(n int64) Value {
	carry := floorDiv(n, 1000)
	return Value{head: v.head | (n-carry*1000)<<8, n: v.n + carry}
}

// Time returns a date or a timestamp in UTC, and a time of day on 1970-01-01.
func (v Value) Time() time.Time {
	if v.Kind() == KindDate {
		return time.Unix(v.n*secondsPerDay, 0).UTC()
	}
	return time.UnixMicro(v.n).Add(time.Duration(v.nanos())).UTC()
}

// span returns any date, time or interval as whole days and the microseconds into the next.
func (v Value) span() (days, micros int64) {
	if v.Kind() == KindDate {
		return v.n, 0
	}
	days = floorDiv(v.n, microsPerDay)
	micros = v.n - days*microsPerDay
	if v.Kind() == KindInterval {
		months, wholeDays, _ := v.Interval()
		days += months*daysPerMonth + wholeDays
	}
	return days, micros
}

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

func civilDays(year, month, day int) int64 {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

func daysInMonth(year, month int) int {
	return int(civilDays(year, month+1, 1) - civilDays(year, month, 1))
}

func checkedDate(days int64) (Value, error) {
	if days < firstDay || days > lastDay {
		return Null, errDateRange
	}
	return DateValue(days), nil
}

// checkedTimestamp returns a timestamp of the given kind; micros may run over into other days.
func checkedTimestamp(kind Kind, days, micros int64) (Value, error) {
	if day := days + floorDiv(micros, microsPerDay); day < firstDay || day > lastDay {
		return Null, errTimestampRange
	}
	return Value{head: int64(kind), n: days*microsPerDay + micros}, nil
}

// makeDate takes a negative year as BC.
func makeDate(year, month, day int64) (Value, error) {
	if year == 0 || month < 1 || month > 12 || max(year, -year) > lastDay {
		return Null, errField
	}
	if year < 0 {
		year++
	}
	if day < 1 || day > int64(daysInMonth(int(year), int(month))) {
		return Null, errField
	}
	return checkedDate(civilDays(int(year), int(month), int(day)))
}

func makeTime(hour, minute, micros int64) (Value, error) {
	total := hour*microsPerHour + minute*microsPerMinute + micros
	if min(hour, minute, micros) < 0 || hour > 24 || minute > 59 || micros > microsPerMinute || total > microsPerDay {
		return Null, errField
	}
	return TimeValue(total), nil
}

func appendPadded(b []byte, n uint64, width int) []byte {
	for ; width > 1 && n < uint64(powersOfTen[width-1]); width-- {
		b = append(b, '0')
	}
	return strconv.AppendUint(b, n, 10)
}

func appendClock(b []byte, micros uint64) []byte {
	return appendFraction(appendSeconds(b, micros), int64(micros%microsPerSecond)*1000)
}

func appendSeconds(b []byte, micros uint64) []byte {
	b = append(appendPadded(b, micros/microsPerHour, 2), ':')
	b = append(appendPadded(b, micros/microsPerMinute%60, 2), ':')
	return appendPadded(b, micros/microsPerSecond%60, 2)
}

func appendFraction(b []byte, nanos int64) []byte {
	if nanos == 0 {
		return b
	}
	return bytes.TrimRight(appendPadded(append(b, '.'), uint64(nanos), 9), "0")
}

// cursor reads the fields of a date or time off the front of a text.
type cursor struct {
	rest   string
	failed bool
}

// skip drops prefix, whatever its case, and reports whether it was there.
func (c *cursor) skip(prefix string) bool {
	found := len(c.rest) >= len(prefix) && strings.EqualFold(c.rest[:len(prefix)], prefix)
	if found {
		c.rest = c.rest[len(prefix):]
	}
	return found
}

func (c *cursor) skipSpace() { c.rest = strings.TrimLeft(c.rest, whitespace) }

func (c *cursor) atDigit() bool { return c.rest != "" && isDigit(c.rest[0]) }

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// number reads between least and most digits.
func (c *cursor) number(least, most int) (n int64) {
	count := 0
	for ; count < most && c.atDigit(); count++ {
		n, c.rest = n*10+int64(c.rest[0]-'0'), c.rest[1:]
	}
	c.failed = c.failed || count < least
	return n
}

// clock reads H:MM[:SS[.fraction]]. Nanos is what rounding to microseconds leaves out.
func (c *cursor) clock() (hour, minute, micros, nanos int64) {
	hour = c.number(1, 10)
	c.failed = !c.skip(":") || c.failed
	minute = c.number(1, 2)
	if !c.skip(":") {
		return hour, minute, 0, 0
	}
	micros = c.number(1, 2) * microsPerSecond
	if !c.skip(".") {
		return hour, minute, micros, 0
	}
	before := len(c.rest)
	nanos = c.number(0, 9)
	nanos *= powersOfTen[9-(before-len(c.rest))]
	c.rest = strings.TrimLeft(c.rest, "0123456789")
	// PostgreSQL reads the fraction as a float, which decides where a half goes.
	fraction := int64(math.RoundToEven(float64(nanos) / 1e9 * microsPerSecond))
	return hour, minute, micros + fraction, nanos - fraction*1000
}
