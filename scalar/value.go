package scalar

// Value is one SQL value. The zero value is NULL. == is identity; Compare is SQL's order.
type Value struct {
	kind Kind
	n    int64
	s    string
}

// Null is the NULL of every type.
var Null Value

// BoolValue returns a boolean.
func BoolValue(b bool) Value {
	if b {
		return Value{kind: KindBool, n: 1}
	}
	return Value{kind: KindBool}
}

// IntValue returns an integer, of any of the three widths.
func IntValue(n int64) Value { return Value{kind: KindBigInt, n: n} }

// TextValue returns a text.
func TextValue(s string) Value { return Value{kind: KindText, s: s} }

// IsNull reports whether v is NULL.
func (v Value) IsNull() bool { return v.kind == KindUnknown }

// Bool reports whether v is TRUE.
func (v Value) Bool() bool { return v.kind == KindBool && v.n != 0 }

// Int returns an integer's value.
func (v Value) Int() int64 { return v.n }

// Text returns a text's value.
func (v Value) Text() string { return v.s }

// Hash is the same for values that compare equal.
func (v Value) Hash() Hash { return Hash(v.n).AddString(v.s) }
