package scalar

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

const whitespace = " \t\n\r\v\f"

// What the parsers return; inputError adds the text and the type.
var (
	errSyntax = errors.New("invalid input syntax")
	errRange  = errors.New("out of range")
	errField  = errors.New("date/time field value out of range")
)

func inputError(err error, text string, t Type) error {
	switch {
	case errors.Is(err, errSyntax), errors.Is(err, strconv.ErrSyntax):
		return fmt.Errorf("invalid input syntax for type %s: %.100q", t.Base(), text)
	case errors.Is(err, errRange), errors.Is(err, strconv.ErrRange):
		return fmt.Errorf("value %.100q is out of range for type %s", text, t.Base())
	case err != nil:
		return fmt.Errorf("%w: %.100q", err, text)
	}
	return nil
}

// Parse reads a value of type t from its text form, under the default Settings. A text too long for t is an error.
func Parse(text string, t Type) (Value, error) { return session{}.parse(text, t) }

// Parse is the package's Parse under these settings.
func (s *Settings) Parse(text string, t Type) (Value, error) {
	return session{Settings: s}.parse(text, t)
}

func (s session) parse(text string, t Type) (Value, error) {
	v, err := s.parseUnconstrained(text, t)
	if err != nil {
		return Null, inputError(err, text, t)
	}
	if t.IsNested() {
		return s.parseNested(v, t, false)
	}
	if t.Kind == KindOpaque && strings.EqualFold(t.String(), uuid.String()) {
		v.s = strings.ToLower(v.s)
	}
	return constrain(v, t, false)
}

func (s session) parseUnconstrained(text string, t Type) (Value, error) {
	kind := t.Kind
	switch trimmed := strings.Trim(text, whitespace); kind {
	case KindBool:
		return parseBool(strings.ToLower(trimmed))
	case KindSmallInt, KindInt, KindBigInt:
		n, err := strconv.ParseInt(trimmed, 10, kind.bits())
		return IntValue(n), err
	case KindDecimal:
		if v, ok := parseSpecialDecimal(trimmed); ok {
			return v, nil
		}
		return parseDecimal(trimmed)
	case KindReal, KindDouble:
		f, err := strconv.ParseFloat(trimmed, kind.bits())
		mantissa, _, _ := strings.Cut(strings.ToLower(trimmed), "e")
		if err == nil && f == 0 && strings.ContainsAny(mantissa, "123456789") {
			err = errRange
		}
		return floatValue(kind, f), err
	case KindDate, KindTime, KindTimestamp, KindTimestampTZ:
		return s.parseDatetime(trimmed, t)
	case KindInterval:
		return parseInterval(trimmed, "second", s.Settings != nil && s.intervals == standardIntervals)
	}
	return TextValue(text), nil
}

func parseBool(word string) (Value, error) {
	switch {
	case word == "":
	case word == "1", word == "on", abbreviates(word, "true"), abbreviates(word, "yes"):
		return BoolValue(true), nil
	case word == "0", word == "of", word == "off", abbreviates(word, "false"), abbreviates(word, "no"):
		return BoolValue(false), nil
	}
	return Null, errSyntax
}

func abbreviates(prefix, word string) bool { return strings.HasPrefix(word, prefix) }

// Convert returns CAST(v AS to), under the default Settings.
func Convert(v Value, to Type) (Value, error) { return session{}.cast(v, to) }

func (s session) cast(v Value, to Type) (Value, error) {
	if v.IsNull() {
		return Null, nil
	}
	v, err := s.convert(v, to.Base())
	if err != nil || v.IsNull() {
		return Null, err
	}
	return constrain(v, to, true)
}

// Store is Convert for a value bound for a column: a text too long for it is an error, not cut short.
func Store(v Value, column Type) (Value, error) {
	v, err := Convert(v, column.Base())
	if err != nil || v.IsNull() {
		return Null, err
	}
	return constrain(v, column, false)
}

func (s session) convert(v Value, to Type) (Value, error) {
	from := v.Kind()
	switch {
	case from == KindTimestamp && to == Timestamp:
		return TimestampValue(v.n + (v.nanos()+500)/1000), nil
	case from == to.Kind, to.Kind == KindUnknown:
		return v, nil
	case from == KindText:
		return s.parse(v.s, to)
	case to.Kind == KindText && from.isStyled():
		return TextValue(s.Format(v)), nil
	case to.Kind == KindText, to.Kind == KindOpaque:
		return TextValue(v.asText()), nil
	case from == KindBool && to.IsInteger():
		return IntValue(v.n), nil
	case from == KindBigInt && to.Kind == KindBool:
		return BoolValue(v.n != 0), nil
	case from.category() == KindDouble && to.IsNumeric():
		return convertNumber(v, to.Kind)
	case castContextOf(from, to.Kind) == noCast:
		return Null, castError(Type{Kind: from}, to)
	}
	return s.convertTime(v, to.Kind)
}

func (s session) convertTime(v Value, to Kind) (Value, error) {
	if v.Kind() == KindTimestampTZ {
		v = inZone(v, s.Zone())
	}
	switch days, micros := v.span(); {
	case to == KindTimestampTZ:
		return fromZone(v, s.Zone())
	case !v.IsFinite() && v.Kind() == KindInterval:
		return Null, errors.New("cannot convert infinite interval to time")
	case !v.IsFinite() && to == KindTime:
		return Null, nil
	case !v.IsFinite():
		return infinite(to, v.infinity()), nil
	case to == KindDate:
		return DateValue(days), nil
	case to == KindTime:
		return TimeValue(micros), nil
	case to == KindInterval:
		return IntervalValue(0, 0, v.n)
	default:
		return checkedTimestamp(to, days, micros)
	}
}

// asText is a cast to text, which spells booleans out.
func (v Value) asText() string {
	if v.Kind() == KindBool {
		return strconv.FormatBool(v.Bool())
	}
	return v.String()
}

func convertNumber(v Value, to Kind) (Value, error) {
	switch {
	case to == KindReal, to == KindDouble:
		f := v.Float()
		if to == KindReal {
			f = float64(float32(f))
		}
		return checkedFloat(to, f, !v.IsFinite(), v.Compare(IntValue(0)) == 0)
	case to == KindDecimal && v.isFloat():
		return Parse(strconv.FormatFloat(v.Float(), 'g', v.Kind().reliableDigits(), 64), Decimal)
	case to == KindDecimal:
		return DecimalValue(v.n, 0), nil
	case v.isSpecialDecimal():
		return Null, fmt.Errorf("cannot convert %s to %s", v, Type{Kind: to})
	case v.isFloat():
		n, ok := wholeFloat(math.RoundToEven(v.Float()))
		return checkedInt(to, n, ok)
	}
	n, ok := roundDecimal(v, 0, halfAway).whole()
	return checkedInt(to, n, ok)
}

// checkedInt returns n if it was computed without overflow and fits the kind.
func checkedInt(kind Kind, n int64, ok bool) (Value, error) {
	if unused := 64 - kind.bits(); !ok || n<<unused>>unused != n {
		return Null, errors.New(Type{Kind: kind}.String() + " out of range")
	}
	return IntValue(n), nil
}

var (
	errFloatOverflow  = errors.New("value out of range: overflow")
	errFloatUnderflow = errors.New("value out of range: underflow")
)

// checkedFloat rounds f to the kind, and refuses an infinity or a zero that the operands do not explain.
func checkedFloat(kind Kind, f float64, mayBeInfinite, mayBeZero bool) (Value, error) {
	if kind == KindReal {
		f = float64(float32(f))
	}
	switch {
	case math.IsInf(f, 0) && !mayBeInfinite:
		return Null, errFloatOverflow
	case f == 0 && !mayBeZero:
		return Null, errFloatUnderflow
	}
	return floatValue(kind, f), nil
}

// constrain applies a type's precision and scale.
func constrain(v Value, t Type, truncate bool) (Value, error) {
	switch {
	case t.Precision > 0 && t.IsArray():
		return session{}.parseNested(v, t, truncate)
	case t.Precision == 0, v.infinity() != 0, t.Kind == KindDecimal && v.s == notANumber:
	case t.RoundsSeconds():
		v.n = roundSeconds(v, powersOfTen[secondDigits-t.Scale])
	case t.Kind == KindDecimal:
		v = roundDecimal(v, int(t.Scale), halfAway)
		if room := int(t.Precision) - int(t.Scale) + v.scale(); !v.IsFinite() || !v.fitsDigits(room) {
			return Null, fmt.Errorf("numeric field overflow: %.100s does not fit type %s", v, t)
		}
	case t.Kind == KindText && len(v.s) > int(t.Precision):
		end := runeOffset(v.s, int64(t.Precision))
		if !truncate && strings.TrimLeft(v.s[end:], " ") != "" {
			return Null, fmt.Errorf("value too long for type %s", t)
		}
		v.s = v.s[:end]
	}
	return t.Unpad(v), nil
}

// roundSeconds rounds to a unit of microseconds. Halves go away from the year 2000, where PostgreSQL's count begins,
// and those of an interval away from zero.
func roundSeconds(v Value, unit int64) int64 {
	half := unit / 2
	if v.Kind() == KindInterval {
		return (v.n + int64(cmp.Compare(v.n, 0))*half) / unit * unit
	}
	if v.Kind() != KindTime && v.n < civilDays(2000, 1, 1)*microsPerDay {
		half--
	}
	return floorDiv(v.n+half, unit) * unit
}

func (v Value) fitsDigits(n int) bool {
	if v.s == "" && n < len(powersOfTen) {
		return v.n < powersOfTen[n] && v.n > -powersOfTen[n]
	}
	return v.s == "" || len(v.digits()) <= n
}

// runeOffset returns the length in bytes of the first n characters of s.
func runeOffset(s string, n int64) int {
	for i := range s {
		if n <= 0 {
			return i
		}
		n--
	}
	return len(s)
}
