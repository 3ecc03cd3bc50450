package scalar

import (
	"cmp"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// A decimal is a coefficient and a scale that is never negative. An integer has the same layout with
// scale zero, so every function here accepts one.
const (
	maxDigits = 131_072 // before the point
	maxScale  = 16_383
	// Inexact results have at least minSignificant digits, and at most maxInexactScale after the point.
	minSignificant  = 16
	maxInexactScale = 1000
)

var (
	errDecimalOverflow = errors.New("value overflows numeric format")
	errDivisionByZero  = errors.New("division by zero")

	powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
		1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}
)

// DecimalValue returns coefficient / 10^scale, with scale digits after the point. Parse makes longer ones.
func DecimalValue(coefficient int64, scale int) Value {
	if scale < 0 {
		return packDecimal(Value{n: coefficient}.coefficient(-scale), 0)
	}
	return Value{head: int64(scale)<<8 | int64(KindDecimal), n: coefficient}
}

// Decimal returns the coefficient and scale of a decimal or an integer, if the coefficient fits.
func (v Value) Decimal() (coefficient int64, scale int, ok bool) { return v.n, v.scale(), v.s == "" }

func (v Value) scale() int { return int(v.head >> 8) }

func packDecimal(coefficient *apd.BigInt, scale int) Value {
	if coefficient.IsInt64() {
		return DecimalValue(coefficient.Int64(), scale)
	}
	v := DecimalValue(0, scale)
	v.s = coefficient.String()
	return v
}

func checkedDecimal(coefficient *apd.BigInt, scale int) (Value, error) {
	v := packDecimal(coefficient, scale)
	if len(strings.TrimPrefix(v.s, "-"))-scale <= maxDigits && scale <= maxScale {
		return v, nil
	}
	return Null, errDecimalOverflow
}

func tenTo(n int) *apd.BigInt {
	if n < len(powersOfTen) {
		return apd.NewBigInt(powersOfTen[n])
	}
	return new(apd.BigInt).Exp(apd.NewBigInt(10), apd.NewBigInt(int64(n)), nil)
}

// coefficient returns the coefficient at a scale no less than the value's own.
func (v Value) coefficient(scale int) *apd.BigInt {
	c := apd.NewBigInt(v.n)
	if v.s != "" {
		c.SetString(v.s, 10)
	}
	if scale > v.scale() {
		c.Mul(c, tenTo(scale-v.scale()))
	}
	return c
}

// shortCoefficient is coefficient for results that fit an int64.
func (v Value) shortCoefficient(scale int) (int64, bool) {
	shift := scale - v.scale()
	if v.s != "" || shift >= len(powersOfTen) {
		return 0, false
	}
	return multiplyInts(v.n, powersOfTen[shift])
}

func aligned(a, b Value) (x, y int64, scale int, ok bool) {
	scale = max(a.scale(), b.scale())
	x, xFits := a.shortCoefficient(scale)
	y, yFits := b.shortCoefficient(scale)
	return x, y, scale, xFits && yFits
}

func addInts(a, b int64) (int64, bool) { return a + b, (a+b > a) == (b > 0) }

func subtractInts(a, b int64) (int64, bool) { return a - b, (a-b < a) == (b > 0) }

func multiplyInts(a, b int64) (int64, bool) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	signedHi := int64(hi) - a>>63&b - b>>63&a
	return int64(lo), signedHi == int64(lo)>>63
}

func (v Value) sign() int {
	switch {
	case v.s == "":
		return cmp.Compare(v.n, 0)
	case v.s[0] == '-':
		return -1
	}
	return 1
}

// digits returns the coefficient without its sign.
func (v Value) digits() string {
	if v.s != "" {
		return strings.TrimPrefix(v.s, "-")
	}
	return strings.TrimPrefix(strconv.FormatInt(v.n, 10), "-")
}

func (v Value) decimalString() string {
	if v.isSpecialDecimal() {
		return v.s
	}
	text, scale := v.digits(), v.scale()
	if scale > 0 {
		text = strings.Repeat("0", max(scale+1-len(text), 0)) + text
		text = text[:len(text)-scale] + "." + text[len(text)-scale:]
	}
	if v.sign() < 0 {
		return "-" + text
	}
	return text
}

func (v Value) decimalFloat() float64 {
	if v.s == "" && v.n < 1<<53 && v.n > -1<<53 && v.scale() < len(powersOfTen) {
		return float64(v.n) / float64(powersOfTen[v.scale()]) // both are exact, so this rounds once
	}
	f, _ := strconv.ParseFloat(v.decimalString(), 64) // infinite when out of range
	return f
}

// trimScale drops the zeros that end the fraction.
func (v Value) trimScale() Value {
	scale := v.scale()
	if v.s != "" {
		return roundDecimal(v, scale-min(scale, len(v.s)-len(strings.TrimRight(v.s, "0"))), towardZero)
	}
	n := v.n
	for ; scale > 0 && n%10 == 0; scale-- {
		n /= 10
	}
	return DecimalValue(n, scale)
}

func compareDecimals(a, b Value) int {
	if eitherSpecial(a, b) {
		return cmp.Compare(-b.outline(), -a.outline()) // mirrored, to put NaN last
	}
	x, y, scale, ok := aligned(a, b)
	if ok {
		return cmp.Compare(x, y)
	}
	return a.coefficient(scale).Cmp(b.coefficient(scale))
}

func addDecimals(a, b Value) (Value, error) {
	x, y, scale, ok := aligned(a, b)
	if sum, fits := addInts(x, y); ok && fits {
		return DecimalValue(sum, scale), nil
	}
	if eitherSpecial(a, b) {
		return specialDecimal(a.outline() + b.outline()), nil
	}
	sum := a.coefficient(scale)
	return checkedDecimal(sum.Add(sum, b.coefficient(scale)), scale)
}

func negateDecimal(v Value) Value {
	if v.s == "" && v.n != math.MinInt64 {
		return DecimalValue(-v.n, v.scale())
	}
	if v.isSpecialDecimal() {
		return specialDecimal(-v.outline())
	}
	c := v.coefficient(0)
	return packDecimal(c.Neg(c), v.scale())
}

func subtractDecimals(a, b Value) (Value, error) { return addDecimals(a, negateDecimal(b)) }

func multiplyDecimals(a, b Value) (Value, error) {
	scale := a.scale() + b.scale()
	if product, fits := multiplyInts(a.n, b.n); fits && a.s == "" && b.s == "" && scale <= maxScale {
		return DecimalValue(product, scale), nil
	}
	if eitherSpecial(a, b) {
		return specialDecimal(a.outline() * b.outline()), nil
	}
	product := a.coefficient(0)
	product.Mul(product, b.coefficient(0))
	if scale > maxScale {
		product, scale = quotient(product, tenTo(scale-maxScale), halfAway), maxScale
	}
	return checkedDecimal(product, scale)
}

func divideDecimals(a, b Value) (Value, error) {
	aWeight, aFirst := a.leadingGroup()
	bWeight, bFirst := b.leadingGroup()
	weight := aWeight - bWeight
	if aFirst <= bFirst {
		weight--
	}
	return divideAtScale(a, b, inexactScale(4*weight, a, b), halfAway)
}

// inexactScale is PostgreSQL's scale for a result of about 10^magnitude.
func inexactScale(magnitude int, a, b Value) int {
	return min(max(minSignificant-magnitude, a.scale(), b.scale()), maxInexactScale)
}

// leadingGroup returns the position and value of the first base-10000 digit, on which PostgreSQL's scales depend.
func (v Value) leadingGroup() (weight, first int) {
	if v.sign() == 0 {
		return 0, 0
	}
	digits := v.digits()
	exponent := len(digits) - 1 - v.scale()
	for i := range exponent&3 + 1 {
		first *= 10
		if i < len(digits) {
			first += int(digits[i] - '0')
		}
	}
	return exponent >> 2, first
}

func divideAtScale(a, b Value, scale int, mode rounding) (Value, error) {
	switch {
	case b.sign() == 0 && a.s != notANumber:
		return Null, errDivisionByZero
	case eitherSpecial(a, b):
		return specialDecimal(a.outline() / b.outline()), nil
	}
	common := max(a.scale()-scale, b.scale())
	return checkedDecimal(quotient(a.coefficient(common+scale), b.coefficient(common), mode), scale)
}

func decimalRemainder(a, b Value) (Value, error) {
	x, y, scale, ok := aligned(a, b)
	switch {
	case b.sign() == 0 && a.s != notANumber:
		return Null, errDivisionByZero
	case a.isSpecialDecimal(), b.s == notANumber:
		return specialDecimal(math.NaN()), nil
	case b.isSpecialDecimal():
		return a, nil
	case ok:
		return DecimalValue(x%y, scale), nil
	}
	rest := a.coefficient(scale)
	return packDecimal(rest.Rem(rest, b.coefficient(scale)), scale), nil
}

type rounding uint8

const (
	halfAway rounding = iota
	towardZero
	downward
	upward
)

// step returns what to add to a truncated quotient, given the sign of the part cut off and whether that is half or
// more.
func (mode rounding) step(sign int, half bool) int64 {
	if mode == halfAway && half || mode == downward && sign < 0 || mode == upward && sign > 0 {
		return int64(sign)
	}
	return 0
}

func quotient(a, b *apd.BigInt, mode rounding) *apd.BigInt {
	var rest apd.BigInt
	q, _ := new(apd.BigInt).QuoRem(a, b, &rest)
	step := mode.step(rest.Sign()*b.Sign(), rest.Lsh(&rest, 1).CmpAbs(b) >= 0)
	return q.Add(q, apd.NewBigInt(step))
}

// roundDecimal keeps scale digits after the point; a negative scale rounds to tens, hundreds and so on.
func roundDecimal(v Value, scale int, mode rounding) Value {
	scale = min(max(scale, -maxDigits-1), maxScale)
	drop := v.scale() - scale
	switch {
	case v.isSpecialDecimal():
		return v
	case drop <= 0:
		if n, ok := v.shortCoefficient(scale); ok {
			return DecimalValue(n, scale)
		}
		return packDecimal(v.coefficient(scale), scale)
	case v.s == "" && drop < len(powersOfTen):
		unit := powersOfTen[drop]
		rest := v.n % unit
		return DecimalValue(v.n/unit+mode.step(cmp.Compare(rest, 0), 2*max(rest, -rest) >= unit), scale)
	}
	c := quotient(v.coefficient(0), tenTo(drop), mode)
	if scale < 0 {
		c.Mul(c, tenTo(-scale))
	}
	return packDecimal(c, max(scale, 0))
}

// parseDecimal reads digits with an optional sign, point and exponent.
func parseDecimal(text string) (Value, error) {
	exponent := 0
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		n, err := strconv.ParseInt(text[at+1:], 10, 32)
		if err != nil {
			return Null, errSyntax
		}
		text, exponent = text[:at], int(n)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	scale := len(fraction) - exponent
	if strings.ContainsAny(fraction, "+-") {
		return Null, errSyntax
	}
	if scale > maxScale || len(strings.TrimLeft(whole, "+-"))+exponent > maxDigits {
		return Null, errDecimalOverflow
	}
	if n, err := strconv.ParseInt(whole+fraction, 10, 64); err == nil {
		return DecimalValue(n, scale), nil
	}
	c, ok := new(apd.BigInt).SetString(whole+fraction+strings.Repeat("0", max(-scale, 0)), 10)
	if !ok || strings.Trim(whole+fraction, "+-") == "" {
		return Null, errSyntax
	}
	return packDecimal(c, max(scale, 0)), nil
}
