package sqlgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// Weir's decimals have any size, and their quotients at least 16 significant digits. On DuckDB and Trino they have 38
// digits, at a scale that is fixed before the query runs. So each term records its scale, and casts keep the engine
// from dropping digits. What has no fixed scale is computed in double precision, as the engine would: see fraction.

// scale is the number of places that the engine gives a decimal term. It is zero for other types.
type scale int

const (
	// floating is a decimal that the engine holds in double precision.
	floating scale = -1
	// unknownScale is exact, but only the engine knows to how many places.
	unknownScale scale = -2

	maxDigits = 38
	// maxScale leaves 14 digits before the point.
	maxScale scale = 24
	// quotientScale is the number of places of a quotient that is not floating, which PostgreSQL's has down to 0.0001.
	quotientScale scale = 20
	// doubleScale holds the digits of most doubles.
	doubleScale scale = 18
)

func scaleOf(t scalar.Type) scale {
	if t == scalar.Decimal {
		return unknownScale
	}
	if t.Kind != scalar.KindDecimal {
		return 0
	}
	return scale(max(t.Scale, 0))
}

func decimalType(precision int, s scale) string { return fmt.Sprintf("DECIMAL(%d,%d)", precision, s) }

func (t term) atScale(s scale) term { return t.as(decimalType(maxDigits, s)).scaled(s) }

func (t term) floated() term {
	if t.scale == floating {
		return t
	}
	return cmp.Or(t.integer, &t).as("DOUBLE").scaled(floating)
}

func (g *generator) decimal(v scalar.Value) term {
	text := v.String()
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	switch digits := len(whole) + len(fraction); {
	case g.dialect.native && fraction == "":
		return g.quoted(text).as("NUMERIC")
	case !v.IsFinite():
		return g.unsupported("the numeric %s", text)
	case digits > maxDigits && !g.dialect.native:
		return g.quoted(text).floated()
	case fraction == "":
		return literalFraction(g.quoted(text).as(decimalType(digits, 0)), v)
	}
	return literalFraction(number(text).scaled(scale(len(fraction))), v)
}

func (g *generator) toDecimal(t term, from scalar.Type) term {
	switch from.Kind {
	case scalar.KindDecimal:
		return t
	case scalar.KindSmallInt, scalar.KindInt:
		decimal := t.as(decimalType(10, 0))
		decimal.integer = &t
		return decimal
	case scalar.KindBigInt:
		return t.as(decimalType(19, 0))
	case scalar.KindReal, scalar.KindDouble:
		t = g.reliableDigits(t, from)
	case scalar.KindText:
		t = g.spell("short number", from, []term{t})
	}
	return t.as("DOUBLE").scaled(floating)
}

// reliableDigits returns as text the digits that PostgreSQL keeps when it makes a floating-point number a decimal.
func (g *generator) reliableDigits(t term, from scalar.Type) term {
	if from.Kind == scalar.KindReal {
		return g.spell("digits of a real", from, []term{t})
	}
	return g.spell("digits", from, []term{t})
}

// written returns a floating decimal as the shortest text that stands for it, which the engine can round without the
// error of a binary fraction. It leaves any other as it is.
func (t term) written() term {
	if t.scale != floating {
		return t
	}
	return t.as("VARCHAR")
}

// commonScale returns the scale that holds all the terms.
func commonScale(list []term) scale {
	common := scale(0)
	for _, t := range list {
		switch {
		case t.scale == floating:
			return floating
		case t.scale == unknownScale || common == unknownScale:
			common = unknownScale
		default:
			common = max(common, t.scale)
		}
	}
	return common
}

// align brings terms that are alternatives for one value to one scale, and returns it.
// Left to itself, DuckDB gives up places to keep digits before the point.
func (g *generator) align(list []term) scale {
	common := commonScale(list)
	for i, t := range list {
		switch {
		case g.dialect.native, t.scale == common, common == unknownScale:
		case common == floating:
			list[i] = t.floated()
		case !t.varies && len(t.sql) < maxDigits:
			// A short constant, which cannot be wide enough to cost places. As it is, it keeps the others narrow.
		default:
			list[i] = t.atScale(common)
		}
		list[i].scale = common
	}
	return common
}

func (g *generator) alignColumns(rows [][]term) {
	column := make([]term, len(rows))
	for k := range rows[0] {
		for i, row := range rows {
			column[i] = row[k]
		}
		g.align(column)
		for i, row := range rows {
			row[k] = column[i]
		}
	}
}

// floatGrowing marks as floating the columns of a recursion that gain places in each round. It reports whether there
// were any.
func (g *generator) floatGrowing(anchor, step []term) (changed bool) {
	for i, t := range anchor {
		grows := t.scale == unknownScale || commonScale([]term{t, step[i]}) != t.scale
		if !g.dialect.native && t.scale != floating && grows {
			anchor[i], changed = t.floated(), true
		}
	}
	return changed
}

// widest casts t to the widest type of its kind that has scale s.
func (g *generator) widest(t term, kind scalar.Type, s scale) term {
	switch {
	case kind.Kind != scalar.KindDecimal || g.dialect.native:
		return t.as(g.typeName(kind.Base()))
	case s == floating:
		return t.floated()
	}
	return t.atScale(s)
}

// decimalArithmetic writes an operation that the engine's own decimals will not do for, and reports whether it is one.
func (g *generator) decimalArithmetic(name string, args []term) (term, bool) {
	floats := commonScale(args) == floating
	switch name {
	case "/":
		return g.quotient(args[0], args[1]), true
	case "*":
		floats = floats || args[0].scale+args[1].scale > maxScale
	case "+", "-", "%", "mod", "abs":
	default:
		floats = false
	}
	if !floats {
		return term{}, false
	}
	return g.floatingArithmetic(name, args), true
}

func (g *generator) quotient(a, b term) term {
	args := []term{a, b}
	s := commonScale(args)
	if g.dialect.floatsQuotients || s == floating {
		return g.floatingArithmetic("/", args)
	}
	// The template names the dividend, and PostgreSQL's usual places are the two that it needs it in.
	named, places := term{sql: "a"}, max(s, quotientScale)
	args = append(args, number(fmt.Sprint(max(s, 0))), named.atScale(max(s, quotientScale-4)), named.atScale(places))
	if g.care == onlyDecides {
		return g.spell("deciding quotient", scalar.Decimal, args).scaled(places)
	}
	return g.spell("quotient", scalar.Decimal, args).scaled(places)
}

func isRounding(name string) bool {
	return slices.Contains([]string{"round", "trunc", "ceil", "ceiling", "floor", "sign"}, name)
}

// decimalCall prepares the arguments of a function whose result is a decimal, and returns the scale of that.
func (g *generator) decimalCall(e *scalar.Expr, args []term) scale {
	switch name := e.Func().Name; {
	case name == "+", name == "-", name == "abs", name == "%", name == "mod":
		return commonScale(args)
	case name == "greatest", name == "least", name == "nullif":
		return g.align(args)
	case name == "single_row":
		return args[1].scale
	case name == "*":
		return g.product(args)
	case isRounding(name) && len(args) == 2:
		return g.roundToPlaces(e, args)
	case isRounding(name) && args[0].scale == floating:
		return floating
	case isRounding(name):
		return 0
	}
	for i := range args {
		args[i] = args[i].own()
	}
	return floating
}

func (g *generator) product(args []term) scale {
	if commonScale(args) == unknownScale {
		return unknownScale
	}
	g.narrow = g.dialect.narrowsProducts
	if g.wide {
		args[0] = args[0].atScale(args[0].scale)
	}
	return args[0].scale + args[1].scale
}

func (g *generator) roundToPlaces(e *scalar.Expr, args []term) scale {
	s := g.roundedScale(e)
	switch {
	case args[0].scale != floating:
	case e.Func().Name == "round" && s > 0 && args[0].fraction != nil:
		args[0] = g.rounded(*args[0].fraction, int(s)).written().atScale(s)
	case e.Func().Name == "round" && s > 0:
		args[0] = args[0].written().atScale(s)
	default:
		args[0] = args[0].written().atScale(max(s, doubleScale))
	}
	return s
}

// roundedScale returns the places that a call of round or trunc asks for.
func (g *generator) roundedScale(e *scalar.Expr) scale {
	places := g.bind(e.Arg(1))
	if places.Op() != scalar.OpConst || places.Value().IsNull() || places.Value().Int() > int64(maxScale) {
		g.unsupported("%s to a number of places that is not a small constant", e.Func().Name)
		return 0
	}
	return scale(max(places.Value().Int(), 0))
}

// decimalAggregate prepares the arguments of an aggregate or window function, and returns the scale of its result.
func (g *generator) decimalAggregate(f *scalar.Func, args []term) ([]term, scale) {
	switch {
	case f.Result.Kind != scalar.KindDecimal || g.dialect.native:
		return args, 0
	case f.Name == "sum" && args[0].scale == floating:
		args[0] = args[0].own()
	case f.Name == "avg", strings.HasPrefix(f.Name, "stddev"), strings.HasPrefix(f.Name, "var"):
		if args[0].scale == floating {
			args[0] = args[0].own()
		}
		return args, floating
	case len(args) == 3: // lag or lead, with a default
		s := max(commonScale([]term{args[0], args[2]}), floating)
		args[0], args[2] = g.widest(args[0], f.Result, s), g.widest(args[2], f.Result, s)
	}
	return args, args[0].scale
}
