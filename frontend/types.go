package frontend

import (
	"errors"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/oliphant"
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/scalar"
)

func (b *binder) cast(s *scope, c *ast.TypeCast) *scalar.Expr {
	t, value := b.namedType(c.TypeName)
	if t.Kind == scalar.KindOpaque {
		b.refuseMisspelling(c.TypeName)
	}
	var e *scalar.Expr
	switch array := c.Arg.GetAArrayExpr(); {
	case array != nil && c.TypeName.ArrayBounds != nil:
		e = b.array(s, array, c.TypeName)
	case c.Arg.GetRowExpr() != nil && value.IsRow():
		e = b.rowOf(value, exprsOf(b.rowOperands(s, c.Arg)))
	default:
		e = b.expr(s, c.Arg)
	}
	b.pos(locationOf(c.Arg))
	if t.Kind != scalar.KindInterval || c.TypeName.Typmods == nil {
		converted := b.convert(e, t, value)
		if converted.Op() == scalar.OpCast && e.Type().Kind == scalar.KindTimestamp {
			converted = converted.At(b.here()) // sqlgen tells it from an implicit one
		}
		return b.checked(s, converted, b.checksOf(c.TypeName))
	}
	field := intervalField(c.TypeName.Typmods[0].GetAConst().GetIval().GetIval())
	if e.Op() != scalar.OpConst || e.Type() != scalar.Unknown || e.Value().IsNull() || isForSession(e) {
		e = b.must(scalar.Cast(e, t))
		if field == "" || field == "second" {
			return e
		}
		return b.apply("date_trunc", -1, scalar.Literal(scalar.TextValue(field)), e)
	}
	v, err := scalar.ParseInterval(e.Value().Text(), field)
	check(b.here(), err)
	return b.must(scalar.Cast(scalar.Const(v, scalar.Interval), t))
}

// isForSession reports whether the session must read an interval's literal, in which every number has its unit.
func isForSession(literal *scalar.Expr) bool {
	text := strings.TrimSpace(literal.Value().Text())
	if !strings.Contains(text, ":") && strings.TrimRight(text, "0123456789.") != text {
		return false
	}
	e, err := scalar.Cast(literal, scalar.Interval)
	return err == nil && e.Traits().Has(scalar.Stable)
}

// convert casts e to a type, and gives the result the type that it computes as: a domain's base type, or an opaque
// type without the modifiers, which must not cut the literals that the result meets.
func (b *binder) convert(e *scalar.Expr, named, value scalar.Type) *scalar.Expr {
	from := e.Type()
	if function.Is(e, function.RowName) && value.IsRow() {
		return b.rowOf(value, e.Args())
	}
	if value == scalar.Record && from.IsRow() {
		return e
	}
	if b.resolver != nil {
		if own := b.resolver.Cast(from, named); own != nil {
			e = b.plainCall(own, []*scalar.Expr{e}, b.here())
		}
	}
	c := from.Collation()
	if from.Kind == scalar.KindOpaque && value.Kind == scalar.KindText && c != nil && c.Name != "" {
		// The same collation, as it applies to text.
		c, _ = b.findCollation(catalog.Name{Schema: c.Schema, Name: c.Name})
		from = scalar.Text.Collated(c)
	}
	if named != value {
		e = b.must(scalar.Cast(e, named))
		if b.resolver != nil {
			if own := b.resolver.Cast(named, value); own != nil {
				e = scalar.Call(own, e)
			}
		}
	}
	return b.asNamedRow(b.must(scalar.Cast(e, b.withDefaultType(keepingCollation(value, from)))))
}

// shareType prepares n values for a common type, by the implicit casts that scalar does not know: a citext beside a
// text becomes one.
func (b *binder) shareType(n int, at func(i int) **scalar.Expr) {
	var common scalar.Type
	mixed := false
	for i := range n {
		switch t := (*at(i)).Type(); {
		case common == scalar.Unknown:
			common = t
		case common.IsArray():
			*at(i) = b.asArray(*at(i))
		case function.Yields(t, common):
			mixed = true
		case function.Yields(common, t):
			common, mixed = t, true
		}
	}
	for i := 0; mixed && i < n; i++ {
		if e := at(i); function.Yields((*e).Type(), common) {
			*e = b.convert(*e, common.Unsized(), common.Unsized())
		}
	}
}

// keepingCollation returns the type of a cast, which has the collation of its argument unless it names one itself.
func keepingCollation(to, from scalar.Type) scalar.Type {
	switch c := to.Collation(); {
	case c != nil && c.Name != "", from.Collation() == nil:
	case to.Kind == scalar.KindText && from.Kind == scalar.KindText, to.Collated(nil) == from.Collated(nil):
		return to.Collated(from.Collation())
	}
	return to
}

func (b *binder) withDefaultType(t scalar.Type) scalar.Type {
	if t.Kind == scalar.KindText && t.Collation() == nil {
		return t.Collated(b.collation)
	}
	return t
}

// refuseMisspelling fails on an undeclared type that is nearly a built-in one. Any other is taken as the engine's own.
func (b *binder) refuseMisspelling(n *ast.TypeName) {
	name := stringOf(last(n.Names))
	_, known := scalar.TypeNamed(name)
	enginesOwn := []string{
		"char", "inet", "timetz", "timestamp_s", "timestamp_ms", "timestamp_ns", "ubigint", "uinteger", "usmallint",
	}
	if r, _ := b.catalog.Relation(catalog.Name{Name: name}); r != nil || function.Knows(scalar.Opaque(name)) {
		return
	}
	if known || len(n.Names) > 1 || slices.Contains(enginesOwn, name) || b.catalog.Functions(name) != nil {
		return
	}
	if _, _, found := b.sourceType(spell(writtenName(n.Names))); found {
		return
	}
	builtIn := []string{
		"bigint", "boolean", "date", "decimal", "int", "integer", "interval", "numeric", "real", "smallint", "text",
		"time", "timestamp", "timestamptz", "varchar",
	}
	if suggest.Nearest(name, builtIn) != "" {
		failUnknown(b.pos(n.Location), name, builtIn, "type %q does not exist", name)
	}
}

// dropsFields reports whether a name is that of an interval whose finest field is above the second.
func dropsFields(n *ast.TypeName) bool {
	if n.Typmods == nil || stringOf(last(n.Names)) != "interval" {
		return false
	}
	field := intervalField(n.Typmods[0].GetAConst().GetIval().GetIval())
	return field != "" && field != "second"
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

// typeOf returns the type of a column that is declared with a type's name.
func (b *binder) typeOf(n *ast.TypeName) scalar.Type {
	_, value := b.namedType(n)
	return b.withDefaultType(value)
}

// signatureType returns the type of a function's parameter or result, which takes any size and collation.
func (b *binder) signatureType(n *ast.TypeName) scalar.Type { return b.typeOf(n).Base().Collated(nil) }

// namedType returns the type that a name spells, and the one that its values compute as.
func (b *binder) namedType(n *ast.TypeName) (named, value scalar.Type) {
	n = b.withBrackets(n)
	named, value = b.elementType(n)
	if n.ArrayBounds == nil {
		return named, value
	}
	if named.Kind == scalar.KindInterval && n.Typmods != nil {
		unsupported(b.pos(n.Location), "an array of intervals with fields or a precision")
	}
	_, array, found := b.sourceType(spell(writtenName(n.Names)) + "[]")
	if !found || named.Kind != scalar.KindOpaque {
		array = scalar.ArrayOf(value)
	}
	if n.Typmods == nil || named.Kind != scalar.KindOpaque {
		return array, array
	}
	return scalar.Opaque(named.String() + "[]"), array
}

// withBrackets returns text[] for _text, which is the catalog's name for it. A server knows such names itself.
func (b *binder) withBrackets(n *ast.TypeName) *ast.TypeName {
	element, isArray := strings.CutPrefix(stringOf(last(n.Names)), "_")
	if !isArray || b.resolver != nil || b.findDomain(n.Names) != nil {
		return n
	}
	names := append(slices.Clone(n.Names[:len(n.Names)-1]), oliphant.MakeStrNode(element))
	if _, builtin := scalar.TypeNamed(element); !builtin && !function.Knows(scalar.Opaque(element)) && b.findDomain(names) == nil {
		return n
	}
	return &ast.TypeName{Names: names, Typmods: n.Typmods, ArrayBounds: []*ast.Node{{}}, Location: n.Location}
}

// elementType is namedType without any brackets. A type that Weir does not know is opaque.
func (b *binder) elementType(n *ast.TypeName) (named, value scalar.Type) {
	written := writtenName(n.Names)
	_, builtin := scalar.TypeNamed(written.Name)
	// The keyword char arrives as bpchar. In quotes it is a type of one byte.
	builtin = builtin && mayBeBuiltin(written) && written.Name != "char" &&
		written.Name == strings.ToLower(written.Name)
	found := false
	if b.resolver != nil && (!builtin || written.Schema == "" || written.Name == "name") {
		named, value, found = b.sourceType(spell(written))
	}
	switch {
	case found && named.Kind == scalar.KindOpaque:
	case builtin:
		t := b.builtinType(n)
		return t, t
	default:
		name := dottedName(n.Names)
		if f := b.findDomain(n.Names); f != nil {
			return f.Result, f.Result
		}
		if r, _ := b.catalog.Relation(name); r != nil && !function.Knows(scalar.Opaque(spell(name))) {
			if t := knownColumns(r); t != nil {
				return rowType(t), rowType(t)
			}
		}
		written, named = name, scalar.Opaque(spell(name))
		if name == (catalog.Name{Name: jsonType.String()}) { // a keyword, which spell would quote
			named = jsonType
		}
		value = named
	}
	if n.Typmods != nil {
		named = scalar.Opaque(spell(written) + "(" + strings.Join(b.modifiers(n), ",") + ")")
	}
	return named, value
}

func (b *binder) sourceType(spelling string) (named, value scalar.Type, found bool) {
	if b.resolver == nil {
		return named, value, false
	}
	named, value, err := b.resolver.Type(spelling)
	if !errors.Is(err, catalog.ErrNotFound) {
		check(b.here(), err)
	}
	return named, value, err == nil
}

func spell(name catalog.Name) string {
	if name.Schema == "" {
		return scalar.QuoteIdent(name.Name)
	}
	return scalar.QuoteIdent(name.Schema) + "." + scalar.QuoteIdent(name.Name)
}

func (b *binder) builtinType(n *ast.TypeName) scalar.Type {
	name, written := stringOf(last(n.Names)), n.Typmods
	if name == "interval" && written != nil {
		written = written[1:] // the first holds its fields
	}
	var modifiers []int
	for _, m := range written {
		modifiers = append(modifiers, int(m.GetAConst().GetIval().GetIval()))
	}
	t, ok := scalar.TypeNamed(name, modifiers...)
	if !ok {
		fail(b.pos(n.Location), "invalid length, precision or scale for type %s", name)
	}
	return t
}

// modifiers returns those of an opaque type as SQL.
func (b *binder) modifiers(n *ast.TypeName) []string {
	texts := make([]string, len(n.Typmods))
	for i, m := range n.Typmods {
		switch c := m.GetAConst(); {
		case c.GetIval() != nil:
			texts[i] = strconv.Itoa(int(c.GetIval().Ival))
		case c.GetSval() != nil:
			texts[i] = scalar.QuoteLiteral(c.GetSval().Sval)
		case bareName(m) != "":
			texts[i] = scalar.QuoteLiteral(bareName(m))
		default:
			fail(b.pos(n.Location), "type modifiers must be simple constants or identifiers")
		}
	}
	return texts
}

func isSerial(n *ast.TypeName) bool {
	name := dottedName(n.Names).String()
	_, known := scalar.TypeNamed(name)
	return known && strings.Contains(name, "serial")
}
