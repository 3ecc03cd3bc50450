package sqlgen

import (
	"slices"
	"strconv"

	"github.com/weir/weir/scalar"
)

// DuckDB divides decimals in double precision, so that 0.3 / 0.1 is a little less than 3. But a double holds a whole
// number of 15 digits exactly, and 3 / 1 is right. So arithmetic on floating decimals is written twice: as the engine
// would do it, and as a fraction of whole numbers. The fraction gives the result where it is short, and the engine's
// own answer stands everywhere else. No digit is ever guessed.

// fraction is a decimal as num / den / 10^places, where num and den are whole doubles. Num is NULL where that is not
// known. An absent den is one.
type fraction struct {
	num, den term
	places   int
	// own is the value by the engine's arithmetic.
	own term
}

const (
	// shortPlaces is how many places a fraction may need to come out even.
	shortPlaces = 6
	// maxFractionText bounds the SQL of a fraction, which grows with each operation.
	maxFractionText = 2000
)

// own returns a decimal in double precision, as the engine would have computed it.
func (t term) own() term {
	if t.fraction != nil {
		return t.fraction.own
	}
	return t.floated()
}

func (t term) with(f fraction) term {
	t.fraction = &f
	return t
}

// whole marks a double that is a whole number, or is not finite.
func (t term) whole() term {
	t = t.scaled(floating)
	return t.with(fraction{num: t, own: t})
}

// literalFraction returns the fraction of a constant, if that is short.
func literalFraction(t term, v scalar.Value) term {
	coefficient, places, short := v.Decimal()
	for ; places > 0 && coefficient%10 == 0; places-- {
		coefficient /= 10
	}
	if !short || max(coefficient, -coefficient) >= 1e15 {
		return t
	}
	own := number(v.String() + "e0").scaled(floating)
	return t.with(fraction{num: number(strconv.FormatInt(coefficient, 10) + "e0"), places: places, own: own})
}

func (g *generator) fractionOf(t term) fraction {
	switch own := t.own(); {
	case t.fraction != nil:
		return *t.fraction
	case t.scale == 0:
		return fraction{num: own, own: own}
	case t.scale > 0:
		return fraction{num: g.expand("round($1)", g.shifted(own, int(t.scale))), places: int(t.scale), own: own}
	default:
		num := g.expand("CASE WHEN round($1 * 1e6) / 1e6 = $1 THEN round($1 * 1e6) END", own)
		return fraction{num: num, places: shortPlaces, own: own}
	}
}

// shifted returns t times a power of ten, if that is positive.
func (g *generator) shifted(t term, places int) term {
	if places <= 0 {
		return t
	}
	return g.times(t, number("1e"+strconv.Itoa(places)))
}

// times multiplies factors of which either may be absent.
func (g *generator) times(a, b term) term {
	switch {
	case a.sql == "":
		return b
	case b.sql == "", b.sql == "1e0":
		return a
	}
	return g.expand("$1 * $2", a, b)
}

// floatingArithmetic writes + - * / % or abs of decimals in double precision.
func (g *generator) floatingArithmetic(name string, args []term) term {
	template, _ := g.dialect.functions.find(name, len(args), scalar.Double, scalar.Double)
	own := g.expand(template, scalar.Map(args, term.own)...).scaled(floating)
	// What was computed in double precision is seldom short, and seldom divides evenly if it is.
	seldomEven := name == "/" && g.care != followsExact && slices.ContainsFunc(args, isBareDouble)
	if own.volatile || g.care == onlyShown || seldomEven {
		return own
	}
	a, b := g.fractionOf(args[0]), g.fractionOf(args[len(args)-1])
	f := fraction{den: g.times(a.den, b.den), own: own}
	switch {
	case len(args) == 1:
		f.num, f.den, f.places = g.expand(template, a.num), a.den, a.places
		if name == "abs" && a.den.sql != "" {
			f.den = g.expand(template, a.den)
		}
	case name == "*":
		f.num, f.places = g.times(a.num, b.num), a.places+b.places
	case name == "/" && b.den.sql != "":
		return own // turning the divisor over would hide its own division by zero
	case name == "/":
		f.num, f.den, f.places = a.num, g.times(a.den, b.num), a.places-b.places
		if isBareDouble(args[1]) { // whose numerator may be unknown
			f.num = g.expand("$1 + 0 * $2", a.num, b.num)
		}
		if a.den.sql == "" && a.places == 0 && b.places == 0 {
			return own.with(f) // the engine divides just these whole numbers
		}
	default:
		f.places = max(a.places, b.places)
		x, y := g.shifted(g.times(a.num, b.den), f.places-a.places), g.shifted(g.times(b.num, a.den), f.places-b.places)
		f.num = g.expand("CASE WHEN abs($1) < 1e15 THEN "+template+" END", x, y)
	}
	return g.settled(f)
}

func isBareDouble(t term) bool { return t.scale == floating && t.fraction == nil }

// settled returns the value of a fraction where that is exact, and elsewhere the engine's own.
func (g *generator) settled(f fraction) term {
	num, divisor := g.shifted(f.num, -f.places), g.shifted(f.den, f.places)
	switch {
	case len(num.sql)+len(divisor.sql) > maxFractionText:
		return f.own
	case divisor.sql == "" && num.sql == f.own.sql:
		return f.own.whole()
	case divisor.sql == "":
		return g.expand("CASE WHEN abs($1) < 1e15 THEN $1 ELSE $2 END", num, f.own).whole()
	case f.den.sql == "", g.care == onlyDecides, g.care == followsExact:
		const template = "CASE WHEN abs($1) < 1e15 THEN $1 / $2 ELSE $3 END"
		return g.expand(template, num, divisor, f.own).scaled(floating).with(f)
	}
	// Below this bound the product is exact, as a remainder always is.
	const template = "CASE WHEN abs($1) < 5e11 AND $1 * 1e6 % $4 = 0 THEN $1 / $2 ELSE $3 END"
	return g.expand(template, num, divisor, f.own, f.den).scaled(floating).with(f)
}

// rounded returns a fraction to so many places. Shifted first, a half is a double that rounds the right way.
func (g *generator) rounded(f fraction, places int) term {
	f.places, f.own = f.places-places, g.shifted(f.own, places)
	return g.expand("round($1) / $2", g.settled(f), g.shifted(term{}, places)).scaled(floating)
}
