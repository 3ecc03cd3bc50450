package sqlgen

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/weir/weir/scalar"
)

// number returns a numeric literal. A negative one is enclosed where it is an operand, as two minus signs start a comment.
func number(digits string) term {
	if digits[0] == '-' {
		return term{sql: digits, form: infix}
	}
	return term{sql: digits, form: computed}
}

func (g *generator) quoted(s string) term {
	if g.dialect.native && strings.Contains(s, `\`) {
		// This form reads alike whatever standard_conforming_strings is.
		return term{sql: "E" + g.text(scalar.QuoteLiteral(strings.ReplaceAll(s, `\`, `\\`))), form: computed}
	}
	return term{sql: g.text(scalar.QuoteLiteral(s)), form: computed}
}

// constant writes a value so that the engine gives it type t.
func (g *generator) constant(v scalar.Value, t scalar.Type) term {
	return g.collate(g.literal(v, t), nil, t)
}

func (g *generator) literal(v scalar.Value, t scalar.Type) term {
	switch text := v.String(); {
	case v.IsNull():
		return term{sql: "NULL"}.as(g.typeName(t))
	case t.Kind == scalar.KindBool:
		return term{sql: strings.ToUpper(fmt.Sprint(v.Bool())), form: computed}
	case t.Kind == scalar.KindInt && v.Int() != math.MinInt32:
		return number(text)
	case t.IsInteger():
		return number(text).as(g.typeName(t))
	case t.Kind == scalar.KindDecimal:
		return g.decimal(text)
	case t.Kind == scalar.KindText && g.dialect.native && strings.HasSuffix(text, " "):
		return g.quoted(text).as("TEXT") // beside a char(n), a bare literal would lose its blanks
	case t.Kind == scalar.KindText, t.Kind == scalar.KindUnknown:
		return g.quoted(text)
	case t.Kind == scalar.KindInterval && !g.dialect.native:
		if literal := g.dialect.interval(v.Interval()); literal != "" {
			return term{sql: literal, form: computed}
		}
		return g.unsupported("the interval %s", text)
	case t.Kind != scalar.KindOpaque && strings.HasSuffix(text, " BC") && !g.dialect.native:
		return g.unsupported("the date %s", text)
	case t.Kind == scalar.KindTimestampTZ:
		return g.quoted(strings.Replace(text, "+00", "+00:00", 1)).as(g.typeName(t))
	default:
		return g.quoted(text).as(g.typeName(t.Base()))
	}
}

// opaqueName matches the name of a type that can do nothing but name a type: words, quoted names and lists of labels.
var opaqueName = regexp.MustCompile(`^(\w|"[^"]+"|[. ]\w|\."[^"]+"|\[\d*\]|\((\w|[ ,]|'[^'\\]*')*\))+$`)

func (g *generator) typeName(t scalar.Type) string {
	switch {
	case t.Kind == scalar.KindOpaque && !opaqueName.MatchString(t.String()):
		return g.quote(t.String())
	case t.Kind == scalar.KindOpaque:
		return g.text(t.String())
	case t.Kind == scalar.KindUnknown:
		t = scalar.Text
	case t.RoundsSeconds() && !g.dialect.native:
		t = t.Base()
	case t == scalar.Decimal && !g.dialect.native:
		return decimalType(1, 0)
	case t.Kind == scalar.KindDecimal && !g.dialect.native:
		if t.Precision > maxDigits || t.Scale < 0 || int32(t.Scale) > t.Precision {
			g.unsupported("the type %s", t)
		}
		return decimalType(int(t.Precision), scale(t.Scale))
	}
	return cmp.Or(g.dialect.types[t.Kind], g.dialect.builtinName(strings.ToUpper(t.String())))
}

func (g *generator) cast(t term, from, to scalar.Type) term {
	if g.dialect.native {
		return t.as(g.typeName(to))
	}
	isFloat := from.Kind == scalar.KindReal || from.Kind == scalar.KindDouble
	switch {
	case to.Kind == scalar.KindText:
		if t = g.spell("text", from, []term{g.snapped(t)}); to.Precision > 0 {
			t = g.expand("substr($1, 1, $2)", t, number(fmt.Sprint(to.Precision)))
		}
		if to.Padded {
			return g.expand("rtrim($1, ' ')", t)
		}
		return t
	case to.RoundsSeconds():
		return g.unsupported("a cast to %s", to)
	case to == scalar.Decimal:
		return g.toDecimal(t, from)
	case isFloat && to.IsInteger():
		t = g.spell("round", scalar.Double, []term{t})
	case isFloat && to.Kind == scalar.KindDecimal:
		t = g.exact(t.scaled(floating))
	case to.IsInteger(), to.Kind == scalar.KindDecimal:
		t = g.exact(t)
	case to.Kind == scalar.KindDate && from.Kind == scalar.KindText:
		t = g.expand("trim($1)", t)
	}
	return t.as(g.typeName(to)).scaled(scaleOf(to))
}
