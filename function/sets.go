package function

import (
	"errors"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// expander returns nil for a set-returning function that Weir does not compute.
func expander(f *scalar.Func) func(args []scalar.Value) ([]scalar.Value, error) {
	switch first := f.Params[0]; {
	case f.Name == UnnestName && first.IsArray():
		f.Rows = UsualLength
		return func(args []scalar.Value) ([]scalar.Value, error) {
			a, err := first.Array(args[0])
			return scalar.Map(a.Elements, f.Result.Unpad), err
		}
	case f.Name == "generate_subscripts":
		f.Rows = UsualLength
		return func(args []scalar.Value) ([]scalar.Value, error) {
			a, err := first.Array(args[0])
			return subscripts(a, args[1:]), err
		}
	case f.Name == "string_to_table" && first.EqualMeansSame():
		return func(args []scalar.Value) ([]scalar.Value, error) { return split(args), nil }
	case f.Name == "regexp_matches":
		return func(args []scalar.Value) ([]scalar.Value, error) { return firstMatch(f, args) }
	}
	return nil
}

// subscripts lists those of one dimension, backwards if there is a second argument that says so.
func subscripts(a scalar.Array, args []scalar.Value) (list []scalar.Value) {
	d, _ := dimension(a, args[0])
	for i := range d.Length {
		list = append(list, integer(d.Lower+i))
	}
	if len(args) > 1 && args[1].Bool() {
		slices.Reverse(list)
	}
	return list
}

// firstMatch computes regexp_matches by regexp_match.
func firstMatch(f *scalar.Func, args []scalar.Value) ([]scalar.Value, error) {
	if len(args) > 2 && strings.Contains(args[2].Text(), "g") {
		return nil, errors.New("function regexp_matches with the flag g cannot be evaluated here")
	}
	constants := make([]*scalar.Expr, len(args))
	for i, v := range args {
		constants[i] = scalar.Const(v, f.Params[i])
	}
	match, err := scalar.Apply("regexp_match", constants)
	if err != nil {
		return nil, err
	}
	groups, err := scalar.Eval(match, nil)
	if groups.IsNull() {
		return nil, err
	}
	return []scalar.Value{groups}, err
}
