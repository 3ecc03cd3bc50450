package scalar

import (
	"strings"
	"unique"
)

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

	byBytes bool
	letters letters
}

// String returns the collation's name as SQL.
func (c *Collation) String() string {
	switch {
	case c == nil || c.Name == "":
		return `"default"`
	case c.Schema == "" || c.Schema == "pg_catalog":
		return QuoteIdent(c.Name)
	}
	return QuoteIdent(c.Schema) + "." + QuoteIdent(c.Name)
}

func inByteOrder(name string, l letters) *Collation {
	return &Collation{
		Schema: "pg_catalog", Name: name, Compare: strings.Compare, Deterministic: true, byBytes: true, letters: l,
	}
}

var builtinCollations = map[string]*Collation{
	"C":               inByteOrder("C", onlyASCII),
	"POSIX":           inByteOrder("POSIX", onlyASCII),
	"ucs_basic":       inByteOrder("ucs_basic", onlyASCII),
	"pg_c_utf8":       inByteOrder("pg_c_utf8", simpleUnicode),
	"pg_unicode_fast": inByteOrder("pg_unicode_fast", knownOnASCII),
}

// BuiltinCollation returns the one of PostgreSQL's collations in byte order that has a name, such as "C", or nil.
// A copy under another name behaves as it does.
func BuiltinCollation(name string) *Collation { return builtinCollations[name] }

// typeDetail is what few types have. It is interned, which keeps Type small and comparable.
type typeDetail struct {
	name      string
	collation *Collation
	// fields are those of a row, or of the rows in an array.
	fields unique.Handle[fieldList]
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
	if c == t.Collation() {
		return t
	}
	detail := t.details()
	detail.collation = c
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

// InByteOrder reports whether t is a text that is ordered by its bytes.
func (t Type) InByteOrder() bool {
	c := t.Collation()
	return t.Kind == KindText && (c == nil || c.byBytes)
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

// SharesEquality reports whether values of two types are equal under the one just when they are under the other.
// If not, a foreign key between them does not say what a join finds.
func (t Type) SharesEquality(o Type) bool {
	if t.Kind != KindText && t.Kind != KindOpaque && o.Kind != KindText && o.Kind != KindOpaque {
		return true
	}
	return t.sameBase(o) && t.Padded == o.Padded && (t.detail == o.detail || t.EqualMeansSame() && o.EqualMeansSame())
}

// Compare is Value.Compare under the type's collation. Arrays and rows compare by their parts.
func (t Type) Compare(a, b Value) int {
	switch c := t.Collation(); {
	case a.IsNull() || b.IsNull():
	case t.IsNested():
		return t.compareNested(a, b)
	case c != nil && c.Compare != nil:
		return c.Compare(a.s, b.s)
	}
	return a.Compare(b)
}

// Hash is the same for values that Compare finds equal. Where a collation decides that, there is nothing to hash.
func (t Type) Hash(v Value) Hash {
	if t.Collation() != nil && !t.EqualMeansSame() {
		return 0
	}
	if t.IsNested() && !v.IsNull() {
		return t.hashNested(v)
	}
	return v.Hash()
}
