package sqlgen

import (
	"fmt"
	"strings"

	"github.com/weir/weir/scalar"
)

// Weir's decimals have any size, and their quotients at least 16 significant digits. On DuckDB and Trino they have 38
// digits, at a scale that is fixed before the query runs. So each term records its scale, and casts keep the engine
// from dropping digits. What has no fixed scale is computed in double precision, and is cut to the 15 digits that
// are certain before it is compared or rounded, so that 0.3 / 0.1 = 3.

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
	// quotientScale is the number of places of a quotient that is not floating.
	quotientScale scale = 15
)

func scaleOf(t scalar.Type) scale {
	if t == scalar.Decimal {
		return unknownScale
	}
	return scale(max(t.Scale, 0))
}

func decimalType(precision int, s scale) string { return fmt.Sprintf("DECIMAL(%d,%d)", precision, s) }

func (t term) atScale(s scale) term { return t.as(decimalType(maxDigits, s)).scaled(s) }

func (t term) floated() term {
	if t.scale == floating {
		return t
	}
	return t.as("DOUBLE").scaled(floating)
}

func (g *generator) decimal(text string) term {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	switch digits := len(whole) + len(fraction); {
	case g.dialect.native && fraction == "":
		return g.quoted(text).as("NUMERIC")
	case digits > maxDigits && !g.dialect.native:
		return g.quoted(text).floated()
	case fraction == "":
		return g.quoted(text).as(decimalType(digits, 0))
	}
	return number(text).scaled(scale(len(fraction)))
}

func (g *generator) toDecimal(t term, from scalar.Type) term {
	switch from.Kind {
	case scalar.KindDecimal:
		return t
	case scalar.KindSmallInt, scalar.KindInt:
		return t.as(decimalType(10, 0))
	case scalar.KindBigInt:
		return t.as(decimalType(19, 0))
	case scalar.KindReal:
		return g.spell("digits", from, []term{t}).as("DOUBLE").scaled(floating)
	}
	return t.as("DOUBLE").scaled(floating)
}

// snapped returns t without the noise of floating-point arithmetic.
func (g *generator) snapped(t term) term {
	if t.scale != floating || g.dialect.native {
		return t
	}
	return g.spell("digits", scalar.Double, []term{t}).as("DOUBLE").scaled(floating)
}

// exact returns t as a decimal of the engine.
func (g *generator) exact(t term) term {
	if t.scale != floating || g.dialect.native {
		return t
	}
	return g.spell("digits", scalar.Double, []term{t}).atScale(quotientScale)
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

// floatGrowing marks as floating the columns of a recursion that gain places in each round. It reports whether there were any.
func (g *generator) floatGrowing(anchor, step []term) (changed bool) {
	for i, t := range anchor {
		if !g.dialect.native && t.scale != floating && (t.scale == unknownScale || commonScale([]term{t, step[i]}) != t.scale) {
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

// decimalCall prepares the arguments of a function whose result is a decimal, and returns the scale of that.
func (g *generator) decimalCall(e *scalar.Expr, args []term) scale {
	switch e.Func().Name {
	case "+", "-", "abs":
		return commonScale(args)
	case "greatest", "least":
		return g.align(args)
	case "nullif":
		args[0], args[1] = g.snapped(args[0]), g.snapped(args[1])
		return g.align(args)
	case "single_row":
		return args[1].scale
	case "*":
		if s := commonScale(args); s < 0 {
			return s
		}
		if s := args[0].scale + args[1].scale; s <= maxScale {
			return s
		}
	case "/", "average":
		if !g.dialect.floatsQuotients && commonScale(args) != floating {
			args[0] = args[0].atScale(max(args[0].scale, quotientScale))
			return max(args[0].scale, args[1].scale)
		}
	case "%", "mod":
		args[0], args[1] = g.exact(args[0]), g.exact(args[1])
		return commonScale(args)
	case "round", "trunc", "ceil", "ceiling", "floor", "sign":
		if args[0] = g.exact(args[0]); len(args) == 1 {
			return 0
		}
		return g.roundedScale(e)
	case "extract":
		return unknownScale
	}
	for i := range args {
		args[i] = args[i].floated()
	}
	return floating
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
	case f.Name == "avg" && !g.dialect.floatsQuotients && args[0].scale != floating:
		args[0] = args[0].atScale(max(args[0].scale, quotientScale))
	case f.Name == "avg", strings.HasPrefix(f.Name, "stddev"), strings.HasPrefix(f.Name, "var"):
		return args, floating
	case len(args) == 3: // lag or lead, with a default
		s := max(commonScale([]term{args[0], args[2]}), floating)
		args[0], args[2] = g.widest(args[0], f.Result, s), g.widest(args[2], f.Result, s)
	}
	return args, args[0].scale
}
