package scalar

import (
	"errors"
	"strconv"
	"strings"
	"time"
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

// TimestampTZValue is TimestampValue for a timestamp with time zone. The zone is always UTC.
func TimestampTZValue(micros int64) Value { return Value{head: int64(KindTimestampTZ), n: micros} }

// Time returns a date or a timestamp in UTC, and a time of day on 1970-01-01.
func (v Value) Time() time.Time {
	if v.Kind() == KindDate {
		return time.Unix(v.n*secondsPerDay, 0).UTC()
	}
	return time.UnixMicro(v.n).UTC()
}

// span returns any date, time or interval as whole days and the microseconds into the next.
func (v Value) span() (days, micros int64) {
	if v.Kind() == KindDate {
		return v.n, 0
	}
	months, days, micros := v.Interval()
	carry := floorDiv(micros, microsPerDay)
	return months*daysPerMonth + days + carry, micros - carry*microsPerDay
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

func (v Value) datetimeString() string {
	b := make([]byte, 0, 40)
	if v.Kind() == KindTime {
		return string(appendClock(b, uint64(v.n)))
	}
	year, month, day := v.Time().Date()
	b = append(appendPadded(b, uint64(max(year, 1-year)), 4), '-')
	b = append(appendPadded(b, uint64(month), 2), '-')
	b = appendPadded(b, uint64(day), 2)
	if _, micros := v.span(); v.Kind() != KindDate {
		b = appendClock(append(b, ' '), uint64(micros))
	}
	if v.Kind() == KindTimestampTZ {
		b = append(b, "+00"...)
	}
	if year < 1 {
		b = append(b, " BC"...)
	}
	return string(b)
}

func appendPadded(b []byte, n uint64, width int) []byte {
	for ; width > 1 && n < uint64(powersOfTen[width-1]); width-- {
		b = append(b, '0')
	}
	return strconv.AppendUint(b, n, 10)
}

func appendClock(b []byte, micros uint64) []byte {
	b = append(appendPadded(b, micros/microsPerHour, 2), ':')
	b = append(appendPadded(b, micros/microsPerMinute%60, 2), ':')
	b = appendPadded(b, micros/microsPerSecond%60, 2)
	if fraction := micros % microsPerSecond; fraction != 0 {
		b = appendPadded(append(b, '.'), fraction, 6)
		for b[len(b)-1] == '0' {
			b = b[:len(b)-1]
		}
	}
	return b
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

// clock reads H:MM[:SS[.fraction]].
func (c *cursor) clock() (hour, minute, micros int64) {
	hour = c.number(1, 10)
	c.failed = !c.skip(":") || c.failed
	minute = c.number(1, 2)
	if c.skip(":") {
		micros = c.number(1, 2) * microsPerSecond
		if c.skip(".") {
			before := len(c.rest)
			tenths := c.number(0, 7)
			micros += (tenths*powersOfTen[7-(before-len(c.rest))] + 5) / 10
			c.rest = strings.TrimLeft(c.rest, "0123456789")
		}
	}
	return hour, minute, micros
}

func (c *cursor) timeOfDay() (Value, error) {
	hour, minute, micros := c.clock()
	c.skipSpace()
	if pm := c.skip("pm"); pm || c.skip("am") {
		c.failed = c.failed || hour > 12
		if hour %= 12; pm {
			hour += 12
		}
	}
	return makeTime(hour, minute, micros)
}

// zone reads an optional offset from UTC, in microseconds.
func (c *cursor) zone() int64 {
	c.skipSpace()
	sign := int64(1)
	if c.skip("-") {
		sign = -1
	} else if !c.skip("+") {
		_ = c.skip("z") || c.skip("utc") || c.skip("gmt")
		return 0
	}
	hours := c.number(1, 2)
	c.skip(":")
	minutes := c.number(0, 2)
	c.failed = c.failed || hours > 15 || minutes > 59
	return sign * (hours*microsPerHour + minutes*microsPerMinute)
}

// date reads Y-M-D, Y/M/D or YYYYMMDD.
func (c *cursor) date() (year, month, day int64) {
	before := len(c.rest)
	year = c.number(3, 8)
	if before-len(c.rest) == 8 {
		return year / 10000, year / 100 % 100, year % 100
	}
	c.failed = !c.skip("-") && !c.skip("/") || c.failed
	month = c.number(1, 2)
	c.failed = !c.skip("-") && !c.skip("/") || c.failed
	return year, month, c.number(1, 2)
}

// parseDatetime reads an ISO 8601 date, time or timestamp.
func parseDatetime(text string, kind Kind) (Value, error) {
	c := cursor{rest: text}
	year, month, day := int64(1970), int64(1), int64(1)
	if colon := strings.IndexByte(text, ':'); kind != KindTime || colon > 2 {
		year, month, day = c.date()
		c.skipSpace()
		c.skip("t")
	}
	var clock Value
	var clockErr error
	if c.atDigit() || kind == KindTime {
		clock, clockErr = c.timeOfDay()
	}
	offset := c.zone()
	if c.skipSpace(); c.skip("bc") {
		year = -year
	}
	date, err := makeDate(year, month, day)
	switch {
	case c.failed || c.rest != "":
		return Null, errSyntax
	case err != nil || clockErr != nil:
		return Null, errField
	case kind == KindDate:
		return date, nil
	case kind == KindTime:
		return clock, nil
	case kind == KindTimestamp:
		offset = 0
	}
	return checkedTimestamp(kind, date.n, clock.n-offset)
}
