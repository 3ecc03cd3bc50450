package stored

import (
	"reflect"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// form says how to store a type that hides its contents, or whose values are known by their addresses.
type form struct {
	// standIn is the plain type that is written in its place.
	standIn reflect.Type
	of      func(*encoder, reflect.Value) reflect.Value
	restore func(*decoder, reflect.Value) reflect.Value
	// list, unless empty, names the shared list that holds each value once.
	list string
}

var (
	allForms     map[reflect.Type]form
	makeAllForms sync.Once
)

func forms() map[reflect.Type]form {
	makeAllForms.Do(func() {
		allForms = map[reflect.Type]form{}
		add("", (*encoder).typeForm, (*decoder).typ)
		add("", (*encoder).valueForm, (*decoder).constant)
		add("", (*encoder).exprForm, (*decoder).expr)
		add("", colsForm, cols)
		add("", countForm, count)
		add("", columnsFormOf, (*decoder).queryColumns)
		add("", partitioningFormOf, (*decoder).partitioning)
		add("", hintForm, (*decoder).hint)
		add("Functions", (*encoder).funcForm, (*decoder).function)
		add("Collations", (*encoder).collationForm, (*decoder).collation)
		add("Properties", propsFormOf, props)
		add("CTEs", (*encoder).cteForm, (*decoder).cte)
		add("Nodes", nodeFormOf, (*decoder).node)
		addShared[catalog.Table](tables)
		addShared[catalog.Index]("Indexes")
		addShared[catalog.Partition]("Partitions")
	})
	return allForms
}

const tables = "Tables"

func add[T, S any](list string, of func(*encoder, T) S, restore func(*decoder, S) T) {
	allForms[reflect.TypeFor[T]()] = form{
		standIn: reflect.TypeFor[S](), list: list,
		of: func(e *encoder, v reflect.Value) reflect.Value { return reflect.ValueOf(of(e, v.Interface().(T))) },
		restore: func(d *decoder, v reflect.Value) reflect.Value {
			return reflect.ValueOf(restore(d, v.Interface().(S)))
		},
	}
}

// addShared adds a struct that is stored as it is, once however many pointers lead to it.
func addShared[T any](list string) {
	add(list, func(_ *encoder, p *T) T { return *p }, func(_ *decoder, v T) *T { return &v })
}

// StandIn returns the type that is written in the place of t, which for most is t itself.
func StandIn(t reflect.Type) reflect.Type {
	if f, ok := forms()[t]; ok {
		return f.standIn
	}
	return t
}

// isLeftOut reports whether a field is code, or belongs to the process that has made the plan.
func isLeftOut(t reflect.Type, f reflect.StructField) bool {
	switch t {
	case reflect.TypeFor[scalar.Func]():
		return !f.IsExported() || f.Type.Kind() == reflect.Func || f.Name == "Hints"
	case reflect.TypeFor[logical.Column]():
		return !f.IsExported()
	}
	return f.Type == reflect.TypeFor[catalog.Source]() || f.Type == reflect.TypeFor[catalog.Materializer]()
}

// isOptional reports whether a plan is right without the value of an interface, so that one of an unknown type is nil.
func isOptional(t reflect.Type) bool { return t == reflect.TypeFor[catalog.KeyHash]() }

// hasOwnColumns reports whether the columns in a value are numbered otherwise than the query's.
func hasOwnColumns(t reflect.Type) bool {
	switch t {
	case reflect.TypeFor[catalog.Table](), reflect.TypeFor[catalog.Index](), reflect.TypeFor[catalog.Partition](),
		reflect.TypeFor[catalog.Request](), reflect.TypeFor[logical.ProducerSet](), reflect.TypeFor[View]():
		return true
	}
	return false
}

func colsForm(_ *encoder, s scalar.ColSet) []scalar.ColID { return s.Slice() }

func cols(_ *decoder, list []scalar.ColID) scalar.ColSet { return scalar.Cols(list...) }

func countForm(_ *encoder, c logical.Count) *scalar.Expr { return c.Expr() }

func count(_ *decoder, e *scalar.Expr) logical.Count { return logical.CountOf(e) }

func hintForm(_ *encoder, h hint.Hint) string { return h.String() }

func (d *decoder) hint(text string) hint.Hint {
	hints, err := hint.Parse(text)
	d.check(err)
	d.need(len(hints) == 1, "one hint is due")
	return hints[0]
}

type columnsForm struct {
	// Columns has the one with ID 1 first.
	Columns []columnForm
	// Reads and CTEs are how many of each have an ID.
	Reads, CTEs logical.ID
	Expected    []scalar.Value
	Params      []scalar.Type
}

type columnForm struct {
	Column logical.Column
	Type   scalar.Type
}

func columnsFormOf(e *encoder, c *logical.Columns) columnsForm {
	f := columnsForm{Reads: c.Fork().NewRead() - 1, CTEs: c.CTEs(), Params: c.Params}
	if e.format == queryFormat { // a finished plan has no use for them
		f.Expected = c.Expected
	}
	for id := range scalar.ColID(c.Len()) {
		f.Columns = append(f.Columns, columnForm{*c.Get(id + 1), c.Get(id + 1).Type()})
	}
	return f
}

func (d *decoder) queryColumns(f columnsForm) *logical.Columns {
	const most = 1 << 20
	d.need(f.Reads <= most && f.CTEs <= most, "there are too many reads or CTEs")
	c := &logical.Columns{Expected: f.Expected, Params: f.Params}
	for _, column := range f.Columns {
		if t := column.Column.Table; t != nil {
			d.ordinals(t, []int{int(column.Column.Ordinal)})
		}
		c.Add(column.Column, column.Type)
	}
	for range f.Reads {
		c.NewRead()
	}
	for range f.CTEs {
		c.NewCTE("", nil)
	}
	if d.foreign == 0 {
		d.columns = c.Len()
	}
	return c
}

type partitioningForm struct {
	Method     catalog.PartitionMethod
	Key        []*scalar.Expr
	Hash       catalog.KeyHash
	Partitions []*catalog.Partition
}

func partitioningFormOf(_ *encoder, p *catalog.Partitioning) partitioningForm {
	return partitioningForm{p.Method, p.Key, p.Hash, p.Partitions()}
}

func (d *decoder) partitioning(f partitioningForm) *catalog.Partitioning {
	p, err := (&catalog.Partitioning{Method: f.Method, Key: f.Key, Hash: f.Hash}).With(f.Partitions...)
	d.check(err)
	return p
}
