package scalar_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/scalar"
)

func builtinsOf(kind scalar.FuncKind) (all []*scalar.Func) {
	for _, name := range scalar.BuiltinNames() {
		for _, f := range scalar.Overloads(name) {
			if f.Kind == kind {
				all = append(all, f)
			}
		}
	}
	return all
}

// argumentLists returns combinations of samples: all of them for the first three parameters.
func argumentLists(params []scalar.Type) [][]*scalar.Expr {
	lists := [][]*scalar.Expr{nil}
	for i, param := range params {
		if param == scalar.AnyType {
			param = scalar.Int
		}
		values := samplesOf(param)
		if i >= 3 {
			values = values[:1]
		}
		var longer [][]*scalar.Expr
		for _, list := range lists {
			for _, v := range values {
				longer = append(longer, append(slices.Clone(list), scalar.Const(v, param)))
			}
		}
		lists = longer
	}
	return lists
}

func TestFunctionsKeepTheirPromises(t *testing.T) {
	for _, f := range builtinsOf(scalar.ScalarFunc) {
		if f.Eval == nil {
			continue
		}
		for _, args := range argumentLists(f.Params) {
			e := call(f.Name, args...)
			require.True(t, e.Func() == f || f.Result == scalar.AnyType, "%s picks another overload", e)
			v, err := scalar.Eval(e, nil)
			if err != nil {
				assert.True(t, e.Traits().Has(scalar.Fallible), "%s: %v", e, err)
				continue
			}
			assert.False(t, v.IsNull() && f.NeverNull, "%s is NULL", e)
			converted, err := scalar.Convert(v, e.Type())
			assert.True(t, err == nil && converted == v, "%s is not of type %s", e, e.Type())
		}
	}
}

func TestResultsAreBounded(t *testing.T) {
	for _, args := range [][]string{
		{"repeat", "ab", "2000000000::integer"},
		{"lpad", "a", "2000000000::integer"},
		{"power", "10::numeric", "1e9::numeric"},
		{"exp", "1e9::numeric"},
		{"cast", "1e999999999", "numeric"},
	} {
		_, _, err := run(args[0], args[1:])
		require.Error(t, err, "%q", args)
	}
	big := call("repeat", constant("a"), integer(6<<20))
	for _, e := range []*scalar.Expr{call("||", big, big), call("replace", big, constant("a"), big), call("regexp_replace", big, constant("a"), big, constant("g"))} {
		_, err := scalar.Eval(e, nil)
		require.Error(t, err, "%s", e)
	}
}

func TestAggregatesKeepTheirPromises(t *testing.T) {
	for _, generic := range builtinsOf(scalar.AggregateFunc) {
		var args []*scalar.Expr
		rows := make([]row, 3)
		for i, param := range generic.Params {
			if param == scalar.AnyType {
				param = scalar.Text
			}
			args = append(args, scalar.Column(scalar.ColID(i+1), param))
			for j := range rows {
				values := samplesOf(param)
				if generic.OrderedSet && i > 0 { // the direction and the fraction are the same for all rows
					values = [][]scalar.Value{{scalar.BoolValue(true)}, {scalar.DoubleValue(0.25)}}[i-1]
				}
				rows[j] = append(rows[j], values[(j+1)%min(len(values), 3)])
			}
		}
		f := call(generic.Name, args...).Func()
		want := must(aggregate(f, args, rows))
		assert.False(t, f.NeverNull && must(aggregate(f, args, rows[:1])).IsNull(), f.Name)
		if f.IgnoresDuplicates {
			assert.Equal(t, want, must(aggregate(f, args, slices.Concat(rows, rows))), f.Name)
		}
		if split, ok := f.Split(args); ok {
			assert.Equal(t, want, inTwoPhases(t, f, split, rows[:1], nil, rows[1:]), f.Name)
			empty, _ := f.OnEmpty()
			assert.Equal(t, empty, inTwoPhases(t, f, split), f.Name)
			assert.Equal(t, empty, inTwoPhases(t, f, split, nil, nil), f.Name)
		}
	}
}

func inTwoPhases(t *testing.T, f *scalar.Func, split scalar.Split, portions ...[]row) scalar.Value {
	var merged []*scalar.Expr
	for _, part := range split.Parts {
		var partials []row
		for _, rows := range portions {
			partials = append(partials, row{must(aggregate(part.Partial, part.Args, rows))})
		}
		v := must(aggregate(part.Merge, []*scalar.Expr{scalar.Column(1, part.Partial.Result)}, partials))
		merged = append(merged, scalar.Const(v, part.Merge.Result))
	}
	finished := split.Finish(merged)
	assert.Equal(t, f.Result, finished.Type(), f.Name)
	return must(scalar.Eval(finished, nil))
}

func TestInternalFunctions(t *testing.T) {
	for want, args := range map[string][]string{
		"integer [7]":  {"single_row", "1::bigint", "7::integer"},
		"integer NULL": {"single_row", "NULL::bigint", "NULL::integer"},
		"bigint [15]":  {"limit_need", "10::bigint", "5::bigint"},
		"bigint [10]":  {"limit_need", "10::bigint", "NULL"},
		"bigint NULL":  {"limit_need", "9223372036854775807::bigint", "1::bigint"},
		"error":        {"limit_need", "NULL", "-1::bigint"},
		"bigint [0]":   {"sum_counts", "{}::bigint"},
	} {
		assert.Equal(t, want, describe(run(args[0], args[1:])), "%q", args)
	}
	_, _, err := run("single_row", []string{"2::bigint", "NULL"})
	assert.ErrorIs(t, err, scalar.ErrMultipleRows)
}

func TestResolve(t *testing.T) {
	n, id := scalar.Column(1, scalar.Int), scalar.Column(2, scalar.Opaque("uuid"))
	mine := &scalar.Func{Name: "abs", Params: []scalar.Type{scalar.Int}, Result: scalar.Text}
	assert.Same(t, mine, must(scalar.Apply("abs", []*scalar.Expr{n}, mine)).Func())
	assert.Same(t, scalar.Builtin("max", scalar.Int), call("max", n).Func())
	assert.Nil(t, scalar.Builtin("+", scalar.Int, scalar.Decimal))
	assert.Equal(t, scalar.Decimal, call("lag", n, integer(1), must(scalar.Number("0.5"))).Type())
	assert.Equal(t, id.Type(), call("max", id).Type())
	assert.True(t, call("max", id).Equal(call("max", id)))
	assert.Equal(t, scalar.Int, call("+", n, scalar.Param(1, scalar.Unknown)).Arg(1).Type())

	args := []*scalar.Expr{n, n}
	assert.Zero(t, testing.AllocsPerRun(10, func() { _, _, _ = scalar.Resolve("+", args) }))
	_, err := scalar.Apply("+", []*scalar.Expr{n, id})
	require.EqualError(t, err, "operator does not exist: integer + uuid")
	_, err = scalar.Apply("lengt_h", args)
	require.EqualError(t, err, `function lengt_h(integer, integer) does not exist; did you mean "length"?`)
}

func BenchmarkResolve(b *testing.B) {
	args := []*scalar.Expr{scalar.Column(1, scalar.Decimal), scalar.Column(2, scalar.Decimal)}
	for b.Loop() {
		_, _, _ = scalar.Resolve("-", args)
	}
}
