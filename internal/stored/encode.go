package stored

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

// MarshalPlan returns the document of a physical.Plan, whose package imports this one.
func MarshalPlan(plan any) ([]byte, error) { return marshal(planFormat, plan) }

func marshal(format string, content any) (data []byte, err error) {
	e := &encoder{format: format, shared: map[string][]any{}, positions: map[any]int{}}
	defer e.catch(&err)
	doc := envelope{format, Version, e.plain(reflect.ValueOf(content)), e.shared}
	var out bytes.Buffer
	writer := json.NewEncoder(&out)
	writer.SetEscapeHTML(false)
	if err := writer.Encode(doc); err != nil {
		return nil, err
	}
	return bytes.TrimSpace(out.Bytes()), nil
}

type encoder struct {
	walk
	format string
	// comparing has all written in place, and leaves out what a reader may have dropped.
	comparing bool
	// positions has the place of each pointer in its shared list.
	shared    map[string][]any
	positions map[any]int
	written   int
}

// value returns v as a tree of what encoding/json writes.
func (e *encoder) value(v reflect.Value) any {
	e.written++
	if e.written > maxValues {
		e.fail("it has over %d values", maxValues)
	}
	if kind := v.Kind(); (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil() {
		return nil
	}
	f, hasForm := forms()[v.Type()]
	switch {
	case hasForm && f.list != "" && !e.comparing:
		return e.share(v, f)
	case hasForm:
		return e.value(f.of(e, v))
	case writesItself(v.Type()):
		data, err := json.Marshal(addressable(v).Addr().Interface())
		e.check(err)
		return json.RawMessage(data)
	}
	return e.plain(v)
}

func (e *encoder) share(v reflect.Value, f form) int {
	position, known := e.positions[v.Interface()]
	if !known {
		content := e.value(f.of(e, v))
		position = len(e.shared[f.list])
		e.shared[f.list], e.positions[v.Interface()] = append(e.shared[f.list], content), position
	}
	return position
}

func (e *encoder) plain(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return v.Uint()
	case v.CanFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0)):
		return strconv.FormatFloat(v.Float(), 'g', -1, 64)
	case v.CanFloat():
		return v.Float()
	case v.Kind() == reflect.String && utf8.ValidString(v.String()):
		return v.String()
	case v.Kind() == reflect.String: // JSON would replace the stray bytes
		return map[string]any{"Base64": base64.StdEncoding.EncodeToString([]byte(v.String()))}
	}
	defer e.descend()()
	switch v.Kind() {
	case reflect.Pointer:
		return e.value(v.Elem())
	case reflect.Interface:
		return e.dynamic(v.Elem())
	case reflect.Struct:
		return e.object(v)
	case reflect.Slice, reflect.Array:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = e.value(v.Index(i))
		}
		return list
	case reflect.Map:
		return e.pairs(v)
	}
	e.fail("a %s cannot be stored; tag its field `plan:\"-\"` to leave it out", v.Type())
	return nil
}

// dynamic writes the value of an interface, with the name of its type.
func (e *encoder) dynamic(v reflect.Value) any {
	object := map[string]any{"Is": v.Type().String()}
	if !v.IsZero() {
		e.within(v.Type().Name(), func() { object["With"] = e.value(v) })
	}
	return object
}

// object leaves out the fields that are zero, but for a number that is all that it has, as in an index on column 0.
func (e *encoder) object(v reflect.Value) any {
	v, object := addressable(v), map[string]any{}
	fields := cachedFields(v.Type())
	if v.IsZero() && len(fields) > 0 && fields[0].Type == reflect.TypeFor[int]() {
		object[fields[0].Stored] = 0
	}
	for _, f := range fields {
		if field := f.of(v); !field.IsZero() && (!e.comparing || !isOptional(f.Type)) {
			e.within(f.Stored, func() { object[f.Stored] = e.value(field) })
		}
	}
	return object
}

// pairs writes a map as a list of keys with their values, always in the same order.
func (e *encoder) pairs(v reflect.Value) any {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	list := make([]any, len(keys))
	for i, key := range keys {
		list[i] = []any{e.value(key), e.value(v.MapIndex(key))}
	}
	return list
}
