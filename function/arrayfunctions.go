package function

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

func integer(n int) scalar.Value { return scalar.IntValue(int64(n)) }

// measure computes the functions of an array's dimensions.
func measure(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	switch {
	case f.Name == "cardinality":
		return integer(len(a.Elements)), nil
	case len(a.Dims) == 0:
		return scalar.Null, nil
	case f.Name == "array_ndims":
		return integer(len(a.Dims)), nil
	case f.Name == "array_dims":
		return scalar.TextValue(a.Bounds()), nil
	}
	d, ok := dimension(a, args[1])
	switch {
	case !ok:
		return scalar.Null, nil
	case f.Name == "array_lower":
		return integer(d.Lower), nil
	case f.Name == "array_upper":
		return integer(d.Lower + d.Length - 1), nil
	}
	return integer(d.Length), nil
}

func dimension(a scalar.Array, number scalar.Value) (scalar.Dim, bool) {
	if number.Int() < 1 || number.Int() > int64(len(a.Dims)) {
		return scalar.Dim{}, false
	}
	return a.Dims[number.Int()-1], true
}

func needsOneDimension(f *scalar.Func, a scalar.Array) error {
	if len(a.Dims) > 1 {
		return fmt.Errorf("%s takes no array of several dimensions", f.Name)
	}
	return nil
}

// extend joins two arrays, or an array and an element. A NULL array counts as an empty one.
func extend(f *scalar.Func) evaluator {
	return func(args []scalar.Value) (scalar.Value, error) {
		both := f.Params[0].IsArray() && f.Params[1].IsArray()
		if both && args[0].IsNull() && args[1].IsNull() {
			return scalar.Null, nil
		}
		var sides [2]scalar.Array
		for i, t := range f.Params {
			var err error
			sides[i] = scalar.List(t.Pad(args[i]))
			if t.IsArray() {
				sides[i], err = t.Array(args[i])
			}
			if err == nil && !both {
				err = needsOneDimension(f, sides[i])
			}
			if err != nil {
				return scalar.Null, err
			}
		}
		if !f.Params[0].IsArray() && len(sides[1].Dims) > 0 {
			sides[0].Dims[0].Lower = sides[1].Dims[0].Lower
		}
		return valueOf(concatenate(sides[0], sides[1]))
	}
}

// equalTo returns a test for the elements of an array of type t that are not distinct from v.
func equalTo(t scalar.Type, v scalar.Value) func(scalar.Value) bool {
	element := t.Element()
	return func(other scalar.Value) bool { return element.Compare(element.Unpad(v), element.Unpad(other)) == 0 }
}

// compareSets computes @>, <@ and &&, for which a NULL element equals none.
func compareSets(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	b, err := f.Params[1].Array(args[1])
	if f.Name == "<@" {
		a, b = b, a
	}
	isInA := func(v scalar.Value) bool {
		return !v.IsNull() && slices.ContainsFunc(a.Elements, equalTo(f.Params[0], v))
	}
	if f.Name == "&&" {
		return scalar.BoolValue(slices.ContainsFunc(b.Elements, isInA)), err
	}
	return scalar.BoolValue(!slices.ContainsFunc(b.Elements, func(v scalar.Value) bool { return !isInA(v) })), err
}

// find computes array_position and array_positions.
func find(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	if err := needsOneDimension(f, a); err != nil {
		return scalar.Null, err
	}
	if len(args) > 2 && args[2].IsNull() && len(a.Elements) > 0 {
		return scalar.Null, errors.New("initial position must not be null")
	}
	var positions []scalar.Value
	matches := equalTo(f.Params[0], args[1])
	for i, v := range a.Elements {
		if at := integer(a.Dims[0].Lower + i); matches(v) && (len(args) == 2 || at.Int() >= args[2].Int()) {
			positions = append(positions, at)
		}
	}
	if f.Result.IsArray() {
		return scalar.List(positions...).Value()
	}
	return append(positions, scalar.Null)[0], nil
}

// replace computes array_replace and array_remove.
func replace(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	matches := equalTo(f.Params[0], args[1])
	if len(args) > 2 {
		a.Elements = scalar.Map(a.Elements, func(v scalar.Value) scalar.Value {
			if matches(v) {
				return f.Params[2].Pad(args[2])
			}
			return v
		})
		return a.Value()
	}
	rest := scalar.List(slices.DeleteFunc(slices.Clone(a.Elements), matches)...)
	if len(rest.Dims) > 0 {
		rest.Dims[0].Lower = a.Dims[0].Lower
	}
	return valueOf(rest, needsOneDimension(f, a))
}

func arrayToString(_ *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error) {
	if args[1].IsNull() {
		return scalar.Null, nil
	}
	var words []string
	for _, v := range a.Elements {
		if v.IsNull() && len(args) > 2 {
			v = args[2]
		}
		if !v.IsNull() {
			words = append(words, v.String())
		}
	}
	return scalar.TextValue(strings.Join(words, args[1].Text())), nil
}

func stringToArray(args []scalar.Value) (scalar.Value, error) {
	if args[0].IsNull() {
		return scalar.Null, nil
	}
	return scalar.List(split(args)...).Value()
}

// split cuts a text at a separator, or at NULL into its characters. A third argument is the word for NULL.
func split(args []scalar.Value) (parts []scalar.Value) {
	text, separator := args[0].Text(), args[1]
	words := strings.Split(text, separator.Text())
	switch {
	case text == "":
		return nil
	case separator == scalar.TextValue(""):
		words = []string{text}
	}
	for _, word := range words {
		v := scalar.TextValue(word)
		if len(args) > 2 && v == args[2] {
			v = scalar.Null
		}
		parts = append(parts, v)
	}
	return parts
}
