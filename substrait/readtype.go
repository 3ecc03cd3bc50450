package substrait

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/scalar"
)

//nolint:staticcheck // producers still write the older types of times
func readType(t *pb.Type) scalar.Type {
	switch t := t.GetKind().(type) {
	case *pb.Type_Bool:
		return scalar.Bool
	case *pb.Type_I8_, *pb.Type_I16_:
		return scalar.SmallInt
	case *pb.Type_I32_:
		return scalar.Int
	case *pb.Type_I64_:
		return scalar.BigInt
	case *pb.Type_Decimal_:
		return decimalType(t.Decimal.Precision, t.Decimal.Scale)
	case *pb.Type_Fp32:
		return scalar.Real
	case *pb.Type_Fp64:
		return scalar.Double
	case *pb.Type_String_:
		return scalar.Text
	case *pb.Type_Varchar:
		return sized("varchar", t.Varchar.Length)
	case *pb.Type_FixedChar_:
		return sized("char", t.FixedChar.Length)
	case *pb.Type_Date_:
		return scalar.Date
	case *pb.Type_Time_, *pb.Type_PrecisionTime_:
		return scalar.Time
	case *pb.Type_Timestamp_, *pb.Type_PrecisionTimestamp_:
		return scalar.Timestamp
	case *pb.Type_TimestampTz, *pb.Type_PrecisionTimestampTz:
		return scalar.TimestampTZ
	case *pb.Type_IntervalYear_, *pb.Type_IntervalDay_, *pb.Type_IntervalCompound_:
		return scalar.Interval
	}
	refuse("the type %q", variantOf(t, "kind"))
	return scalar.Unknown
}

func sized(name string, modifiers ...int32) scalar.Type {
	t, ok := scalar.TypeNamed(name, mapped(modifiers, func(m int32) int { return int(m) })...)
	if !ok {
		malformed("there is no type %s%v", name, modifiers)
	}
	return t
}

func decimalType(precision, scale int32) scalar.Type {
	if precision > maxPrecision || scale < 0 || scale > precision {
		malformed("there is no type decimal[%d %d]", precision, scale)
	}
	return sized("decimal", precision, scale)
}

//nolint:staticcheck // producers still write the older literals of times
func literal(l *pb.Expression_Literal) *scalar.Expr {
	whole := func(n int64, t scalar.Type) *scalar.Expr {
		if l.TypeVariationReference != 0 && n < 0 { // an unsigned number that has wrapped around
			refuse("the variation %d of type %s", l.TypeVariationReference, t)
		}
		return scalar.Const(must(scalar.Convert(scalar.IntValue(n), t)), t)
	}
	switch v := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_Null:
		return scalar.Const(scalar.Null, readType(v.Null).Base())
	case *pb.Expression_Literal_Boolean:
		return scalar.Const(scalar.BoolValue(v.Boolean), scalar.Bool)
	case *pb.Expression_Literal_I8:
		return whole(int64(v.I8), scalar.SmallInt)
	case *pb.Expression_Literal_I16:
		return whole(int64(v.I16), scalar.SmallInt)
	case *pb.Expression_Literal_I32:
		return whole(int64(v.I32), scalar.Int)
	case *pb.Expression_Literal_I64:
		return whole(v.I64, scalar.BigInt)
	case *pb.Expression_Literal_Decimal_:
		return decimalLiteral(v.Decimal)
	case *pb.Expression_Literal_Fp32:
		return scalar.Const(scalar.RealValue(v.Fp32), scalar.Real)
	case *pb.Expression_Literal_Fp64:
		return scalar.Const(scalar.DoubleValue(v.Fp64), scalar.Double)
	case *pb.Expression_Literal_String_:
		return scalar.Const(scalar.TextValue(v.String_), scalar.Text)
	case *pb.Expression_Literal_VarChar_:
		return scalar.Const(scalar.TextValue(v.VarChar.Value), scalar.Text)
	case *pb.Expression_Literal_FixedChar:
		return scalar.Const(scalar.TextValue(v.FixedChar), scalar.Text)
	}
	if l.GetTypeVariationReference() != 0 { // it would change the unit
		refuse("the variation %d of a date or time", l.TypeVariationReference)
	}
	return timeLiteral(l)
}

//nolint:staticcheck // producers still write the older literals of times
func timeLiteral(l *pb.Expression_Literal) *scalar.Expr {
	switch v := l.GetLiteralType().(type) {
	case *pb.Expression_Literal_Date:
		return inRange(scalar.DateValue(int64(v.Date)), scalar.Date)
	case *pb.Expression_Literal_Time:
		return inRange(scalar.TimeValue(v.Time), scalar.Time)
	case *pb.Expression_Literal_PrecisionTime_:
		return inRange(scalar.TimeValue(micros(v.PrecisionTime.Value, v.PrecisionTime.Precision)), scalar.Time)
	case *pb.Expression_Literal_Timestamp:
		return inRange(scalar.TimestampValue(v.Timestamp), scalar.Timestamp)
	case *pb.Expression_Literal_TimestampTz:
		return inRange(scalar.TimestampTZValue(v.TimestampTz), scalar.TimestampTZ)
	case *pb.Expression_Literal_PrecisionTimestamp_:
		stamp := v.PrecisionTimestamp
		return inRange(scalar.TimestampValue(micros(stamp.Value, stamp.Precision)), scalar.Timestamp)
	case *pb.Expression_Literal_PrecisionTimestampTz:
		stamp := v.PrecisionTimestampTz
		return inRange(scalar.TimestampTZValue(micros(stamp.Value, stamp.Precision)), scalar.TimestampTZ)
	case *pb.Expression_Literal_IntervalYearToMonth_:
		return intervalLiteral(v.IntervalYearToMonth, nil)
	case *pb.Expression_Literal_IntervalDayToSecond_:
		return intervalLiteral(nil, v.IntervalDayToSecond)
	case *pb.Expression_Literal_IntervalCompound_:
		return intervalLiteral(v.IntervalCompound.IntervalYearToMonth, v.IntervalCompound.IntervalDayToSecond)
	}
	refuse("a literal of type %q", variantOf(l, "literal_type"))
	return nil
}

// inRange returns a date or time as a constant, if it is one that could be written in SQL.
func inRange(v scalar.Value, t scalar.Type) *scalar.Expr {
	parsed, err := scalar.Parse(v.String(), t)
	if err != nil || parsed != v {
		malformed("a %s is out of range", t)
	}
	return scalar.Const(v, t)
}

// micros converts a count of tenths to the power of digits of a second.
func micros(n int64, digits int32) int64 {
	const finest = 12
	if digits < 0 || digits > finest {
		malformed("a time has the precision %d", digits)
	}
	factor := int64(math.Pow10(max(int(digits)-microDigits, microDigits-int(digits))))
	switch {
	case digits > microDigits && n%factor != 0:
		refuse("a time that is finer than a microsecond")
	case digits > microDigits:
		return n / factor
	case n*factor/factor != n:
		malformed("a time is out of range")
	}
	return n * factor
}

//nolint:staticcheck // producers still write microseconds
func intervalLiteral(
	long *pb.Expression_Literal_IntervalYearToMonth, short *pb.Expression_Literal_IntervalDayToSecond,
) *scalar.Expr {
	months := 12*int64(long.GetYears()) + int64(long.GetMonths())
	rest := int64(short.GetSeconds())*microsPerSec + int64(short.GetMicroseconds()) +
		micros(short.GetSubseconds(), short.GetPrecision())
	return scalar.Const(must(scalar.IntervalValue(months, int64(short.GetDays()), rest)), scalar.Interval)
}

func decimalLiteral(d *pb.Expression_Literal_Decimal) *scalar.Expr {
	decimalType(d.Precision, d.Scale)
	if len(d.Value) != decimalBytes {
		malformed("a decimal has %d bytes, and takes %d", len(d.Value), decimalBytes)
	}
	bytes := slices.Clone(d.Value)
	slices.Reverse(bytes)
	coefficient := new(big.Int).SetBytes(bytes)
	if coefficient.Bit(8*decimalBytes-1) == 1 {
		coefficient.Sub(coefficient, decimalModulus())
	}
	digits := coefficient.String() + "e-" + strconv.Itoa(int(d.Scale))
	return scalar.Const(must(scalar.Parse(digits, scalar.Decimal)), scalar.Decimal)
}
