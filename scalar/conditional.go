package scalar

import "errors"

// ErrMultipleRows is raised by a subquery that is used as a value and has more than one row.
var ErrMultipleRows = errors.New("more than one row returned by a subquery used as an expression")

func (l library) addConditionals() {
	l.addComparing(&Func{Name: "nullif", Params: []Type{AnyType, AnyType}, Result: AnyType},
		func(f *Func, compare comparator) { f.Eval = nullIf(compare) })
	for name, direction := range map[string]int{"greatest": 1, "least": -1} {
		l.addComparing(&Func{Name: name, Params: []Type{AnyType}, Variadic: true, Result: AnyType, NeverNull: true},
			func(f *Func, compare comparator) { f.Eval = extreme(compare, direction) })
	}

	// Rewrites call these two.
	l.add(&Func{
		Name: "single_row", Params: []Type{BigInt, AnyType}, Result: AnyType, Traits: Fallible, NeverNull: true,
		Eval: dyadic(singleRow),
	})
	l.add(&Func{
		Name: "limit_need", Params: []Type{BigInt, BigInt}, Result: BigInt, Traits: Fallible, Eval: dyadic(limitNeed),
	})
}

// addComparing adds a function that compares values, which compareBy completes.
func (l library) addComparing(f *Func, compareBy func(*Func, comparator)) {
	l.add(f).comparesBy(compareBy)
}

func (f *Func) comparesBy(compareBy func(*Func, comparator)) {
	f.compareBy = compareBy
	compareBy(f, Value.Compare)
}

func nullIf(compare comparator) evalFunc {
	return func(args []Value) (Value, error) {
		if compare(args[0], args[1]) == 0 {
			return Null, nil
		}
		return args[0], nil
	}
}

// further returns next if it lies beyond best in the given direction. NULL never wins.
func further(best, next Value, compare comparator, direction int) Value {
	if best.IsNull() || !next.IsNull() && compare(next, best)*direction > 0 {
		return next
	}
	return best
}

func extreme(compare comparator, direction int) evalFunc {
	return func(args []Value) (Value, error) {
		best := Null
		for _, v := range args {
			best = further(best, v, compare, direction)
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
