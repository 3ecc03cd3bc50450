package scalar

import (
	"errors"
	"math"
	"strings"
)

// The values that are not finite. A date or a timestamp is one far outside its range, and an interval is the longest
// that can be held, so these compare and hash as any other. A decimal has its name in place of its digits.

const (
	infiniteDay = math.MaxInt64/microsPerDay - 1

	notANumber       = "NaN"
	positiveInfinity = "Infinity"
	negativeInfinity = "-Infinity"
)

// Infinity returns that of a date, timestamp, interval, decimal or floating-point type, with the given sign.
func Infinity(t Type, sign int) Value {
	switch t.Kind {
	case KindDecimal:
		return specialDecimal(math.Inf(sign))
	case KindReal, KindDouble:
		return floatValue(t.Kind, math.Inf(sign))
	}
	return infinite(t.Kind, sign)
}

func infinite(kind Kind, sign int) Value {
	direction := int64(1)
	if sign < 0 {
		direction = -1
	}
	switch kind {
	case KindDate:
		return DateValue(direction * infiniteDay)
	case KindInterval:
		v, _ := IntervalValue(direction*maxMonths, direction*math.MaxInt32, direction*math.MaxInt64)
		return v
	}
	return Value{head: int64(kind), n: direction * infiniteDay * microsPerDay}
}

// infinity returns the sign of an infinite date, timestamp or interval, and zero for any other value.
func (v Value) infinity() int {
	switch kind := v.Kind(); {
	case kind < KindDate, kind == KindTime:
		return 0
	case v.n > 0 && v == infinite(kind, 1):
		return 1
	case v.n < 0 && v == infinite(kind, -1):
		return -1
	}
	return 0
}

// IsFinite reports whether v is anything but an infinity or NaN.
func (v Value) IsFinite() bool {
	if v.isFloat() {
		return !math.IsInf(v.Float(), 0) && !math.IsNaN(v.Float())
	}
	return !v.isSpecialDecimal() && v.infinity() == 0
}

// infiniteSum returns the sum of two values of which one at least is infinite, given what infinity says of each.
func infiniteSum(kind Kind, a, b int) (Value, error) {
	switch {
	case a+b != 0:
		return infinite(kind, a+b), nil
	case kind == KindInterval:
		return Null, errIntervalRange
	}
	return Null, errTimestampRange
}

func (v Value) isSpecialDecimal() bool {
	return v.s != "" && v.Kind() == KindDecimal && !isDigit(v.s[len(v.s)-1])
}

func eitherSpecial(a, b Value) bool { return a.isSpecialDecimal() || b.isSpecialDecimal() }

// specialDecimal returns f, which is NaN, an infinity or a small whole number, as a decimal.
func specialDecimal(f float64) Value {
	if DoubleValue(f).IsFinite() {
		return DecimalValue(int64(f), 0)
	}
	return Value{head: int64(KindDecimal), s: DoubleValue(f).String()}
}

// outline returns a decimal that is not finite as a float, and any other as its sign. Beside one of the first kind,
// nothing else about an operand matters.
func (v Value) outline() float64 {
	switch v.s {
	case notANumber:
		return math.NaN()
	case positiveInfinity, negativeInfinity:
		return math.Inf(v.sign())
	}
	return float64(v.sign())
}

func parseSpecialDecimal(text string) (Value, bool) {
	if text == "" || isDigit(text[len(text)-1]) {
		return Null, false
	}
	switch strings.ToLower(text) {
	case "nan":
		return specialDecimal(math.NaN()), true
	case "inf", "+inf", "infinity", "+infinity":
		return specialDecimal(math.Inf(1)), true
	case "-inf", "-infinity":
		return specialDecimal(math.Inf(-1)), true
	}
	return Null, false
}

// orSpecial computes a function of decimals by its floating-point twin where an argument is not finite.
func orSpecial(exact, twin evalFunc) evalFunc {
	return func(a []Value) (Value, error) {
		if !eitherSpecial(a[0], a[len(a)-1]) {
			return exact(a)
		}
		v, err := twin(Map(a, func(arg Value) Value { return DoubleValue(arg.Float()) }))
		return specialDecimal(v.Float()), err
	}
}

var errInfiniteDates = errors.New("cannot subtract infinite dates")
