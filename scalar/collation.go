package scalar

import "unique"

// Collation is how the values of a text or an opaque type are ordered and equated. Types tell collations apart by
// pointer, so an engine makes each one once. A text without one is in byte order.
//
// The operands of a comparison have one collation: the binder casts any that has another. So a bare column is only
// ever compared under its own, which is the one that its keys, foreign keys and indexes were declared in.
type Collation struct {
	// Schema and Name are what COLLATE calls it. The default collation of a database has no name.
	Schema, Name string
	// Compare orders two values, given as text. Where it is nil only the engine knows the order.
	Compare func(a, b string) int
	// Deterministic promises that only identical texts are equal.
	Deterministic bool
}

// typeDetail is what few types have. It is interned, which keeps Type small and comparable.
type typeDetail struct {
	name      string
	collation *Collation
}

func (t Type) details() typeDetail {
	if t.detail == (unique.Handle[typeDetail]{}) {
		return typeDetail{}
	}
	return t.detail.Value()
}

// Collation returns the collation of a text or an opaque type, or nil if it has none.
func (t Type) Collation() *Collation { return t.details().collation }

// Collated returns a text or an opaque type with the collation c, or with none if c is nil.
func (t Type) Collated(c *Collation) Type {
	detail := typeDetail{t.details().name, c}
	t.detail = unique.Handle[typeDetail]{}
	if detail != (typeDetail{}) {
		t.detail = unique.Make(detail)
	}
	return t
}

// KnowsOrder reports whether Compare orders the type's values as the engine does.
func (t Type) KnowsOrder() bool {
	if c := t.Collation(); c != nil {
		return c.Compare != nil
	}
	return t.Kind != KindOpaque
}

// KnowsEquality reports whether Compare finds two of the type's values equal just when the engine does.
func (t Type) KnowsEquality() bool { return t.KnowsOrder() || t.EqualMeansSame() }

// EqualMeansSame reports whether no expression can tell equal values apart, as one can 1.0 and 1.00, 0 and -0,
// a month and 30 days, or 'a' and 'A' where case is ignored.
func (t Type) EqualMeansSame() bool {
	if c := t.Collation(); c != nil {
		return c.Deterministic
	}
	switch t.Kind {
	case KindDecimal, KindReal, KindDouble, KindInterval, KindOpaque:
		return false
	}
	return true
}

// Compare is Value.Compare under the type's collation.
func (t Type) Compare(a, b Value) int {
	if c := t.Collation(); c != nil && c.Compare != nil && !a.IsNull() && !b.IsNull() {
		return c.Compare(a.s, b.s)
	}
	return a.Compare(b)
}
