package scalar

import "strings"

func (l library) addAggregates() {
	count := func() Accumulator { return &folded{IntValue(0), increment} }
	l.aggregate("count", BigInt, count).Splitter = mergedBy("sum_counts")
	l.aggregate("count", BigInt, count, AnyType).Splitter = mergedBy("sum_counts")
	// With DISTINCT this is count(DISTINCT (a, b)), in which a row of NULLs counts too.
	rows := l.aggregate("count_rows", BigInt, count, AnyType)
	rows.Variadic, rows.Strict = true, false
	l.aggregate("sum_counts", BigInt, func() Accumulator {
		return &folded{IntValue(0), addBigInts}
	}, BigInt).Splitter = mergedBy("sum_counts")

	l.addSum(SmallInt, BigInt, addBigInts, Decimal)
	l.addSum(Int, BigInt, addBigInts, Decimal)
	l.addSum(BigInt, Decimal, addDecimals, Decimal)
	l.addSum(Decimal, Decimal, addDecimals, Decimal)
	l.addSum(Real, Real, addFloats, Double)
	l.addSum(Double, Double, addFloats, Double)
	l.addSum(Interval, Interval, addIntervals, Interval)

	for name, direction := range map[string]int{"min": -1, "max": 1} {
		l.idempotent(name, AnyType, nil).comparesBy(func(f *Func, compare comparator) {
			start := folded{step: func(a, b Value) (Value, error) { return further(a, b, compare, direction), nil }}
			f.Accumulate = func() Accumulator { return new(start) }
		})
	}
	l.idempotent("any_value", AnyType, func(a, _ Value) (Value, error) { return a, nil }).IgnoresOrder = false
	and := func(a, b Value) (Value, error) { return Value{head: a.head, n: a.n & b.n}, nil }
	or := func(a, b Value) (Value, error) { return Value{head: a.head, n: a.n | b.n}, nil }
	xor := func(a, b Value) (Value, error) { return Value{head: a.head, n: a.n ^ b.n}, nil }
	l.idempotent("bool_and", Bool, and)
	l.idempotent("every", Bool, and)
	l.idempotent("bool_or", Bool, or)
	for _, t := range integerTypes {
		l.idempotent("bit_and", t, and)
		l.idempotent("bit_or", t, or)
		l.aggregate("bit_xor", t, func() Accumulator { return &folded{step: xor} }, t).Splitter = mergedBy("bit_xor")
	}

	// Not strict: a NULL separator is an empty one.
	l.add(&Func{Name: "string_agg", Kind: AggregateFunc, Params: []Type{Text, Text}, Result: Text, NeverNull: true,
		Accumulate: func() Accumulator { return new(joined) }})
}

// aggregate adds a strict aggregate for which the order of rows does not matter.
func (l library) aggregate(name string, result Type, start func() Accumulator, params ...Type) *Func {
	return l.add(&Func{Name: name, Kind: AggregateFunc, Params: params, Result: result,
		Strict: true, NeverNull: true, IgnoresOrder: true, Accumulate: start})
}

func (l library) idempotent(name string, t Type, step func(a, b Value) (Value, error)) *Func {
	f := l.aggregate(name, t, func() Accumulator { return &folded{step: step} }, t)
	f.IgnoresDuplicates, f.Splitter = true, mergedBy(name)
	return f
}

// addSum adds sum and avg for one type of argument.
func (l library) addSum(arg, sum Type, add func(a, b Value) (Value, error), mean Type) {
	l.aggregate("sum", sum, func() Accumulator {
		return &total{folded: folded{step: add}, as: sum}
	}, arg).Splitter = mergedBy("sum")
	wide, addWide, divide := mean, addDecimals, divideDecimals
	switch mean {
	case Double:
		addWide, divide = addFloats, divideFloats
	case Interval:
		addWide, divide = addIntervals, divideInterval
	}
	l.aggregate("avg", mean, func() Accumulator {
		return &total{folded: folded{step: addWide}, as: wide, divide: divide}
	}, arg).Splitter = splitAverage
}

func increment(count, _ Value) (Value, error) { return IntValue(count.n + 1), nil }

func addBigInts(a, b Value) (Value, error) {
	sum, ok := addInts(a.n, b.n)
	return checkedInt(KindBigInt, sum, ok)
}

// folded combines the rows one by one. A NULL state is replaced by the first row.
type folded struct {
	state Value
	step  func(state, next Value) (Value, error)
}

func (f *folded) Add(args []Value) (err error) {
	var next Value
	if len(args) > 0 {
		next = args[0]
	}
	if f.state.IsNull() {
		f.state = next
	} else {
		f.state, err = f.step(f.state, next)
	}
	return err
}

func (f *folded) Result() (Value, error) { return f.state, nil }

// total is a sum in a type that may be wider than the rows', or with divide an average.
type total struct {
	folded
	as     Type
	divide func(sum, count Value) (Value, error)
	count  int64
}

func (t *total) Add(args []Value) (err error) {
	t.count++
	if t.count == 1 {
		t.state, err = Convert(args[0], t.as)
		return err
	}
	return t.folded.Add(args)
}

func (t *total) Result() (Value, error) {
	if t.divide == nil || t.count == 0 {
		return t.state, nil
	}
	return t.divide(t.state, IntValue(t.count))
}

type joined struct {
	text    strings.Builder
	started bool
}

func (j *joined) Add(args []Value) error {
	if args[0].IsNull() {
		return nil
	}
	return j.append(args[0].s, args[1].s)
}

func (j *joined) append(text, separator string) error {
	if j.started {
		j.text.WriteString(separator)
	}
	j.started = true
	j.text.WriteString(text)
	return checkLength(int64(j.text.Len()))
}

func (j *joined) Result() (Value, error) {
	if !j.started {
		return Null, nil
	}
	return TextValue(j.text.String()), nil
}

func partOf(partial *Func, args []*Expr, merge string) Part {
	return Part{Partial: partial, Args: args, Merge: Builtin(merge, partial.Result)}
}

// mergedBy splits an aggregate into itself and the named one.
func mergedBy(merge string) func(*Func, []*Expr) Split {
	return func(f *Func, args []*Expr) Split {
		return Split{[]Part{partOf(f, args, merge)}, func(merged []*Expr) *Expr { return castTo(merged[0], f.Result) }}
	}
}

// splitAverage divides a sum by a count. That never divides by zero, as the sum of no rows is NULL.
func splitAverage(f *Func, args []*Expr) Split {
	if args[0].typ == Real {
		args = []*Expr{castTo(args[0], Double)}
	}
	t, divisor := args[0].typ, Double
	if f.Result == Decimal {
		divisor = Decimal
	}
	return Split{
		[]Part{partOf(Builtin("sum", t), args, "sum"), partOf(Builtin("count", t), args, "sum_counts")},
		func(merged []*Expr) *Expr {
			return Call(Builtin("/", f.Result, divisor), castTo(merged[0], f.Result), castTo(merged[1], divisor))
		},
	}
}

func castTo(e *Expr, t Type) *Expr {
	if e.typ.Base() == t {
		return e
	}
	return New(OpCast, t, e)
}

// addWindows adds signatures only: an engine evaluates window functions itself.
func (l library) addWindows() {
	window := func(name string, result Type, params ...Type) *Func {
		return l.add(&Func{Name: name, Kind: WindowFunc, Params: params, Result: result, NeverNull: result != AnyType})
	}
	window("row_number", BigInt)
	window("rank", BigInt)
	window("dense_rank", BigInt)
	window("percent_rank", Double)
	window("cume_dist", Double)
	window("ntile", Int, Int).Traits = Fallible
	window("lag", AnyType, AnyType)
	window("lag", AnyType, AnyType, Int)
	window("lag", AnyType, AnyType, Int, AnyType)
	l.alias("lead", "lag")
	window("first_value", AnyType, AnyType)
	window("last_value", AnyType, AnyType)
	window("nth_value", AnyType, AnyType, Int).Traits = Fallible
}
