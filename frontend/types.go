package frontend

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/scalar"
)

func (b *binder) cast(s *scope, c *ast.TypeCast) *scalar.Expr {
	e, t := b.expr(s, c.Arg), b.typeOf(c.TypeName)
	if t.Kind == scalar.KindOpaque {
		b.refuseMisspelling(c.TypeName)
	}
	if b.pos(locationOf(c.Arg)); t != scalar.Interval || c.TypeName.Typmods == nil {
		return b.must(scalar.Cast(e, t))
	}
	field := intervalField(c.TypeName.Typmods[0].GetAConst().GetIval().GetIval())
	if e.Op() != scalar.OpConst || e.Type() != scalar.Unknown || e.Value().IsNull() {
		if e = b.must(scalar.Cast(e, t)); field == "" || field == "second" {
			return e
		}
		return b.apply("date_trunc", -1, scalar.Literal(scalar.TextValue(field)), e)
	}
	v, err := scalar.ParseInterval(e.Value().Text(), field)
	check(b.here(), err)
	return scalar.Const(v, t)
}

// refuseMisspelling fails on an undeclared type that is nearly a built-in one. Any other is taken as the engine's own.
func (b *binder) refuseMisspelling(n *ast.TypeName) {
	name := stringOf(last(n.Names))
	_, known := scalar.TypeNamed(name)
	enginesOwn := []string{"inet", "timetz", "timestamp_s", "timestamp_ms", "timestamp_ns", "ubigint", "uinteger", "usmallint"}
	if known || len(n.Names) > 1 || slices.Contains(enginesOwn, name) || b.catalog.Functions(name) != nil {
		return
	}
	builtIn := []string{"bigint", "boolean", "date", "decimal", "int", "integer", "interval", "numeric", "real", "smallint",
		"text", "time", "timestamp", "timestamptz", "varchar"}
	if suggest.Nearest(name, builtIn) != "" {
		failUnknown(b.pos(n.Location), name, builtIn, "type %q does not exist", name)
	}
}

// intervalField returns the finest field of an interval's qualifier, whose mask has a bit for each.
func intervalField(mask int32) string {
	const month = 1 << 1 // the one field whose bit is below that of a coarser one
	switch highest := bits.Len32(uint32(mask)) - 1; {
	case highest > 12:
		return ""
	case highest <= 2 && mask&month != 0:
		return "month"
	default:
		return [...]string{2: "year", 3: "day", 10: "hour", 11: "minute", 12: "second"}[highest]
	}
}

// typeOf returns the type that a name spells. One that Weir does not know is opaque.
func (b *binder) typeOf(n *ast.TypeName) scalar.Type {
	t := b.elementType(n)
	if n.ArrayBounds != nil {
		return scalar.Opaque(t.String() + "[]")
	}
	return t
}

func (b *binder) elementType(n *ast.TypeName) scalar.Type {
	name := dottedName(n.Names)
	if _, known := scalar.TypeNamed(name.String()); known {
		var modifiers []int
		for _, m := range n.Typmods {
			modifiers = append(modifiers, int(m.GetAConst().GetIval().GetIval()))
		}
		t, ok := scalar.TypeNamed(name.Name, modifiers...)
		if !ok {
			fail(b.pos(n.Location), "invalid length, precision or scale for type %s", name)
		}
		return t
	}
	for _, f := range b.catalog.Functions(name.String()) {
		if _, ok := f.Body.(domain); ok {
			return f.Result
		}
	}
	if name.Schema == "" {
		return scalar.Opaque(scalar.QuoteIdent(name.Name))
	}
	return scalar.Opaque(scalar.QuoteIdent(name.Schema) + "." + scalar.QuoteIdent(name.Name))
}

// domain is the body of the function that casts to a domain or enum, which is how a catalog remembers the type.
type domain string

func (d domain) String() string { return string(d) }

func isSerial(n *ast.TypeName) bool {
	name := dottedName(n.Names).String()
	_, known := scalar.TypeNamed(name)
	return known && strings.Contains(name, "serial")
}
