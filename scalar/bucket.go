package scalar

import (
	"errors"
	"math"
)

func (l library) addBuckets() {
	l.partial("width_bucket", Int, widthBucket(decimalBucket), Decimal, Decimal, Decimal, Int)
	l.partial("width_bucket", Int, widthBucket(floatBucket), Double, Double, Double, Int)
	for _, t := range timestampTypes {
		l.partial("date_bin", t, dateBin, Interval, t, t)
	}
}

// widthBucket numbers the buckets from 1, given how many lie wholly before a value that is between the bounds.
func widthBucket(before func(x, from, to, count Value) (int64, error)) evalFunc {
	return func(a []Value) (Value, error) {
		x, from, to, count := a[0], a[1], a[2], a[3]
		switch direction, width := to.Compare(from), to.Float()-from.Float(); {
		case count.n <= 0:
			return Null, errors.New("count must be greater than zero")
		case direction == 0, math.IsInf(width, 0), math.IsNaN(width), math.IsNaN(x.Float()):
			return Null, errors.New("width_bucket needs a number, and two finite bounds that differ")
		case from.Compare(x) == direction:
			return IntValue(0), nil
		case to.Compare(x) != direction:
			return checkedInt(KindInt, count.n+1, true)
		}
		n, err := before(x, from, to, count)
		return IntValue(min(n+1, count.n)), err
	}
}

func floatBucket(x, from, to, count Value) (int64, error) {
	return int64(count.Float() * ((x.Float() - from.Float()) / (to.Float() - from.Float()))), nil
}

func decimalBucket(x, from, to, count Value) (int64, error) {
	offset, offsetErr := subtractDecimals(x, from)
	width, widthErr := subtractDecimals(to, from)
	scaled, scaledErr := multiplyDecimals(offset, count)
	if err := errors.Join(offsetErr, widthErr, scaledErr); err != nil {
		return 0, err
	}
	n, err := divideAtScale(scaled, width, 0, towardZero)
	return n.n, err
}

func dateBin(a []Value) (Value, error) {
	months, days, micros := a[0].Interval()
	whole, fits := multiplyInts(days, microsPerDay)
	stride, sums := addInts(whole, micros)
	if months != 0 || !fits || !sums || stride <= 0 {
		return Null, errors.New("the stride of date_bin must be positive, and have no months or years")
	}
	if !a[1].IsFinite() {
		return a[1], nil
	}
	if !a[2].IsFinite() {
		return Null, errors.New("origin out of range")
	}
	since, ok := subtractInts(a[1].n, a[2].n)
	if !ok {
		return Null, errTimestampRange
	}
	past := since % stride
	if past < 0 {
		past += stride
	}
	return checkedTimestamp(a[1].Kind(), 0, a[1].n-past)
}
