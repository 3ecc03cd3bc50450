package substrait

import (
	"math/big"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/scalar"
)

const (
	maxPrecision = 38
	// quotientPlaces holds the digits that Weir gives a quotient, unless that is below 0.0001.
	quotientPlaces = 20
	microDigits    = 6
	microsPerDay   = 24 * 60 * 60 * microsPerSec
	microsPerSec   = 1_000_000
)

// wireType is the type of a value in a Substrait plan. Unlike Weir's, every decimal has a precision and a scale.
type wireType struct {
	kind             scalar.Kind
	precision, scale int
	// places is the scale that loses none of the digits which Weir computes. For a quotient it is over scale.
	places int
}

var (
	wireBool   = wireType{kind: scalar.KindBool}
	wireInt    = wireType{kind: scalar.KindInt}
	wireBigInt = wireType{kind: scalar.KindBigInt}
	wireDouble = wireType{kind: scalar.KindDouble}
	wireText   = wireType{kind: scalar.KindText}
)

func wireDecimal(precision, scale int) wireType {
	return wireType{scalar.KindDecimal, min(precision, maxPrecision), scale, scale}
}

// toWire returns the counterpart of a type, if it has one.
func toWire(t scalar.Type) (wireType, bool) {
	switch t.Kind {
	case scalar.KindUnknown:
		return wireText, true
	case scalar.KindDecimal:
		precision, scale := int(t.Precision), int(t.Scale)
		return wireDecimal(precision, scale), precision > 0 && precision <= maxPrecision && scale >= 0 && scale <= precision
	case scalar.KindText:
		return wireText, t.EqualMeansSame()
	}
	return wireType{kind: t.Kind}, shortNames[t.Kind] != "" && t != scalar.TimestampNS
}

func wireTypeOf(t scalar.Type) wireType {
	wire, ok := toWire(t)
	switch {
	case ok:
	case t.Kind == scalar.KindText:
		refuse("the collation %s", t.Collation())
	case t == scalar.Decimal:
		refuse("the type numeric without a precision")
	default:
		refuse("the type %s", t)
	}
	return wire
}

// shortNames has the name of each kind in a function's signature.
var shortNames = map[scalar.Kind]string{
	scalar.KindBool: "bool", scalar.KindSmallInt: "i16", scalar.KindInt: "i32", scalar.KindBigInt: "i64",
	scalar.KindDecimal: "dec", scalar.KindReal: "fp32", scalar.KindDouble: "fp64", scalar.KindText: "str",
	scalar.KindDate: "date", scalar.KindTime: "time", scalar.KindTimestamp: "pts", scalar.KindTimestampTZ: "ptstz",
}

func signatureOf(args []value) string {
	return strings.Join(mapped(args, func(v value) string { return shortNames[v.typ.kind] }), "_")
}

func (t wireType) isInteger() bool { return scalar.Type{Kind: t.kind}.IsInteger() }

// asDecimal returns the decimal type that holds every value of an integer or decimal one.
func (t wireType) asDecimal() wireType {
	digits := map[scalar.Kind]int{scalar.KindSmallInt: 5, scalar.KindInt: 10, scalar.KindBigInt: 19}
	if t.isInteger() {
		return wireDecimal(digits[t.kind], 0)
	}
	return t
}

// commonType returns the type that holds the values of all the given ones, which are of one family.
func commonType(types []wireType) wireType {
	common := types[0]
	if !slices.ContainsFunc(types, func(t wireType) bool { return t != common }) {
		return common
	}
	whole, places := 0, 0
	for _, t := range types {
		common.kind, t = max(common.kind, t.kind), t.asDecimal()
		whole, places = max(whole, t.precision-t.scale), max(places, t.places)
	}
	if common.kind != scalar.KindDecimal {
		return wireType{kind: common.kind}
	}
	if places > maxPrecision {
		refuse("a decimal of %d places", places)
	}
	return wireDecimal(whole+places, places)
}

// decimalResult returns the type that Substrait's rules give the result of arithmetic on decimals.
func decimalResult(function string, a, b wireType) wireType {
	const leastScale = 6
	wholeA, wholeB := a.precision-a.scale, b.precision-b.scale
	scale, places := max(a.scale, b.scale), max(a.places, b.places)
	precision := scale + max(wholeA, wholeB) + 1
	switch function {
	case "multiply":
		precision, scale, places = a.precision+b.precision+1, a.scale+b.scale, a.places+b.places
	case "divide":
		scale, places = max(leastScale, a.scale+b.precision+1), max(places, quotientPlaces)
		precision = wholeA + b.precision + scale
	case "modulus":
		precision = min(wholeA, wholeB) + scale
	}
	if precision > maxPrecision {
		scale = max(scale-(precision-maxPrecision), min(scale, leastScale))
	}
	return wireType{scalar.KindDecimal, min(precision, maxPrecision), scale, places}
}

// message returns the type as a nullable one. A consumer may refuse a plan that promises more than its own tables do.
func (t wireType) message() *pb.Type {
	const n = pb.Type_NULLABILITY_NULLABLE
	out := &pb.Type{}
	switch t.kind {
	case scalar.KindBool:
		out.Kind = &pb.Type_Bool{Bool: &pb.Type_Boolean{Nullability: n}}
	case scalar.KindSmallInt:
		out.Kind = &pb.Type_I16_{I16: &pb.Type_I16{Nullability: n}}
	case scalar.KindInt:
		out.Kind = &pb.Type_I32_{I32: &pb.Type_I32{Nullability: n}}
	case scalar.KindBigInt:
		out.Kind = &pb.Type_I64_{I64: &pb.Type_I64{Nullability: n}}
	case scalar.KindDecimal:
		out.Kind = &pb.Type_Decimal_{
			Decimal: &pb.Type_Decimal{Precision: int32(t.precision), Scale: int32(t.scale), Nullability: n},
		}
	case scalar.KindReal:
		out.Kind = &pb.Type_Fp32{Fp32: &pb.Type_FP32{Nullability: n}}
	case scalar.KindDouble:
		out.Kind = &pb.Type_Fp64{Fp64: &pb.Type_FP64{Nullability: n}}
	case scalar.KindDate:
		out.Kind = &pb.Type_Date_{Date: &pb.Type_Date{Nullability: n}}
	case scalar.KindTime:
		out.Kind = &pb.Type_Time_{Time: &pb.Type_Time{Nullability: n}}
	case scalar.KindTimestamp:
		out.Kind = &pb.Type_PrecisionTimestamp_{
			PrecisionTimestamp: &pb.Type_PrecisionTimestamp{Precision: microDigits, Nullability: n},
		}
	case scalar.KindTimestampTZ:
		out.Kind = &pb.Type_PrecisionTimestampTz{
			PrecisionTimestampTz: &pb.Type_PrecisionTimestampTZ{Precision: microDigits, Nullability: n},
		}
	default:
		out.Kind = &pb.Type_String_{String_: &pb.Type_String{Nullability: n}}
	}
	return out
}

func null(t wireType) value {
	return literalValue(&pb.Expression_Literal{LiteralType: &pb.Expression_Literal_Null{Null: t.message()}}, t)
}

func literalValue(l *pb.Expression_Literal, t wireType) value {
	return value{&pb.Expression{RexType: &pb.Expression_Literal_{Literal: l}}, t}
}

func text(s string) value { return constant(scalar.TextValue(s), scalar.Text) }

func constant(v scalar.Value, t scalar.Type) value {
	switch {
	case v.IsNull() && t == scalar.Decimal:
		return null(wireDecimal(1, 0))
	case v.IsNull():
		return null(wireTypeOf(t))
	case !v.IsFinite() && t.Kind != scalar.KindReal && t.Kind != scalar.KindDouble:
		refuse("the %s %s", t, v)
	case t.Kind == scalar.KindDecimal:
		return decimalConstant(v)
	}
	wire, l := wireTypeOf(t), &pb.Expression_Literal{}
	stamp := &pb.Expression_Literal_PrecisionTimestamp{Precision: microDigits, Value: v.Int()}
	switch wire.kind {
	case scalar.KindBool:
		l.LiteralType = &pb.Expression_Literal_Boolean{Boolean: v.Bool()}
	case scalar.KindSmallInt:
		l.LiteralType = &pb.Expression_Literal_I16{I16: int32(v.Int())}
	case scalar.KindInt:
		l.LiteralType = &pb.Expression_Literal_I32{I32: int32(v.Int())}
	case scalar.KindBigInt:
		l.LiteralType = &pb.Expression_Literal_I64{I64: v.Int()}
	case scalar.KindReal:
		l.LiteralType = &pb.Expression_Literal_Fp32{Fp32: float32(v.Float())}
	case scalar.KindDouble:
		l.LiteralType = &pb.Expression_Literal_Fp64{Fp64: v.Float()}
	case scalar.KindDate:
		l.LiteralType = &pb.Expression_Literal_Date{Date: int32(v.Int())}
	case scalar.KindTime:
		l.LiteralType = &pb.Expression_Literal_Time{Time: v.Int()}
	case scalar.KindTimestamp:
		l.LiteralType = &pb.Expression_Literal_PrecisionTimestamp_{PrecisionTimestamp: stamp}
	case scalar.KindTimestampTZ:
		l.LiteralType = &pb.Expression_Literal_PrecisionTimestampTz{PrecisionTimestampTz: stamp}
	default:
		l.LiteralType = &pb.Expression_Literal_String_{String_: v.Text()}
	}
	return literalValue(l, wire)
}

const decimalBytes = 16

// decimalModulus turns a negative coefficient into its two's complement, and back.
func decimalModulus() *big.Int { return new(big.Int).Lsh(big.NewInt(1), 8*decimalBytes) }

func decimalConstant(v scalar.Value) value {
	whole, fraction, _ := strings.Cut(v.String(), ".")
	precision := max(len(strings.TrimLeft(whole, "-0"))+len(fraction), 1)
	coefficient, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok || precision > maxPrecision {
		refuse("the number %.50s, which has over %d digits,", v, maxPrecision)
	}
	bytes := coefficient.Mod(coefficient, decimalModulus()).FillBytes(make([]byte, decimalBytes))
	slices.Reverse(bytes)
	decimal := &pb.Expression_Literal_Decimal{Value: bytes, Precision: int32(precision), Scale: int32(len(fraction))}
	return literalValue(&pb.Expression_Literal{LiteralType: &pb.Expression_Literal_Decimal_{Decimal: decimal}},
		wireDecimal(precision, len(fraction)))
}

// intervalSteps returns an interval as the literals to add one after the other, by their names in a signature.
func intervalSteps(v scalar.Value) (names []string, steps []value) {
	months, days, micros := v.Interval()
	if months != 0 {
		l := &pb.Expression_Literal_IntervalYearToMonth{Years: int32(months / 12), Months: int32(months % 12)}
		literal := &pb.Expression_Literal{LiteralType: &pb.Expression_Literal_IntervalYearToMonth_{IntervalYearToMonth: l}}
		names, steps = append(names, "iyear"), append(steps, literalValue(literal, wireType{}))
	}
	if days != 0 || micros != 0 {
		l := &pb.Expression_Literal_IntervalDayToSecond{
			Days: int32(days + micros/microsPerDay), Seconds: int32(micros % microsPerDay / microsPerSec),
			Subseconds:    micros % microsPerSec,
			PrecisionMode: &pb.Expression_Literal_IntervalDayToSecond_Precision{Precision: microDigits},
		}
		literal := &pb.Expression_Literal{LiteralType: &pb.Expression_Literal_IntervalDayToSecond_{IntervalDayToSecond: l}}
		names, steps = append(names, "iday"), append(steps, literalValue(literal, wireType{}))
	}
	return names, steps
}
