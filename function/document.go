package function

import (
	stdjson "encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/weir/weir/scalar"
)

// onDocument returns what computes a common operator of JSON well enough to try a condition on sampled values, or nil.
// It spaces and orders a document otherwise than PostgreSQL does, so its results are never answers.
func onDocument(f *scalar.Func) evaluator {
	var apply func(document any, operand scalar.Value) (scalar.Value, error)
	switch f.Name {
	case "->", "->>", "#>", "#>>":
		apply = func(document any, path scalar.Value) (scalar.Value, error) { return extract(f, document, path) }
	case "?":
		apply = func(document any, key scalar.Value) (scalar.Value, error) {
			list, _ := document.([]any)
			_, found := step(document, key.Text())
			return scalar.BoolValue(found || slices.Contains(list, any(key.Text()))), nil
		}
	case "@>":
		apply = func(document any, operand scalar.Value) (scalar.Value, error) {
			part, err := decode(operand)
			return scalar.BoolValue(contains(document, part)), err
		}
	default:
		return nil
	}
	return func(args []scalar.Value) (scalar.Value, error) {
		document, err := decode(args[0])
		if err != nil {
			return scalar.Null, err
		}
		return apply(document, args[1])
	}
}

func decode(v scalar.Value) (document any, err error) {
	err = stdjson.Unmarshal([]byte(v.Text()), &document)
	return document, err
}

func extract(f *scalar.Func, document any, path scalar.Value) (scalar.Value, error) {
	keys := scalar.List(path)
	if f.Params[1].IsArray() {
		var err error
		if keys, err = f.Params[1].Array(path); err != nil {
			return scalar.Null, err
		}
	}
	for _, key := range keys.Elements {
		var found bool
		if document, found = step(document, key.String()); !found {
			return scalar.Null, nil
		}
	}
	switch text, isText := document.(string); {
	case f.Result.Kind != scalar.KindText:
	case isText:
		return scalar.TextValue(text), nil
	case document == nil:
		return scalar.Null, nil
	}
	text, err := stdjson.Marshal(document)
	return scalar.TextValue(string(text)), err
}

// step returns the member of an object, or the element of an array, that a key names.
func step(document any, key string) (part any, found bool) {
	if list, isList := document.([]any); isList {
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(list) {
			return nil, false
		}
		return list[i], true
	}
	object, _ := document.(map[string]any)
	part, found = object[key]
	return part, found
}

func contains(document, part any) bool {
	list, isList := document.([]any)
	hasElement := func(wanted any) bool {
		return slices.ContainsFunc(list, func(element any) bool { return contains(element, wanted) })
	}
	switch part := part.(type) {
	case map[string]any:
		for key, wanted := range part {
			if member, found := step(document, key); !found || !contains(member, wanted) {
				return false
			}
		}
		return true
	case []any:
		return isList && !slices.ContainsFunc(part, func(wanted any) bool { return !hasElement(wanted) })
	}
	return hasElement(part) || reflect.DeepEqual(document, part)
}
