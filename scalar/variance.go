package scalar

import (
	"errors"
	"math"
)

func (l library) addVariances() {
	l.addSpread("var_pop", 0, false)
	l.addSpread("var_samp", 1, false)
	l.addSpread("stddev_pop", 0, true)
	l.addSpread("stddev_samp", 1, true)
	l.alias("variance", "var_samp")
	l.alias("stddev", "stddev_samp")

	l.addMoment("covar_pop", 0, func(m *moments) Value { return DoubleValue(m.xy / m.n) }, Double, Double)
	l.addMoment("covar_samp", 1, func(m *moments) Value { return DoubleValue(m.xy / (m.n - 1)) }, Double, Double)
	l.addMoment("corr", 1, func(m *moments) Value {
		if m.xx == 0 || m.yy == 0 {
			return Null
		}
		return DoubleValue(m.xy / math.Sqrt(m.xx*m.yy))
	}, Double, Double)
	// A regression explains its first argument, which moments calls x, by the second.
	l.addRegression("regr_slope", func(m *moments) float64 { return m.xy / m.yy })
	l.addRegression("regr_intercept", func(m *moments) float64 { return (m.x - m.y*m.xy/m.yy) / m.n })
	l.addRegression("regr_r2", func(m *moments) float64 {
		if m.xx == 0 {
			return 1
		}
		return m.xy * m.xy / (m.xx * m.yy)
	})
}

func (l library) addRegression(name string, result func(*moments) float64) {
	l.addMoment(name, 1, func(m *moments) Value {
		if m.yy == 0 {
			return Null
		}
		return DoubleValue(result(m))
	}, Double, Double)
}

// addSpread adds a variance, or with root a standard deviation. That of a sample loses one degree of freedom.
func (l library) addSpread(name string, lost int64, root bool) {
	for _, t := range [...]Type{SmallInt, Int, BigInt, Decimal} {
		l.aggregate(name, Decimal, func() Accumulator {
			return &exactSpread{lost: lost, root: root}
		}, t).NeverNull = lost == 0
	}
	l.addMoment(name, lost, func(m *moments) Value {
		variance := m.xx / (m.n - float64(lost))
		if root {
			return DoubleValue(math.Sqrt(variance))
		}
		return DoubleValue(variance)
	}, Double)
}

func (l library) addMoment(name string, lost int64, result func(*moments) Value, params ...Type) {
	l.aggregate(name, Double, func() Accumulator {
		return &moments{lost: lost, result: result}
	}, params...).NeverNull = lost == 0
}

// exactSpread computes (n Σx² - (Σx)²) / (n (n - lost)) in decimals.
type exactSpread struct {
	n, lost      int64
	root         bool
	sum, squares Value
}

func (s *exactSpread) Add(args []Value) error {
	square, squareErr := multiplyDecimals(args[0], args[0])
	squares, squaresErr := addDecimals(s.squares, square)
	sum, sumErr := addDecimals(s.sum, args[0])
	s.n, s.sum, s.squares = s.n+1, sum, squares
	return errors.Join(squareErr, squaresErr, sumErr)
}

func (s *exactSpread) Result() (Value, error) {
	if s.n <= s.lost {
		return Null, nil
	}
	scaled, scaledErr := multiplyDecimals(IntValue(s.n), s.squares)
	squared, squaredErr := multiplyDecimals(s.sum, s.sum)
	if err := errors.Join(scaledErr, squaredErr); err != nil {
		return Null, err
	}
	excess, _ := subtractDecimals(scaled, squared) // neither is negative, so this cannot overflow
	if !excess.IsFinite() {
		return specialDecimal(math.NaN()), nil
	}
	if excess.sign() <= 0 {
		return DecimalValue(0, 0), nil
	}
	pairs, _ := multiplyDecimals(IntValue(s.n), IntValue(s.n-s.lost))
	variance, err := divideDecimals(excess, pairs)
	if err != nil || !s.root {
		return variance, err
	}
	return sqrtAtScale(variance, variance.scale()), nil
}

// moments sums products of deviations from the mean in one pass, by Youngs and Cramer's stable update.
type moments struct {
	n, x, y, xx, yy, xy float64
	lost                int64
	result              func(*moments) Value
}

func (m *moments) Add(args []Value) error {
	x, y := args[0].Float(), args[len(args)-1].Float()
	m.n, m.x, m.y = m.n+1, m.x+x, m.y+y
	// On the first row these are zero, or NaN if it is not finite.
	dx, dy, pairs := x*m.n-m.x, y*m.n-m.y, max(m.n*(m.n-1), 1)
	m.xx, m.yy, m.xy = m.xx+dx*dx/pairs, m.yy+dy*dy/pairs, m.xy+dx*dy/pairs
	return nil
}

func (m *moments) Result() (Value, error) {
	if m.n <= float64(m.lost) {
		return Null, nil
	}
	return m.result(m), nil
}
