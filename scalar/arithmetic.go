package scalar

import (
	"math"
	"slices"
)

var (
	integerTypes = [...]Type{SmallInt, Int, BigInt}
	floatTypes   = [...]Type{Real, Double}
)

func (l library) addArithmetic() {
	// Dividing the least integer by -1 overflows.
	safeDivisor := constantAt(1, func(v Value) bool { return v.Float() != 0 && v.Float() != -1 })
	for _, t := range integerTypes {
		l.partial("+", t, onInts(t, addInts), t, t)
		l.partial("-", t, onInts(t, subtractInts), t, t)
		l.partial("*", t, onInts(t, multiplyInts), t, t)
		l.partial("/", t, onDivisor(t, divideInts), t, t).CannotFail = safeDivisor
		l.partial("%", t, onDivisor(t, func(a, b int64) (int64, bool) {
			return a % b, true
		}), t, t).CannotFail = safeDivisor
		l.total("+", t, firstArg, t)
		l.partial("-", t, onInt(t, func(n int64) int64 { return -n }), t)
		l.partial("abs", t, onInt(t, func(n int64) int64 { return max(n, -n) }), t)
		l.addBitOperators(t)
	}

	// A sum, or a product with a short factor, counts as infallible: it fails only on a value that is near maxDigits.
	l.total("+", Decimal, dyadic(addDecimals), Decimal, Decimal)
	l.total("-", Decimal, dyadic(subtractDecimals), Decimal, Decimal)
	l.partial("*", Decimal, dyadic(multiplyDecimals), Decimal, Decimal).CannotFail = func(args []*Expr) bool {
		return slices.ContainsFunc(args, isShortDecimal)
	}
	l.partial("/", Decimal, dyadic(divideDecimals), Decimal, Decimal).CannotFail = safeDivisor
	l.partial("%", Decimal, dyadic(decimalRemainder), Decimal, Decimal).CannotFail = safeDivisor
	l.total("+", Decimal, firstArg, Decimal)
	l.total("-", Decimal, func(a []Value) (Value, error) { return negateDecimal(a[0]), nil }, Decimal)
	l.total("abs", Decimal, monadic(absDecimal), Decimal)
	l.alias("mod", "%")

	for _, t := range floatTypes {
		for _, other := range floatTypes {
			result := Type{Kind: max(t.Kind, other.Kind)}
			l.partial("+", result, dyadic(addFloats), t, other)
			l.partial("-", result, dyadic(subtractFloats), t, other)
			l.partial("*", result, dyadic(multiplyFloats), t, other)
			l.partial("/", result, dyadic(divideFloats), t, other)
		}
		l.total("+", t, firstArg, t)
		l.total("-", t, onFloat(func(f float64) float64 { return -f }), t)
		l.total("abs", t, onFloat(math.Abs), t)
	}
}

// isShortDecimal reports whether e is made only of constants and of values with no more digits than a bigint.
func isShortDecimal(e *Expr) bool {
	const bigintDigits = 19
	switch {
	case e.op == OpConst, e.typ.Kind == KindBool, e.typ.IsInteger():
		return true
	case e.typ.Precision > 0:
		return e.typ.Precision <= bigintDigits
	case e.op == OpCast:
		return e.args[0].typ.IsNumeric() && isShortDecimal(e.args[0])
	}
	return e.typ.Kind == KindDecimal && len(e.args) > 0 && !e.traits.Has(HasSubquery) &&
		!slices.ContainsFunc(e.args, func(arg *Expr) bool { return !isShortDecimal(arg) })
}

func (l library) addBitOperators(t Type) {
	l.total("&", t, onInts(t, func(a, b int64) (int64, bool) { return a & b, true }), t, t)
	l.total("|", t, onInts(t, func(a, b int64) (int64, bool) { return a | b, true }), t, t)
	l.total("#", t, onInts(t, func(a, b int64) (int64, bool) { return a ^ b, true }), t, t)
	l.total("~", t, func(a []Value) (Value, error) { return IntValue(^a[0].n), nil }, t)
	// As in PostgreSQL on common hardware, a shift wraps its count at the width of a register.
	unused, mask := 64-t.Kind.bits(), int64(max(t.Kind.bits(), 32)-1)
	l.total("<<", t, onInts(t, func(a, b int64) (int64, bool) {
		return a << (b & mask) << unused >> unused, true
	}), t, Int)
	l.total(">>", t, onInts(t, func(a, b int64) (int64, bool) { return a >> (b & mask), true }), t, Int)
}

func onInt(t Type, negate func(int64) int64) evalFunc {
	return func(a []Value) (Value, error) { return checkedInt(t.Kind, negate(a[0].n), a[0].n != math.MinInt64) }
}

func onInts(t Type, op func(a, b int64) (int64, bool)) evalFunc {
	return func(a []Value) (Value, error) {
		n, ok := op(a[0].n, a[1].n)
		return checkedInt(t.Kind, n, ok)
	}
}

func onDivisor(t Type, op func(a, b int64) (int64, bool)) evalFunc {
	eval := onInts(t, op)
	return func(a []Value) (Value, error) {
		if a[1].n == 0 {
			return Null, errDivisionByZero
		}
		return eval(a)
	}
}

func divideInts(a, b int64) (int64, bool) { return a / b, a != math.MinInt64 || b != -1 }

func absDecimal(v Value) (Value, error) {
	if v.sign() < 0 {
		return negateDecimal(v), nil
	}
	return v, nil
}

func onFloat(f func(float64) float64) evalFunc {
	return func(a []Value) (Value, error) { return floatValue(a[0].Kind(), f(a[0].Float())), nil }
}

// floatResult checks f, the outcome of an operation on a and b, and gives it the wider of their kinds.
func floatResult(f float64, a, b Value, mayBeZero bool) (Value, error) {
	return checkedFloat(max(a.Kind(), b.Kind()), f, math.IsInf(a.Float(), 0) || math.IsInf(b.Float(), 0), mayBeZero)
}

func addFloats(a, b Value) (Value, error) { return floatResult(a.Float()+b.Float(), a, b, true) }

func subtractFloats(a, b Value) (Value, error) { return floatResult(a.Float()-b.Float(), a, b, true) }

func multiplyFloats(a, b Value) (Value, error) {
	return floatResult(a.Float()*b.Float(), a, b, a.Float() == 0 || b.Float() == 0)
}

func divideFloats(a, b Value) (Value, error) {
	x, y := a.Float(), b.Float()
	if y == 0 && !math.IsNaN(x) {
		return Null, errDivisionByZero
	}
	return floatResult(x/y, a, b, x == 0 || math.IsInf(y, 0))
}
