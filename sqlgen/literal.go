package sqlgen

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/weir/weir/scalar"
)

// number returns a numeric literal. A negative one is enclosed where it is an operand, as two minus signs start a
// comment.
func number(digits string) term {
	if digits[0] == '-' {
		return term{sql: digits, form: infix}
	}
	return term{sql: digits, form: computed}
}

func (g *generator) quoted(s string) term {
	if g.dialect.text != nil {
		return term{sql: g.text(g.dialect.text(s)), form: computed}
	}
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
	case g.dialect.Nests(t):
		return g.nestedLiteral(v, t)
	case t.Kind == scalar.KindBool:
		return term{sql: strings.ToUpper(fmt.Sprint(v.Bool())), form: computed}
	case t.Kind == scalar.KindInt && v.Int() != math.MinInt32:
		return number(text)
	case t.IsInteger():
		return number(text).as(g.typeName(t))
	case t.Kind == scalar.KindDecimal:
		return g.decimal(v)
	case t.Kind == scalar.KindText && g.dialect.native && strings.HasSuffix(text, " "):
		return g.quoted(text).as("TEXT") // beside a char(n), a bare literal would lose its blanks
	case t.Kind == scalar.KindText, t.Kind == scalar.KindUnknown:
		return g.quoted(text)
	case t.Kind == scalar.KindInterval && !g.dialect.native:
		return g.interval(v)
	case isTime(t) && !g.dialect.native && (!v.IsFinite() || strings.HasSuffix(text, " BC")):
		template, _ := g.dialect.functions.find("far date", 1)
		if template == "" {
			return g.unsupported("the date %s", text)
		}
		return g.expand(template, g.quoted(text)).as(g.typeName(t.Base()))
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
	case g.dialect.Nests(t):
		return NestedType(t, g.typeName)
	case g.dialect.hasLists && t.IsNested() && !t.IsEnginesList():
		return g.unsupported("the type %s", t).sql
	case t.Kind == scalar.KindOpaque && !opaqueName.MatchString(t.String()):
		return g.quote(t.String())
	case t.Kind == scalar.KindOpaque:
		return g.text(t.String())
	case t.Kind == scalar.KindUnknown:
		t = scalar.Text
	case t == scalar.TimestampNS:
		return cmp.Or(g.dialect.nanosType, t.String())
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
	switch {
	case g.dialect.hasLists && (from.IsNested() || to.IsNested()):
		return g.nestedCast(t, from, to)
	case to.Kind == scalar.KindText:
		return g.castToText(t, from, to)
	case to.RoundsSeconds():
		return g.unsupported("a cast to %s", to)
	case to.Kind == scalar.KindOpaque && from.IsNumeric(): // a type of that name may mean something else there
		return g.unsupported("a cast from %s to %s", from, to)
	case isTime(from) && isTime(to):
		return g.castTime(t, from, to)
	case to == scalar.Decimal:
		return g.toDecimal(t, from)
	case from.Kind == scalar.KindText && to.IsInteger():
		t = g.spell("integer text", from, []term{t})
	case isFloat(from) && to.IsInteger():
		t = g.spell("round", scalar.Double, []term{t})
	case isFloat(from) && to.Kind == scalar.KindDecimal:
		t = g.reliableDigits(t, from)
	case to.IsInteger() && t.scale == floating:
		t = g.expand("round($1)", t)
	case to.Kind == scalar.KindDecimal:
		t = t.written()
	case from.Kind == scalar.KindText && to.Kind != scalar.KindTime && to.Kind != scalar.KindInterval && isTime(to):
		t = g.spell("date text", from, []term{t})
	}
	return t.as(g.typeName(to)).scaled(scaleOf(to))
}

func (g *generator) castToText(t term, from, to scalar.Type) term {
	switch {
	case t.scale == floating:
		t = g.spell("text of a floating decimal", from, []term{t})
	case from.Kind == scalar.KindReal:
		t = g.spell("text", from, []term{t, number("1e6")})
	case from.Kind == scalar.KindDouble:
		t = g.spell("text", from, []term{t, number("1e15")})
	default:
		t = g.spell("text", from, []term{t})
	}
	if to.Precision > 0 {
		t = g.expand("substr($1, 1, $2)", t, number(fmt.Sprint(to.Precision)))
	}
	if to.Padded {
		return g.expand("rtrim($1, ' ')", t)
	}
	return t
}

// result returns a column of the query's result. Trino's client would cut the times that Weir has no type for.
func (g *generator) result(b *block, col scalar.ColID) term {
	if g.typeOf(col).IsBpchar() && !g.dialect.native {
		return g.unsupported("the trailing blanks of column %q, a bpchar that is not cast to text or char(n),",
			g.plan.Columns.Get(col).Name)
	}
	if t := g.typeOf(col); g.dialect.cutsTimes && t.Kind == scalar.KindOpaque && strings.HasPrefix(t.String(), "time") {
		return g.column(b, col).as("VARCHAR")
	}
	if t := g.typeOf(col); g.dialect.Nests(t) && !t.IsEnginesList() {
		return g.partText(g.column(b, col), t)
	}
	return g.column(b, col)
}
