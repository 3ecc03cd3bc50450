package scalar

import "unique"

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
)

// Type is a SQL type. It is comparable with ==.
type Type struct {
	Kind Kind
	// Scale and Precision constrain a decimal; Precision is also a text's greatest length. Zero Precision is no constraint.
	Scale     int16
	Precision int32
	name      unique.Handle[string]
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

// Opaque returns an engine's own type. Weir carries its values as text and draws no conclusion from their order.
func Opaque(name string) Type { return Type{Kind: KindOpaque, name: unique.Make(name)} }

// IsInteger reports whether t is one of the three integer types.
func (t Type) IsInteger() bool { return t.Kind >= KindSmallInt && t.Kind <= KindBigInt }

// IsNumeric reports whether t is an integer, decimal or floating-point type.
func (t Type) IsNumeric() bool { return t.Kind >= KindSmallInt && t.Kind <= KindDouble }
