// Package stored writes plans and queries as JSON, and reads them back. docs/stored-plans.md describes the form.
//
// A struct is written field by field, under the names that Go gives them, so a new operator or field needs no code
// here. The types that hide their contents have a plain struct, their form, that stands in for them. The names are a
// promise, which the test of the root package holds to: a field that is renamed keeps its old name in a tag,
// `plan:"OldName"`, and one that is not to be stored has `plan:"-"`.
package stored

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"unsafe"
)

// Version is that of the form. Fields and operators are added without changing it.
const Version = 1

// The formats: that of a physical plan, and that of a bound query in a golden test.
const (
	planFormat  = "weir plan"
	queryFormat = "weir query"
)

const (
	// maxDepth is how deep lists and structs may nest. An operator takes three levels, and an expression two.
	// encoding/json takes no more than 10,000.
	maxDepth = 9000
	// maxValues stops an expression that shares its parts from being written out without end.
	maxValues = 50_000_000
)

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", maxDepth)

// envelope is a whole document. Shared has a list for each kind of thing that is referred to by its position.
type envelope struct {
	Format  string
	Version int
	Content any
	Shared  map[string][]any `json:",omitempty"`
}

// failure ends the work from any depth. Its path says where.
type failure struct {
	err  error
	path []string
}

func (f *failure) Unwrap() error { return f.err }

func (f *failure) Error() string {
	const shown = 4
	if len(f.path) == 0 {
		return f.err.Error()
	}
	return strings.Join(f.path[max(len(f.path)-shown, 0):], ".") + ": " + f.err.Error()
}

// walk is what reading and writing have in common: where in the document they are.
type walk struct {
	path  []string
	depth int
}

func (w *walk) fail(format string, args ...any) { w.check(fmt.Errorf(format, args...)) }

func (w *walk) check(err error) {
	if err != nil {
		panic(&failure{err, w.path})
	}
}

// descend goes a level down, until the function that it returns is called.
func (w *walk) descend() (ascend func()) {
	w.depth++
	if w.depth > maxDepth {
		panic(&failure{err: errTooDeep})
	}
	return func() { w.depth-- }
}

// within runs f a step further along the path. After a panic the path stays, for the error.
func (w *walk) within(step string, f func()) {
	w.path = append(w.path, step)
	f()
	w.path = w.path[:len(w.path)-1]
}

// catch is deferred. The constructors of Weir's types panic on some parts that do not fit together.
func (w *walk) catch(err *error) {
	switch value := recover().(type) {
	case nil:
	case *failure:
		*err = value
	default:
		defer w.catch(err)
		w.fail("its parts do not fit together: %v", value)
	}
}

func open(format string, data []byte) (*envelope, error) {
	var doc envelope
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err := decoder.Decode(&doc)
	switch {
	case err != nil && strings.Contains(err.Error(), "max depth"):
		return nil, errTooDeep
	case doc.Format == format && doc.Version > Version:
		return nil, fmt.Errorf("it has format version %d, and this build reads version %d", doc.Version, Version)
	case err != nil:
		return nil, err
	case doc.Format != format || doc.Version < 1:
		return nil, fmt.Errorf("it does not have the Format %q and a Version", format)
	case len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0:
		return nil, errors.New("something follows its end")
	}
	return &doc, nil
}

// Field is a field of a struct that is stored.
type Field struct {
	reflect.StructField
	// Stored is its name in the document.
	Stored string
}

// Fields returns the fields of a struct that are stored.
func Fields(t reflect.Type) (fields []Field) {
	for f := range t.Fields() {
		name, tagged := f.Tag.Lookup("plan")
		if !tagged {
			name = f.Name
		}
		if name != "-" && !isLeftOut(t, f) {
			fields = append(fields, Field{f, name})
		}
	}
	return fields
}

// of returns the field of an addressable struct. It can be read and set even if it is not exported, as the fields of
// an outside operator seldom are.
func (f Field) of(v reflect.Value) reflect.Value {
	return reflect.NewAt(f.Type, unsafe.Pointer(v.FieldByIndex(f.Index).UnsafeAddr())).Elem()
}

// addressable returns a copy of v that has an address.
func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// writesItself reports whether a type has its own JSON form, both ways, as time.Time does.
func writesItself(t reflect.Type) bool {
	p := reflect.PointerTo(t)
	return p.Implements(reflect.TypeFor[json.Marshaler]()) && p.Implements(reflect.TypeFor[json.Unmarshaler]())
}

var fieldsByType sync.Map

func cachedFields(t reflect.Type) []Field {
	fields, ok := fieldsByType.Load(t)
	if !ok {
		fields, _ = fieldsByType.LoadOrStore(t, Fields(t))
	}
	return fields.([]Field)
}
