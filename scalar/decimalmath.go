package scalar

import (
	"math"

	"github.com/cockroachdb/apd/v3"
)

const (
	// maxMagnitude bounds the digits before the point of a power, and with them the time it takes.
	maxMagnitude = 1000
	guardDigits  = 10
)

func (v Value) toAPD() *apd.Decimal { return apd.NewWithBigInt(v.coefficient(0), int32(-v.scale())) }

// log10Size returns log10 |v|, also for values beyond the range of a float.
func (v Value) log10Size() float64 {
	digits := v.digits()
	lead := min(len(digits), 17)
	head, _ := parseDecimal(digits[:lead])
	return log10(head.Float()) + float64(len(digits)-lead-v.scale())
}

// approximate runs compute with enough digits for a result of about 10^magnitude, and rounds it to PostgreSQL's scale.
func approximate(
	magnitude float64, a, b Value, compute func(c *apd.Context, result *apd.Decimal) (apd.Condition, error),
) (Value, error) {
	switch {
	case !(magnitude <= maxMagnitude):
		return Null, errDecimalOverflow
	case magnitude < -maxInexactScale-2:
		return DecimalValue(0, maxInexactScale), nil
	}
	scale := inexactScale(int(magnitude), a, b)
	var result apd.Decimal
	if _, err := compute(apd.BaseContext.WithPrecision(uint32(int(magnitude)+scale+guardDigits)), &result); err != nil {
		return Null, errDecimalOverflow
	}
	v, err := parseDecimal(result.Text('f'))
	return roundDecimal(v, scale, halfAway), err
}

func decimalSqrt(v Value) (Value, error) {
	if v.sign() < 0 {
		return Null, errNegativeRoot
	}
	weight, _ := v.leadingGroup()
	return sqrtAtScale(v, inexactScale(2*weight+1, v, v)), nil
}

func sqrtAtScale(v Value, scale int) Value {
	finer := max(scale+1, v.scale())
	root := v.coefficient(2 * finer)
	return roundDecimal(packDecimal(root.Sqrt(root), finer), scale, halfAway)
}

func decimalExp(v Value) (Value, error) {
	return approximate(v.Float()*math.Log10E, v, v, func(c *apd.Context, result *apd.Decimal) (apd.Condition, error) {
		return c.Exp(result, v.toAPD())
	})
}

// lnMagnitude estimates log10 |ln v| as PostgreSQL does, since the result's scale depends on it.
func lnMagnitude(v Value) float64 {
	if f := v.Float(); f < 0.9 || f > 1.1 {
		return math.Trunc(math.Log10(math.Abs(v.log10Size() * math.Ln10)))
	}
	if offset, _ := subtractDecimals(v, IntValue(1)); offset.sign() != 0 {
		return float64(len(offset.digits()) - 1 - offset.scale())
	}
	return 0
}

func decimalLn(v Value) (Value, error) {
	if err := checkLogarithm(v); err != nil {
		return Null, err
	}
	return approximate(lnMagnitude(v), v, v, func(c *apd.Context, result *apd.Decimal) (apd.Condition, error) {
		return c.Ln(result, v.toAPD())
	})
}

func decimalLog(base, v Value) (Value, error) {
	for _, arg := range [...]Value{base, v} {
		if err := checkLogarithm(arg); err != nil {
			return Null, err
		}
	}
	if eitherSpecial(base, v) {
		return specialDecimal(math.Abs(v.outline() / base.outline())), nil
	}
	if base.Compare(IntValue(1)) == 0 {
		return Null, errDivisionByZero
	}
	return approximate(lnMagnitude(v)-lnMagnitude(base), base, v,
		func(c *apd.Context, result *apd.Decimal) (apd.Condition, error) {
			steps := apd.MakeErrDecimal(c)
			steps.Quo(result, steps.Ln(new(apd.Decimal), v.toAPD()), steps.Ln(new(apd.Decimal), base.toAPD()))
			return steps.Flags, steps.Err()
		})
}

func decimalPower(base, exponent Value) (Value, error) {
	whole := exponent.trimScale().scale() == 0
	if err := checkPower(base, exponent, whole); err != nil {
		return Null, err
	}
	switch scale := inexactScale(0, base, exponent); {
	case exponent.sign() == 0:
		return roundDecimal(IntValue(1), scale, halfAway), nil
	case base.sign() == 0 && !whole:
		return DecimalValue(0, minSignificant), nil
	case base.sign() == 0:
		return DecimalValue(0, scale), nil
	case math.Abs(exponent.Float()) > math.MaxInt64:
		return Null, errDecimalOverflow
	}
	return approximate(exponent.Float()*base.log10Size(), base, exponent,
		func(c *apd.Context, result *apd.Decimal) (apd.Condition, error) {
			return c.Pow(result, base.toAPD(), exponent.toAPD())
		})
}
