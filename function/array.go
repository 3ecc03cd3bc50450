package function

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

// The names of the functions that have a syntax of their own, as plans and dialects know them.
const (
	ArrayName     = "ARRAY"
	SubscriptName = "subscript"
	SliceName     = "slice"
	RowName       = "ROW"
	FieldName     = "field"
	// MemberName is that of x = ANY (array).
	MemberName = "= ANY"
	UnnestName = "unnest"
)

// Is reports whether e is a call of PostgreSQL's function with a name.
func Is(e *scalar.Expr, name string) bool {
	return e.Op() == scalar.OpCall && e.Func().Syntax != "" && e.Func().Name == name
}

// IsSpecialForm reports whether f is written otherwise than as a name with arguments, or as an operator.
func IsSpecialForm(f *scalar.Func) bool {
	return f.Syntax != "" && (f.Name == RowName || f.Name == ArrayName || f.Syntax[0] == '(')
}

// call completes f for args, and calls it.
func call(f scalar.Func, args ...*scalar.Expr) *scalar.Expr {
	f.Params = make([]scalar.Type, len(args))
	for i, arg := range args {
		f.Params[i] = arg.Type()
	}
	compute(&f)
	return scalar.Call(&f, args...)
}

// Array returns ARRAY[elements], with those converted to their common type. Arrays become its rows.
func Array(elements ...*scalar.Expr) (*scalar.Expr, error) {
	if len(elements) == 0 {
		return nil, errors.New("cannot determine the type of an empty array; cast it, as in ARRAY[]::integer[]")
	}
	alike, err := scalar.Coalesce(elements...)
	if err != nil {
		return nil, fmt.Errorf("ARRAY %w", errors.Unwrap(err))
	}
	f := scalar.Func{Name: ArrayName, Syntax: "ARRAY[$*]", Result: scalar.ArrayOf(alike.Type()), NeverNull: true}
	if alike.Type().IsArray() {
		f.Traits = scalar.Fallible
	}
	return call(f, alike.Args()...), nil
}

// EmptyArray returns the array of a type that has no elements.
func EmptyArray(t scalar.Type) *scalar.Expr {
	if t.Element().IsRecord() { // for which PostgreSQL has no input of elements
		return call(scalar.Func{Name: ArrayName, Syntax: "CAST(ARRAY[$*] AS record[])", Result: t, Traits: scalar.Stable})
	}
	return scalar.Const(scalar.TextValue("{}"), t)
}

// Elements returns those of an array that is a constant or is written out, in the order of unnest.
func Elements(array *scalar.Expr) (elements []*scalar.Expr, ok bool) {
	t := array.Type().Element()
	if Is(array, ArrayName) {
		return array.Args(), len(array.Args()) == 0 || !array.Arg(0).Type().IsArray()
	}
	if array.Op() != scalar.OpConst || array.Value().IsNull() || !Knows(t) && t.IsRow() || nameOf(t) == "box" {
		return nil, false
	}
	a, err := array.Type().Array(array.Value())
	for _, v := range a.Elements {
		elements = append(elements, scalar.Const(t.Unpad(v), t))
	}
	return elements, err == nil && t != scalar.Unknown
}

// Subscript returns array[i][j]..., which is NULL outside the array's bounds.
func Subscript(array *scalar.Expr, subscripts ...*scalar.Expr) *scalar.Expr {
	syntax := "($1)"
	for i := range subscripts {
		syntax += "[$" + strconv.Itoa(i+2) + "]"
	}
	f := scalar.Func{Name: SubscriptName, Syntax: syntax, Result: array.Type().Element(), Strict: true}
	return call(f, append([]*scalar.Expr{array}, subscripts...)...)
}

// Slice returns array[from:to]..., given both bounds for each dimension. One that is nil is the array's own.
func Slice(array *scalar.Expr, bounds ...*scalar.Expr) *scalar.Expr {
	syntax, args := "($1)", []*scalar.Expr{array}
	for i, bound := range bounds {
		syntax += [...]string{"[", ":"}[i%2]
		if bound != nil {
			args = append(args, bound)
			syntax += "$" + strconv.Itoa(len(args))
		}
		syntax += [...]string{"", "]"}[i%2]
	}
	return call(scalar.Func{Name: SliceName, Syntax: syntax, Result: array.Type(), Strict: true}, args...)
}

// SliceBounds returns, for each bound of a Slice, the position of its argument, or zero if it has none.
func SliceBounds(f *scalar.Func) (positions []int) {
	_, dims, _ := strings.Cut(strings.TrimSuffix(f.Syntax, "]"), "[")
	for bound := range strings.SplitSeq(strings.ReplaceAll(dims, "][", ":"), ":") {
		number, _ := strconv.Atoi(strings.TrimPrefix(bound, "$"))
		positions = append(positions, max(number-1, 0))
	}
	return positions
}

// Unnest returns the function that yields the elements of an array of type t.
func Unnest(t scalar.Type) *scalar.Func {
	f := &scalar.Func{
		Name: UnnestName, Kind: scalar.SetFunc, Syntax: "unnest($*)", Params: []scalar.Type{t}, Result: t.Element(),
		Strict: true, Rows: UsualLength,
	}
	compute(f)
	return f
}

// UsualLength is how many elements an array is taken to have when nothing tells, as in PostgreSQL.
const UsualLength = 10

func construct(f *scalar.Func) evaluator {
	return func(args []scalar.Value) (scalar.Value, error) {
		if len(args) == 0 || !f.Params[0].IsArray() {
			elements := make([]scalar.Value, len(args))
			for i, v := range args {
				elements[i] = f.Params[i].Pad(v)
			}
			return scalar.List(elements...).Value()
		}
		rows := make([]scalar.Array, len(args))
		for i, v := range args {
			var err error
			rows[i], err = f.Params[i].Array(v)
			if err != nil {
				return scalar.Null, err
			}
		}
		return valueOf(scalar.Stack(rows...))
	}
}

func valueOf(a scalar.Array, err error) (scalar.Value, error) {
	if err != nil {
		return scalar.Null, err
	}
	return a.Value()
}

func subscript(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	if len(a.Dims) != len(args)-1 {
		return scalar.Null, nil
	}
	at := 0
	for i, d := range a.Dims {
		offset := int(args[i+1].Int()) - d.Lower
		if offset < 0 || offset >= d.Length {
			return scalar.Null, nil
		}
		at = at*d.Length + offset
	}
	return f.Result.Unpad(a.Elements[at]), nil
}

func slice(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	positions := SliceBounds(f)
	if len(positions) > 2*len(a.Dims) {
		return scalar.List().Value()
	}
	part, size := scalar.Array{Elements: a.Elements}, len(a.Elements)
	for i, d := range a.Dims {
		from, to := 0, d.Length
		if 2*i < len(positions) && positions[2*i] > 0 {
			from = max(from, int(args[positions[2*i]].Int())-d.Lower)
		}
		if 2*i < len(positions) && positions[2*i+1] > 0 {
			to = min(to, int(args[positions[2*i+1]].Int())-d.Lower+1)
		}
		if from >= to {
			return scalar.List().Value()
		}
		var kept []scalar.Value
		for run := range slices.Chunk(part.Elements, size) {
			kept = append(kept, run[from*size/d.Length:to*size/d.Length]...)
		}
		size /= d.Length
		part = scalar.Array{Dims: append(part.Dims, scalar.Dim{Lower: 1, Length: to - from}), Elements: kept}
	}
	return part.Value()
}

// concatenate joins two arrays along their first dimension. One may be a row of the other.
func concatenate(a, b scalar.Array) (scalar.Array, error) {
	if len(a.Dims) == 0 || len(b.Dims) == 0 {
		return scalar.Array{Dims: slices.Concat(a.Dims, b.Dims), Elements: slices.Concat(a.Elements, b.Elements)}, nil
	}
	first, second := slices.Clone(a.Dims), b.Dims
	switch cmp.Compare(len(first), len(second)) {
	case -1:
		first = slices.Insert(first, 0, scalar.Dim{Lower: second[0].Lower, Length: 1})
	case 1:
		second = append([]scalar.Dim{{Length: 1}}, second...)
	}
	if !slices.Equal(first[1:], second[1:]) {
		return scalar.Array{}, errors.New("cannot concatenate incompatible arrays")
	}
	first[0].Length += second[0].Length
	return scalar.Array{Dims: first, Elements: slices.Concat(a.Elements, b.Elements)}, nil
}
