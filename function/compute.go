package function

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/scalar"
)

type evaluator = func(args []scalar.Value) (scalar.Value, error)

// arrayFunction computes a function whose first argument is an array, which it is also given taken apart.
type arrayFunction = func(f *scalar.Func, a scalar.Array, args []scalar.Value) (scalar.Value, error)

// Restore gives a function with a Syntax the means to compute it, if Weir has any. It is for one that was stored, and
// needs only its Name, Syntax, Params and Result.
func Restore(f *scalar.Func) { compute(f) }

func compute(f *scalar.Func) {
	isQuantified := strings.HasSuffix(f.Name, " ANY") || strings.HasSuffix(f.Name, " ALL")
	switch {
	case f.Name == ArrayName:
		f.Eval = construct(f)
	case f.Name == RowName:
		f.Eval = makeRow(f)
	case len(f.Params) == 0:
	case f.Name == FieldName:
		f.Eval = selectField(f)
	case f.Kind == scalar.SetFunc:
		f.Expand = expander(f)
	case isQuantified:
		f.Eval = quantify(f)
	case f.Params[0] == json || f.Params[0] == jsonb:
		f.Estimate = onDocument(f)
	case f.Name == "string_to_array" && f.Params[0].EqualMeansSame():
		f.Eval = stringToArray
	case slices.ContainsFunc(f.Params, scalar.Type.IsArray):
		f.Eval = onArray(f)
	}
}

// onArray returns nil for a function that Weir does not compute.
func onArray(f *scalar.Func) evaluator {
	switch f.Name {
	case "||", "array_cat", "array_append", "array_prepend":
		return extend(f)
	}
	computed := arrayFunctionFor(f)
	if computed == nil || !f.Params[0].IsArray() {
		return nil
	}
	read := arrayReader(f.Params[0])
	return func(args []scalar.Value) (scalar.Value, error) {
		a, err := read(args[0])
		if err != nil || args[0].IsNull() {
			return scalar.Null, err
		}
		return computed(f, a, args)
	}
}

func arrayFunctionFor(f *scalar.Func) arrayFunction {
	switch f.Name {
	case SubscriptName:
		return subscript
	case SliceName:
		return slice
	case "cardinality", "array_ndims", "array_dims", "array_length", "array_lower", "array_upper":
		return measure
	}
	element := f.Params[0].Element()
	if f.Name == "array_to_string" && (element.Kind < scalar.KindDate || element == scalar.Opaque("uuid")) {
		return arrayToString // the session decides how the others are written
	}
	if element.Collation() != nil && !element.KnowsEquality() {
		return nil
	}
	switch f.Name {
	case "@>", "<@", "&&":
		return compareSets
	case "array_position", "array_positions":
		return find
	case "array_remove", "array_replace":
		return replace
	}
	return nil
}

// arrayReader returns a function that takes arrays apart, and remembers the last: it is often a parameter.
func arrayReader(t scalar.Type) func(scalar.Value) (scalar.Array, error) {
	type entry struct {
		value scalar.Value
		array scalar.Array
	}
	var last atomic.Pointer[entry]
	return func(v scalar.Value) (scalar.Array, error) {
		if e := last.Load(); e != nil && e.value == v {
			return e.array, nil
		}
		a, err := t.Array(v)
		if err == nil {
			last.Store(&entry{v, a})
		}
		return a, err
	}
}
