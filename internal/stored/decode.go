package stored

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/pghash"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Known is what a document names and cannot hold.
type Known struct {
	// Types has a value of each type that may stand in an interface.
	Types []any
	// Functions and Collations take the place of stored ones that are declared alike.
	Functions  []*scalar.Func
	Collations []*scalar.Collation
	// Catalog, unless nil, has more of both, and the tables that take the place of the stored ones.
	Catalog catalog.Catalog
}

// UnmarshalPlan fills a *physical.Plan from what MarshalPlan has written.
func UnmarshalPlan(data []byte, known Known, plan any) error {
	return unmarshal(planFormat, data, known, plan)
}

func unmarshal(format string, data []byte, known Known, content any) (err error) {
	doc, err := open(format, data)
	if err != nil {
		return err
	}
	d := &decoder{
		Known: known, doc: doc, types: map[string]reflect.Type{}, shared: map[place]reflect.Value{},
		exprs: map[scalar.Hash][]*scalar.Expr{}, spellings: map[*scalar.Func]map[int]string{}, size: len(data),
		nodes: map[*logical.Node]int{},
	}
	defer d.catch(&err)
	for _, example := range append([]any{false, 0, int64(0), 0.0, "", pghash.Key{}}, known.Types...) {
		d.register(reflect.TypeOf(example))
	}
	if known.Catalog != nil {
		d.useCatalog()
	}
	d.plain(doc.Content, reflect.ValueOf(content).Elem())
	if int(d.highest) > d.columns {
		d.fail("column %d is used, and only %d are declared", d.highest, d.columns)
	}
	return nil
}

type decoder struct {
	walk
	Known
	doc   *envelope
	types map[string]reflect.Type
	// shared has what has been read of the document's lists. What is still being read has no valid value.
	shared map[place]reflect.Value
	// exprs makes equal expressions one, since parts of a plan may compare them by address.
	exprs map[scalar.Hash][]*scalar.Expr
	// spellings has the SQL of each function that the document describes, by the number of arguments.
	spellings map[*scalar.Func]map[int]string
	// highest is the greatest column that is used, and columns how many the document declares.
	highest scalar.ColID
	columns int
	// foreign is above zero within things whose column numbers are not the query's.
	foreign int
	// size is that of the document, in bytes.
	size int
	// nodes has the number of operators in the tree of each logical node.
	nodes map[*logical.Node]int
}

func (d *decoder) register(t reflect.Type) {
	d.need(t != nil, "one of the Types is nil")
	if other, taken := d.types[t.String()]; taken && other != t {
		d.fail("two types are named %s, and a plan has only their names", t)
	}
	d.types[t.String()] = t
}

type place struct {
	list     string
	position int
}

// value sets into from a part of the document.
func (d *decoder) value(part any, into reflect.Value) {
	t := into.Type()
	if part == nil && (t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface) {
		return
	}
	if hasOwnColumns(t) {
		d.foreign++
		defer func() { d.foreign-- }()
	}
	f, hasForm := forms()[t]
	switch {
	case hasForm && f.list != "":
		into.Set(d.listed(f, number(d, part, strconv.Atoi)))
	case hasForm:
		into.Set(d.restore(f, part))
	case writesItself(t):
		data, err := json.Marshal(part)
		d.check(err)
		d.check(json.Unmarshal(data, into.Addr().Interface()))
	default:
		d.plain(part, into)
		d.verify(into)
	}
}

func (d *decoder) restore(f form, part any) reflect.Value {
	standIn := reflect.New(f.standIn).Elem()
	d.value(part, standIn)
	return f.restore(d, standIn)
}

// listed returns the thing at a position of one of the shared lists, which is read when it is first needed.
func (d *decoder) listed(f form, position int) reflect.Value {
	at := place{f.list, position}
	v, begun := d.shared[at]
	switch list := d.doc.Shared[f.list]; {
	case position < 0 || position >= len(list):
		d.fail("there is no number %d among the %s", position, f.list)
	case begun && !v.IsValid():
		d.fail("number %d of the %s is part of itself", position, f.list)
	case !begun:
		d.shared[at] = reflect.Value{}
		v = d.restore(f, list[position])
		d.shared[at] = v
	}
	return v
}

// as returns a part of the document that must be of one of JSON's kinds.
func as[T any](d *decoder, part any, kind string) T {
	value, ok := part.(T)
	if !ok {
		d.fail("%s is due", kind)
	}
	return value
}

func number[T any](d *decoder, part any, parse func(string) (T, error)) T {
	n, err := parse(string(as[json.Number](d, part, "a number")))
	if err != nil {
		d.fail("%.40s is out of range, or not whole", part)
	}
	return n
}

func (d *decoder) plain(part any, into reflect.Value) {
	switch t := into.Type(); {
	case t.Kind() == reflect.Bool:
		into.SetBool(as[bool](d, part, "true or false"))
	case into.CanInt():
		into.SetInt(number(d, part, func(s string) (int64, error) { return strconv.ParseInt(s, 10, t.Bits()) }))
	case into.CanUint():
		into.SetUint(number(d, part, func(s string) (uint64, error) { return strconv.ParseUint(s, 10, t.Bits()) }))
	case into.CanFloat():
		if name, ok := part.(string); ok { // NaN or an infinity
			part = json.Number(name)
		}
		into.SetFloat(number(d, part, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) }))
	case t.Kind() == reflect.String:
		into.SetString(d.text(part))
	default:
		defer d.descend()()
		d.composite(part, into)
	}
}

func (d *decoder) text(part any) string {
	if object, ok := part.(map[string]any); ok {
		data, err := base64.StdEncoding.DecodeString(as[string](d, object["Base64"], "a text"))
		d.check(err)
		return string(data)
	}
	return as[string](d, part, "a text")
}

func (d *decoder) composite(part any, into reflect.Value) {
	switch t := into.Type(); t.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		d.value(part, into.Elem())
	case reflect.Interface:
		d.dynamic(as[map[string]any](d, part, "an object"), into)
	case reflect.Struct:
		d.object(as[map[string]any](d, part, "an object"), into)
	case reflect.Slice, reflect.Array:
		d.list(as[[]any](d, part, "a list"), into)
	case reflect.Map:
		into.Set(reflect.MakeMap(t))
		for _, pair := range as[[]any](d, part, "a list") {
			both := as[[]any](d, pair, "a key and its value")
			d.need(len(both) == 2, "a key and its value are due")
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			d.value(both[0], key)
			d.value(both[1], value)
			into.SetMapIndex(key, value)
		}
	default:
		d.fail("a %s cannot be stored", t)
	}
}

func (d *decoder) list(parts []any, into reflect.Value) {
	if into.Kind() == reflect.Slice {
		into.Set(reflect.MakeSlice(into.Type(), len(parts), len(parts)))
	} else if len(parts) != into.Len() {
		d.fail("a list of %d is due", into.Len())
	}
	for i, part := range parts {
		if part == nil && isWeirs(into.Type().Elem()) {
			d.fail("a list has a null")
		}
		d.value(part, into.Index(i))
	}
}

func (d *decoder) dynamic(object map[string]any, into reflect.Value) {
	name := as[string](d, object["Is"], `a type's name, under "Is",`)
	t, known := d.types[name]
	switch {
	case !known && isOptional(into.Type()):
		return
	case !known:
		d.fail("the type %.100s is unknown; one of your own must be among the Types", name)
	case !t.Implements(into.Type()):
		d.fail("a %s is no %s", t, into.Type())
	}
	v := reflect.New(t).Elem()
	d.within(t.Name(), func() {
		if part, ok := object["With"]; ok {
			d.value(part, v)
		} else {
			d.verifyZero(v)
		}
	})
	into.Set(v)
}

// object takes no field that it does not know. Without one from a later release, a plan might give other rows.
func (d *decoder) object(object map[string]any, into reflect.Value) {
	fields := cachedFields(into.Type())
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.Stored == name }) {
			d.fail("the field %.100q is unknown, or is from a later release", name)
		}
	}
	for _, f := range fields {
		d.within(f.Stored, func() {
			if part, ok := object[f.Stored]; ok {
				d.value(part, f.of(into))
			} else if f.Anonymous || isWeirs(reflect.PointerTo(into.Type())) {
				d.verifyZero(f.of(into))
			}
		})
	}
}

// verifyZero checks a struct that the document has left out.
func (d *decoder) verifyZero(v reflect.Value) {
	if _, hasForm := forms()[v.Type()]; v.Kind() == reflect.Struct && !hasForm {
		d.object(nil, v)
		d.verify(v)
	}
}

// isNamed reports whether a number has a name, if it is one of a list of constants.
func isNamed(v reflect.Value) (named bool) {
	defer func() { named = recover() == nil }()
	if constant, ok := v.Interface().(fmt.Stringer); ok {
		_ = constant.String()
	}
	return true
}
