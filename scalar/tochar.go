package scalar

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

func (l library) addToChar() {
	l.partial("to_char", Text, dyadic(toChar), Timestamp, Text).NeverNull = false
	l.stable("to_char", Text, Fallible, func(s session, a []Value) (Value, error) {
		return toChar(inZone(a[0], s.Zone()), a[1])
	}, TimestampTZ, Text).NeverNull = false
	for _, t := range [...]Type{Int, BigInt, Decimal, Real, Double} {
		l.addNumberFormat("to_char", Text, numberToChar, t)
	}
	l.partial("to_date", Date, func(a []Value) (Value, error) { return readTimestamp(session{}, a, Date) }, Text, Text)
	l.stable("to_timestamp", TimestampTZ, Fallible, func(s session, a []Value) (Value, error) {
		return readTimestamp(s, a, TimestampTZ)
	}, Text, Text)
	l.addNumberFormat("to_number", Decimal, toNumber, Text).NeverNull = false
}

// addNumberFormat adds a function whose format may ask, with G or D, for the separators of the session's locale.
func (l library) addNumberFormat(name string, result Type, eval func(v, format Value) (Value, error), t Type) *Func {
	f := l.stable(name, result, Fallible, func(_ session, a []Value) (Value, error) {
		return eval(a[0], a[1])
	}, t, Text)
	f.sure = constantAt(1, func(format Value) bool { return !strings.ContainsAny(format.s, "GD") })
	return f
}

// Patterns of to_char, each before those that it starts with. The unsupported ones must not pass for plain text.
const (
	datePatterns = "YYYY YYY YY MONTH MON MM MI MS US DAY DDD DD DY HH24 HH12 HH SS IYYY IW ID WW AM PM Y D Q W"
	unsupported  = "Y,YYY IYY IY IDDD I SSSS FF CC J RM TZ OF FX TM AD BC A.D. B.C. A.M. P.M."
)

func toChar(v, format Value) (Value, error) {
	if format.s == "" || !v.IsFinite() {
		return Null, nil
	}
	var b []byte
	for c := (cursor{rest: format.s}); c.rest != "" && len(b) <= maxTextLength; {
		compact := c.skip("FM")
		rest := c.rest
		pattern, known := datePattern(&c)
		switch {
		case !known:
			return Null, fmt.Errorf("to_char cannot evaluate the pattern at %.20q", rest)
		case pattern != "":
			b = appendDateField(b, v.Time(), pattern, compact)
		case c.skip(`"`):
			var quoted string
			quoted, c.rest, _ = strings.Cut(c.rest, `"`)
			b = append(b, quoted...)
		case rest != "":
			b, c.rest = append(b, rest[0]), rest[1:]
		}
	}
	return TextValue(string(b)), checkLength(int64(len(b)))
}

// datePattern reads the pattern that a format goes on with, which is empty before plain text.
func datePattern(format *cursor) (pattern string, known bool) {
	pattern, refused := firstPrefix(format.rest, datePatterns), firstPrefix(format.rest, unsupported)
	format.rest = format.rest[len(pattern):]
	return pattern, len(refused) <= len(pattern) && (pattern == "" || !format.skip("TH"))
}

// firstPrefix returns the start of text that spells one of the words: in one case, or a name with a capital.
func firstPrefix(text, words string) string {
	for word := range strings.FieldsSeq(words) {
		start := text[:min(len(word), len(text))]
		if strings.EqualFold(start, word) &&
			(start == word || start == strings.ToLower(word) || start == "Month" || start == "Mon" || start == "Day" ||
				start == "Dy") {
			return start
		}
	}
	return ""
}

func appendDateField(b []byte, t time.Time, pattern string, compact bool) []byte {
	upper := strings.ToUpper(pattern)
	name, width := dateName(t, upper)
	if name == "" {
		n, width := dateNumber(t, upper)
		if compact {
			width = 0
		}
		return appendPadded(b, uint64(n), width)
	}
	if !compact {
		name += strings.Repeat(" ", max(width-len(name), 0))
	}
	switch pattern {
	case upper:
		name = strings.ToUpper(name)
	case strings.ToLower(pattern):
		name = strings.ToLower(name)
	}
	return append(b, name...)
}

func dateName(t time.Time, pattern string) (name string, width int) {
	switch pattern {
	case "MONTH":
		return t.Month().String(), len("September")
	case "DAY":
		return t.Weekday().String(), len("Wednesday")
	case "MON":
		return t.Format("Jan"), 0
	case "DY":
		return t.Format("Mon"), 0
	case "AM", "PM":
		return t.Format("PM"), 0
	}
	return "", 0
}

func dateNumber(t time.Time, pattern string) (n, width int) {
	isoYear, isoWeek := t.ISOWeek()
	switch year := max(t.Year(), 1-t.Year()); pattern {
	case "YYYY":
		return year, 4
	case "YYY", "YY", "Y":
		return year % int(powersOfTen[len(pattern)]), len(pattern)
	case "IYYY":
		return max(isoYear, 1-isoYear), 4
	case "Q":
		return int(t.Month()+2) / 3, 1
	case "MM":
		return int(t.Month()), 2
	case "IW":
		return isoWeek, 2
	case "WW":
		return (t.YearDay() + 6) / 7, 2
	case "W":
		return (t.Day() + 6) / 7, 1
	case "DDD":
		return t.YearDay(), 3
	case "DD":
		return t.Day(), 2
	case "D":
		return int(t.Weekday()) + 1, 1
	case "ID":
		return int(isoWeekday(t)), 1
	case "HH24":
		return t.Hour(), 2
	case "HH12", "HH":
		return cmp.Or(t.Hour()%12, 12), 2
	case "MI":
		return t.Minute(), 2
	case "SS":
		return t.Second(), 2
	case "MS":
		return t.Nanosecond() / 1e6, 3
	}
	return t.Nanosecond() / 1e3, 6
}
