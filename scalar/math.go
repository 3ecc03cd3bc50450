package scalar

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

var (
	errDomain       = errors.New("input is out of range")
	errNegativeRoot = errors.New("cannot take square root of a negative number")
)

func (l library) addMath() {
	l.addRounding("round", halfAway, math.RoundToEven)
	l.addRounding("trunc", towardZero, math.Trunc)
	l.addRounding("floor", downward, math.Floor)
	l.addRounding("ceil", upward, math.Ceil)
	l.alias("ceiling", "ceil")
	l.total("sign", Decimal, monadic(decimalSign), Decimal)
	l.total("sign", Double, onFloat(floatSign), Double)
	l.partial("div", Decimal, func(a []Value) (Value, error) {
		return divideAtScale(a[0], a[1], 0, towardZero)
	}, Decimal, Decimal)
	for _, t := range [...]Type{Int, BigInt} {
		l.partial("gcd", t, onInts(t, greatestCommonDivisor), t, t)
	}

	decimalLog10 := func(a []Value) (Value, error) { return decimalLog(IntValue(10), a[0]) }
	l.addInexact("sqrt", 1, monadic(decimalSqrt), monadic(floatSqrt))
	l.addInexact("exp", 1, monadic(decimalExp), monadic(floatExp))
	l.addInexact("ln", 1, monadic(decimalLn), floatLogarithm(math.Log))
	l.addInexact("log10", 1, decimalLog10, floatLogarithm(log10))
	l.alias("log", "log10")
	l.partial("log", Decimal, dyadic(decimalLog), Decimal, Decimal)
	l.addInexact("^", 2, dyadic(decimalPower), dyadic(floatPower))
	l.alias("power", "^")
	l.alias("pow", "^")
	l.total("cbrt", Double, onFloat(math.Cbrt), Double)
	l.addTrigonometry()

	l.total("random", Double, func([]Value) (Value, error) {
		return DoubleValue(rand.Float64()), nil
	}).Traits = Volatile
	l.total("nextval", BigInt, nil, Text).Traits = Volatile | SideEffects | Fallible
}

// addInexact adds a function of decimals, and the same of floating-point numbers.
func (l library) addInexact(name string, arity int, onDecimals, onFloats evalFunc) {
	l.partial(name, Decimal, orSpecial(onDecimals, onFloats), slices.Repeat([]Type{Decimal}, arity)...)
	l.partial(name, Double, onFloats, slices.Repeat([]Type{Double}, arity)...)
}

func (l library) addRounding(name string, mode rounding, roundFloat func(float64) float64) {
	l.total(name, Double, onFloat(roundFloat), Double)
	l.total(name, Decimal, func(a []Value) (Value, error) { return roundDecimal(a[0], 0, mode), nil }, Decimal)
	if mode == halfAway || mode == towardZero {
		l.total(name, Decimal, func(a []Value) (Value, error) {
			return roundDecimal(a[0], int(a[1].n), mode), nil
		}, Decimal, Int)
	}
}

func (l library) addTrigonometry() {
	const radiansPerDegree = math.Pi / 180
	l.total("pi", Double, func([]Value) (Value, error) { return DoubleValue(math.Pi), nil })
	l.partial("degrees", Double, func(a []Value) (Value, error) {
		return divideFloats(a[0], DoubleValue(radiansPerDegree))
	}, Double)
	l.partial("radians", Double, func(a []Value) (Value, error) {
		return multiplyFloats(a[0], DoubleValue(radiansPerDegree))
	}, Double)
	l.partial("sin", Double, inDomain(math.Sin), Double)
	l.partial("cos", Double, inDomain(math.Cos), Double)
	l.partial("tan", Double, inDomain(math.Tan), Double)
	l.partial("cot", Double, inDomain(func(x float64) float64 { return 1 / math.Tan(x) }), Double)
	l.partial("asin", Double, inDomain(math.Asin), Double)
	l.partial("acos", Double, inDomain(math.Acos), Double)
	l.total("atan", Double, onFloat(math.Atan), Double)
	l.total("atan2", Double, func(a []Value) (Value, error) {
		return DoubleValue(math.Atan2(a[0].Float(), a[1].Float())), nil
	}, Double, Double)
	l.total("sinh", Double, onFloat(math.Sinh), Double)
	l.total("cosh", Double, onFloat(math.Cosh), Double)
	l.total("tanh", Double, onFloat(math.Tanh), Double)
}

// inDomain raises an error where f makes NaN of a number.
func inDomain(f func(float64) float64) evalFunc {
	return func(a []Value) (Value, error) {
		y := f(a[0].Float())
		if math.IsNaN(y) && !math.IsNaN(a[0].Float()) {
			return Null, errDomain
		}
		return DoubleValue(y), nil
	}
}

func decimalSign(v Value) (Value, error) {
	if v.s == notANumber {
		return v, nil
	}
	return DecimalValue(int64(v.sign()), 0), nil
}

func floatSign(x float64) float64 {
	if x > 0 || x < 0 {
		return math.Copysign(1, x)
	}
	return 0
}

func greatestCommonDivisor(a, b int64) (int64, bool) {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a), a != math.MinInt64
}

func floatSqrt(v Value) (Value, error) {
	if v.Float() < 0 {
		return Null, errNegativeRoot
	}
	return DoubleValue(math.Sqrt(v.Float())), nil
}

func floatExp(v Value) (Value, error) {
	infinite := math.IsInf(v.Float(), 0)
	return checkedFloat(KindDouble, math.Exp(v.Float()), infinite, infinite)
}

func checkLogarithm(v Value) error {
	switch v.Compare(IntValue(0)) {
	case 0:
		return errors.New("cannot take logarithm of zero")
	case -1:
		return errors.New("cannot take logarithm of a negative number")
	}
	return nil
}

func floatLogarithm(log func(float64) float64) evalFunc {
	return func(a []Value) (Value, error) {
		if err := checkLogarithm(a[0]); err != nil {
			return Null, err
		}
		return DoubleValue(log(a[0].Float())), nil
	}
}

// log10 is exact at the powers of ten, which math.Log10 is not.
func log10(x float64) float64 {
	y := math.Log10(x)
	if whole := math.Round(y); math.Abs(y-whole) < 1e-9 && math.Pow10(int(whole)) == x {
		return whole
	}
	return y
}

func checkPower(base, exponent Value, wholeExponent bool) error {
	switch sign := base.Compare(IntValue(0)); {
	case sign == 0 && exponent.Compare(IntValue(0)) < 0:
		return errors.New("zero raised to a negative power is undefined")
	case sign < 0 && !wholeExponent:
		return errors.New("a negative number raised to a non-integer power yields a complex result")
	}
	return nil
}

func floatPower(base, exponent Value) (Value, error) {
	x, y := base.Float(), exponent.Float()
	if err := checkPower(base, exponent, y == math.Floor(y) || math.IsNaN(y)); err != nil {
		return Null, err
	}
	return floatResult(math.Pow(x, y), base, exponent, x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0))
}
