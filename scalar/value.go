package scalar

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
)

// Value is one SQL value. The zero value is NULL. == is identity; Compare is SQL's order.
type Value struct {
	// head has the kind in its low byte, and above it a decimal's scale, an interval's months and days, or a
	// timestamp's nanoseconds.
	head int64
	n    int64
	s    string // a text, or the digits of a decimal's coefficient that does not fit n
}

// Null is the NULL of every type.
var Null Value

// BoolValue returns a boolean.
func BoolValue(b bool) Value {
	if b {
		return Value{head: int64(KindBool), n: 1}
	}
	return Value{head: int64(KindBool)}
}

// IntValue returns an integer, of any of the three widths.
func IntValue(n int64) Value { return Value{head: int64(KindBigInt), n: n} }

// DoubleValue returns a double precision number.
func DoubleValue(f float64) Value { return floatValue(KindDouble, f) }

// RealValue returns a single precision number.
func RealValue(f float32) Value { return floatValue(KindReal, float64(f)) }

func floatValue(kind Kind, f float64) Value {
	if math.IsNaN(f) {
		f = math.NaN() // one bit pattern, so that == and Hash see one NaN
	}
	return Value{head: int64(kind), n: int64(math.Float64bits(f))}
}

// TextValue returns a text. It also carries quoted literals and the values of opaque types.
func TextValue(s string) Value { return Value{head: int64(KindText), s: s} }

// Kind returns KindUnknown for NULL, KindBigInt for every integer, and otherwise the kind of the value's type.
func (v Value) Kind() Kind { return Kind(v.head) }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.head == 0 }

// Bool reports whether v is TRUE.
func (v Value) Bool() bool { return v.Kind() == KindBool && v.n != 0 }

// Int returns an integer's value, a date's days since 1970, or the microseconds
// of a timestamp since 1970 or of a time since midnight.
func (v Value) Int() int64 { return v.n }

// Text returns a text's value.
func (v Value) Text() string { return v.s }

// Float returns the value's position on the number line. Dates, times and intervals count in days; a text is zero.
func (v Value) Float() float64 {
	switch v.Kind() {
	case KindReal, KindDouble:
		return math.Float64frombits(uint64(v.n))
	case KindDecimal:
		return v.decimalFloat()
	case KindTime, KindTimestamp, KindTimestampTZ, KindInterval:
		days, micros := v.span()
		return float64(days) + float64(micros)/microsPerDay
	}
	return float64(v.n)
}

func (v Value) isFloat() bool { return v.Kind() == KindReal || v.Kind() == KindDouble }

// Compare returns -1, 0 or 1 in SQL's order: NaN is the greatest number, and NULL is last and equals itself.
// Numbers of any kinds compare with each other, and so do dates and timestamps.
func (v Value) Compare(o Value) int {
	switch a, b := v.Kind(), o.Kind(); {
	case v.head == o.head && a == KindText:
		return strings.Compare(v.s, o.s)
	case v.head == o.head && v.s == "" && o.s == "" && !v.isFloat():
		return cmp.Compare(v.n, o.n)
	case a == KindUnknown:
		return 1
	case b == KindUnknown:
		return -1
	case a.category() != b.category():
		return cmp.Compare(a.category(), b.category())
	case v.isFloat() || o.isFloat():
		return compareFloats(v, o)
	case a.category() == KindDouble:
		return compareDecimals(v, o)
	}
	vDays, vMicros := v.span()
	oDays, oMicros := o.span()
	return cmp.Or(cmp.Compare(vDays, oDays), cmp.Compare(vMicros, oMicros), cmp.Compare(v.nanos(), o.nanos()))
}

func compareFloats(v, o Value) int {
	// cmp.Compare puts NaN first, so it gets the mirror image.
	if order := cmp.Compare(-o.Float(), -v.Float()); order != 0 {
		return order
	}
	a, aWhole := v.whole()
	b, bWhole := o.whole()
	switch {
	case aWhole && bWhole: // past 2^53, several integers round to one float
		return cmp.Compare(a, b)
	case aWhole && o.Float() == 1<<63:
		return -1
	case bWhole && v.Float() == 1<<63:
		return 1
	}
	return 0
}

// whole returns a number as an int64, if it is exactly one.
func (v Value) whole() (int64, bool) {
	if v.isFloat() {
		return wholeFloat(v.Float())
	}
	v = v.trimScale()
	return v.n, v.s == "" && v.scale() == 0
}

func wholeFloat(f float64) (int64, bool) {
	return int64(f), f == math.Trunc(f) && f >= -1<<63 && f < 1<<63
}

// Hash is the same for values that compare equal.
func (v Value) Hash() Hash {
	n := v.n
	switch v.Kind() {
	case KindUnknown:
		return 0
	case KindText:
		return Hash(KindText).AddString(v.s)
	case KindDecimal, KindReal, KindDouble:
		var ok bool
		if n, ok = v.whole(); !ok {
			f := v.Float()
			if n, ok = wholeFloat(f); !ok {
				n = int64(math.Float64bits(f))
			}
		}
	case KindDate, KindTimestamp, KindTimestampTZ, KindInterval:
		days, micros := v.span()
		n = days*microsPerDay + micros
	}
	return Hash(1).Add(uint64(n)).Add(0)
}

// String returns the value as PostgreSQL writes it under the default Settings, and "NULL" for NULL.
func (v Value) String() string {
	switch v.Kind() {
	case KindUnknown:
		return "NULL"
	case KindBool:
		return "ft"[v.n : v.n+1]
	case KindBigInt:
		return strconv.FormatInt(v.n, 10)
	case KindDecimal:
		return v.decimalString()
	case KindReal:
		return floatString(v.Float(), 32, 1e6)
	case KindDouble:
		return floatString(v.Float(), 64, 1e15)
	case KindTime:
		return string(appendClock(nil, uint64(v.n)))
	case KindText:
		return v.s
	}
	switch sign := v.infinity(); {
	case sign > 0:
		return "infinity"
	case sign < 0:
		return "-infinity"
	case v.Kind() == KindInterval:
		return v.intervalString()
	}
	return v.datetimeString(isoDates, monthFirst, time.UTC)
}

func floatString(f float64, bits int, plainBelow float64) string {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return positiveInfinity
	case math.IsInf(f, -1):
		return negativeInfinity
	case size >= plainBelow, size != 0 && size < 1e-4 && (bits == 64 || float32(size) < 1e-4):
		return strconv.FormatFloat(f, 'e', -1, bits)
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}
