package scalar

import (
	"strconv"
	"strings"
	"unique"
)

// Kind is a family of types.
type Kind uint8

// The kinds. KindUnknown is the type of a bare NULL, a quoted literal or a parameter until its context decides.
const (
	KindUnknown Kind = iota
	KindBool
	KindSmallInt
	KindInt
	KindBigInt
	KindDecimal
	KindReal
	KindDouble
	KindText
	KindDate
	KindTime
	KindTimestamp
	KindTimestampTZ
	KindInterval
	KindOpaque
	kindAny
)

// Type is a SQL type. It is comparable with ==.
type Type struct {
	Kind Kind
	// Padded makes a text a char(n), whose values are held without trailing blanks.
	Padded bool
	// Scale and Precision constrain a decimal; Precision is also a text's greatest length. Zero Precision
	// is no constraint.
	// A time, timestamp or interval with any other is rounded to Scale digits of a second. A text with a Scale is a
	// varchar of any length. Those of an array are its elements'.
	Scale     int16
	Precision int32
	detail    unique.Handle[typeDetail]
}

// The built-in types, without constraints.
var (
	Unknown     = Type{}
	Bool        = Type{Kind: KindBool}
	SmallInt    = Type{Kind: KindSmallInt}
	Int         = Type{Kind: KindInt}
	BigInt      = Type{Kind: KindBigInt}
	Decimal     = Type{Kind: KindDecimal}
	Real        = Type{Kind: KindReal}
	Double      = Type{Kind: KindDouble}
	Text        = Type{Kind: KindText}
	Date        = Type{Kind: KindDate}
	Time        = Type{Kind: KindTime}
	Timestamp   = Type{Kind: KindTimestamp}
	TimestampTZ = Type{Kind: KindTimestampTZ}
	Interval    = Type{Kind: KindInterval}
)

// Opaque returns an engine's own type. Weir carries its values as text, and draws no conclusion from their order
// unless the type is Collated. Arrays and rows are of such types too: see ArrayOf and Type.WithFields.
func Opaque(name string) Type {
	return Type{Kind: KindOpaque, detail: unique.Make(typeDetail{name: name})}
}

var uuid = Opaque("uuid")

// IsInteger reports whether t is one of the three integer types.
func (t Type) IsInteger() bool { return t.Kind >= KindSmallInt && t.Kind <= KindBigInt }

// IsNumeric reports whether t is an integer, decimal or floating-point type.
func (t Type) IsNumeric() bool { return t.Kind >= KindSmallInt && t.Kind <= KindDouble }

// AnyType is a parameter that takes every type. Where it is the result too, the arguments in its places
// are brought to one type, which Resolve puts in its stead.
var AnyType = Type{Kind: kindAny}

// Base returns t without its precision, scale and padding. It keeps its collation.
func (t Type) Base() Type { return Type{Kind: t.Kind, detail: t.detail} }

// Unsized returns t without its precision and scale.
func (t Type) Unsized() Type { return Type{Kind: t.Kind, Padded: t.Padded, detail: t.detail} }

// RoundsSeconds reports whether t is a time, timestamp or interval that is coarser than a microsecond.
func (t Type) RoundsSeconds() bool {
	return t.Kind >= KindTime && t.Kind <= KindInterval && t.Precision > 0
}

// category returns the preferred kind among those that k converts to implicitly.
func (k Kind) category() Kind {
	switch k {
	case KindSmallInt, KindInt, KindBigInt, KindDecimal, KindReal:
		return KindDouble
	case KindDate, KindTimestamp:
		return KindTimestampTZ
	}
	return k
}

func (k Kind) bits() int {
	switch k {
	case KindSmallInt:
		return 16
	case KindInt, KindReal:
		return 32
	}
	return 64
}

// reliableDigits returns how many decimal digits a floating-point kind always keeps.
func (k Kind) reliableDigits() int {
	if k == KindReal {
		return 6
	}
	return 15
}

var kindNames = [...]string{"unknown", "boolean", "smallint", "integer", "bigint", "numeric", "real",
	"double precision", "text", "date", "time", "timestamp", "timestamptz", "interval", "opaque", "any"}

// String returns the type as SQL. An opaque type's name is returned as it was given.
func (t Type) String() string {
	switch {
	case t.Precision > 0 && t.IsArray():
		return t.Element().String() + arraySuffix
	case t.details().name != "":
		return t.details().name
	case t.Padded && t.Precision == 0:
		return "bpchar"
	case t.Kind == KindText && t.Scale != 0:
		return "varchar"
	case t.Precision == 0:
		return kindNames[t.Kind]
	case t.RoundsSeconds():
		return kindNames[t.Kind] + "(" + strconv.Itoa(int(t.Scale)) + ")"
	case t.Padded:
		return "char(" + strconv.Itoa(int(t.Precision)) + ")"
	case t.Kind == KindText:
		return "varchar(" + strconv.Itoa(int(t.Precision)) + ")"
	}
	return "numeric(" + strconv.Itoa(int(t.Precision)) + "," + strconv.Itoa(int(t.Scale)) + ")"
}

const (
	maxPrecision  = 1000
	maxTextLength = 10 << 20
	secondDigits  = 6
)

// TypeNamed returns the built-in type that PostgreSQL spells so, or false if there is none or the modifiers
// do not suit it. That of an interval is its digits of a second.
func TypeNamed(name string, modifiers ...int) (Type, bool) {
	name = strings.TrimPrefix(strings.ToLower(name), "pg_catalog.")
	t := baseTypeNamed(name)
	if len(modifiers) == 0 || t == Unknown {
		return t, t != Unknown
	}
	size, scale := modifiers[0], 0
	switch {
	case t.Kind == KindDecimal && len(modifiers) <= 2:
		if len(modifiers) == 2 {
			scale = modifiers[1]
		}
		t.Precision, t.Scale = int32(size), int16(scale)
		return t, size >= 1 && size <= maxPrecision && scale >= -maxPrecision && scale <= maxPrecision
	case t.Kind == KindText && name != "text":
		t.Precision, t.Scale = int32(size), 0
		return t, len(modifiers) == 1 && size >= 1 && size <= maxTextLength
	case name == "float":
		if size <= 24 {
			t = Real
		}
		return t, len(modifiers) == 1 && size >= 1 && size <= 53
	case t.Kind >= KindTime && size < secondDigits:
		t.Precision, t.Scale = secondDigits, int16(size)
		return t, len(modifiers) == 1 && size >= 0
	}
	return t, t.Kind >= KindTime
}

func baseTypeNamed(name string) Type {
	switch name {
	case "bool", "boolean":
		return Bool
	case "int2", "smallint", "smallserial", "serial2":
		return SmallInt
	case "int", "int4", "integer", "serial", "serial4":
		return Int
	case "int8", "bigint", "bigserial", "serial8":
		return BigInt
	case "numeric", "decimal", "dec":
		return Decimal
	case "real", "float4":
		return Real
	case "float", "float8", "double", "double precision":
		return Double
	case "text", "name":
		return Text
	case "varchar", "character varying", "char varying", "nchar varying", "national character varying":
		return varchar
	case "char", "character", "bpchar", "nchar", "national character":
		return bpchar
	case "date":
		return Date
	case "time", "time without time zone":
		return Time
	case "timestamp", "timestamp without time zone":
		return Timestamp
	case "timestamp_ns":
		return TimestampNS
	case "timestamptz", "timestamp with time zone":
		return TimestampTZ
	case "interval":
		return Interval
	}
	return Unknown
}
