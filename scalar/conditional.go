package scalar

import "errors"

// ErrMultipleRows is raised by a subquery that is used as a value and has more than one row.
var ErrMultipleRows = errors.New("more than one row returned by a subquery used as an expression")

func (l library) addConditionals() {
	l.add(&Func{Name: "nullif", Params: []Type{AnyType, AnyType}, Result: AnyType, Eval: dyadic(nullIf)})
	l.add(&Func{Name: "greatest", Params: []Type{AnyType}, Variadic: true, Result: AnyType, NeverNull: true, Eval: extreme(1)})
	l.add(&Func{Name: "least", Params: []Type{AnyType}, Variadic: true, Result: AnyType, NeverNull: true, Eval: extreme(-1)})

	// Rewrites call these two.
	l.add(&Func{Name: "single_row", Params: []Type{BigInt, AnyType}, Result: AnyType, Traits: Fallible, NeverNull: true, Eval: dyadic(singleRow)})
	l.add(&Func{Name: "limit_need", Params: []Type{BigInt, BigInt}, Result: BigInt, Traits: Fallible, Eval: dyadic(limitNeed)})
}

func nullIf(a, b Value) (Value, error) {
	if a.Compare(b) == 0 {
		return Null, nil
	}
	return a, nil
}

// further returns next if it lies beyond best in the given direction. NULL never wins.
func further(best, next Value, direction int) Value {
	if best.IsNull() || !next.IsNull() && next.Compare(best) == direction {
		return next
	}
	return best
}

func extreme(direction int) evalFunc {
	return func(args []Value) (Value, error) {
		best := Null
		for _, v := range args {
			best = further(best, v, direction)
		}
		return best, nil
	}
}

func singleRow(count, v Value) (Value, error) {
	if count.n > 1 {
		return Null, ErrMultipleRows
	}
	return v, nil
}

// limitNeed returns how many rows LIMIT count OFFSET offset reads; NULL is all.
func limitNeed(count, offset Value) (Value, error) {
	switch sum, ok := addInts(count.n, offset.n); {
	case offset.n < 0:
		return Null, errors.New("OFFSET must not be negative")
	case count.n < 0:
		return Null, errors.New("LIMIT must not be negative")
	case count.IsNull() || !ok:
		return Null, nil
	default:
		return IntValue(sum), nil
	}
}
