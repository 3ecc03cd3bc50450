package scalar

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// dateFields are what to_date and to_timestamp have read.
type dateFields struct {
	year, month, day, hour, minute, micros int64
	halfDays, afternoon                    bool
}

// readTimestamp is to_date or to_timestamp. As in PostgreSQL, any separator matches any other, and the text
// may end before the format does, or go on after it.
func readTimestamp(s session, a []Value, result Type) (Value, error) {
	var fields dateFields
	in := cursor{rest: a[0].s}
	for format := (cursor{rest: a[1].s}); format.rest != "" && in.rest != ""; {
		if err := fields.readNext(&in, &format); err != nil {
			return Null, err
		}
	}
	if in.failed {
		return Null, fmt.Errorf("%.100q does not match the format %.100q", a[0].s, a[1].s)
	}
	v, err := fields.timestamp()
	if err != nil {
		return Null, inputError(err, a[0].s, result)
	}
	return s.cast(v, result)
}

func (f *dateFields) readNext(in, format *cursor) error {
	format.skip("FM")
	rest := format.rest
	pattern, known := datePattern(format)
	switch {
	case !known, pattern != "" && !f.read(in, strings.ToUpper(pattern), touchesNumber(format.rest)):
		return fmt.Errorf("the date pattern at %.20q cannot be evaluated here", rest)
	case pattern != "", rest == "":
	case format.skip(`"`):
		var quoted string
		quoted, format.rest, _ = strings.Cut(format.rest, `"`)
		in.rest = in.rest[min(len(quoted), len(in.rest)):]
	default:
		format.rest = rest[1:]
		if isAlphanumeric(rest[0]) || !isAlphanumeric(in.rest[0]) {
			in.rest = in.rest[1:]
		}
	}
	return nil
}

func isAlphanumeric(b byte) bool { return isDigit(b) || isLetter(b) || b >= 0x80 }

// touchesNumber reports whether the format goes on with a number, so that only their widths divide two fields.
func touchesNumber(format string) bool {
	next := strings.ToUpper(firstPrefix(format, datePatterns))
	name, _ := dateName(time.Time{}, next)
	return next != "" && name == ""
}

// read reads one field, and reports whether the pattern is one that it knows.
func (f *dateFields) read(in *cursor, pattern string, fixedWidth bool) bool {
	in.skipSpace()
	defer in.skipSpace()
	_, width := dateNumber(time.Time{}, pattern)
	number := func() int64 {
		if fixedWidth {
			return in.number(width, width)
		}
		return in.number(1, 9)
	}
	switch before := len(in.rest); pattern {
	case "YYYY":
		f.year = number()
	case "YY":
		f.year = number()
		if f.year < 100 && before-len(in.rest) < 4 {
			f.year = 1970 + (f.year+30)%100
		}
	case "MM":
		f.month = number()
	case "MONTH", "MON":
		f.month = in.name(pattern, 12, func(i int) time.Time { return time.Time{}.AddDate(0, i, 0) }) + 1
	case "DAY", "DY":
		in.name(pattern, 7, func(i int) time.Time { return time.Time{}.AddDate(0, 0, i) })
	case "DD":
		f.day = number()
	case "HH24", "HH12", "HH":
		f.hour, f.halfDays = number(), f.halfDays || pattern != "HH24"
	case "AM", "PM":
		f.halfDays, f.afternoon = true, in.name(pattern, 2, func(i int) time.Time {
			return time.Time{}.Add(time.Duration(i) * 12 * time.Hour)
		}) == 1
	case "MI":
		f.minute = number()
	case "SS":
		f.micros += number() * microsPerSecond
	case "MS", "US":
		n := in.number(1, width)
		f.micros += n * powersOfTen[6-(before-len(in.rest))]
		in.failed = in.failed || !fixedWidth && in.atDigit()
	default:
		return false
	}
	return true
}

// name reads the name that a pattern gives to one of count times, and returns which.
func (c *cursor) name(pattern string, count int, at func(int) time.Time) int64 {
	for i := range count {
		if name, _ := dateName(at(i), pattern); c.skip(name) {
			return int64(i)
		}
	}
	c.failed = true
	return 0
}

func (f *dateFields) timestamp() (Value, error) {
	if f.hour > 23 || f.micros >= 60*microsPerSecond || f.halfDays && (f.hour < 1 || f.hour > 12) {
		return Null, errField
	}
	if f.halfDays {
		f.hour %= 12
		if f.afternoon {
			f.hour += 12
		}
	}
	date, err := makeDate(cmp.Or(f.year, -1), cmp.Or(f.month, 1), cmp.Or(f.day, 1))
	if err != nil {
		return Null, err
	}
	clock, err := makeTime(f.hour, f.minute, f.micros)
	if err != nil {
		return Null, err
	}
	return atTime(date, clock)
}
