package scalar_test

import (
	"slices"

	"github.com/weir/weir/scalar"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func call(name string, args ...*scalar.Expr) *scalar.Expr { return must(scalar.Apply(name, args)) }

func integer(n int64) *scalar.Expr { return scalar.Literal(scalar.IntValue(n)) }

// row holds the values of columns 1, 2, ..., and of the parameters with those numbers.
type row []scalar.Value

func (r row) Column(id scalar.ColID) scalar.Value { return r[id-1] }

func (r row) Param(n int) (scalar.Value, error) { return r[n-1], nil }

func aggregate(f *scalar.Func, args []*scalar.Expr, rows []row) (scalar.Value, error) {
	accumulator := f.Accumulate()
	for _, r := range rows {
		values := make([]scalar.Value, len(args))
		for i, arg := range args {
			values[i] = must(scalar.Eval(arg, r))
		}
		if f.Strict && slices.Contains(values, scalar.Null) {
			continue
		}
		if err := accumulator.Add(values); err != nil {
			return scalar.Null, err
		}
	}
	return accumulator.Result()
}
