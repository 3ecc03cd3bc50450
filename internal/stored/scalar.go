package stored

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// kindNames and opNames are in the order of the constants, and may never change.
var (
	kindNames = []string{
		"unknown", "boolean", "smallint", "integer", "bigint", "numeric", "real", "double", "text", "date", "time",
		"timestamp", "timestamptz", "interval", "opaque", "any",
	}
	opNames = []string{
		"column", "constant", "parameter", "and", "or", "not", "eq", "ne", "lt", "le", "gt", "ge", "not distinct",
		"is null", "is true", "is false", "in", "like", "case", "coalesce", "cast", "call", "exists", "any", "subquery",
	}
)

func (d *decoder) named(names []string, name, what string) int {
	at := slices.Index(names, name)
	if at < 0 {
		d.fail("there is no %s %.40q", what, name)
	}
	return at
}

type typeForm struct {
	Kind string
	// Name is that of an opaque type, or of a timestamp with nanoseconds.
	Name      string
	Padded    bool
	Scale     int16
	Precision int32
	Collation *scalar.Collation
	// Fields are those of a row, or of the rows in an array.
	Fields []scalar.Field
}

func (e *encoder) typeForm(t scalar.Type) typeForm {
	f := typeForm{kindNames[t.Kind], "", t.Padded, t.Scale, t.Precision, t.Collation(), t.Fields()}
	if t.IsArray() {
		f.Fields = t.Element().Fields()
	}
	if bare := t.Base().Collated(nil); bare != (scalar.Type{Kind: t.Kind}) {
		f.Name = bare.String()
	}
	if f.restored(t.Kind) != t {
		e.fail("the type %s cannot be stored", t)
	}
	return f
}

func (f typeForm) restored(kind scalar.Kind) scalar.Type {
	t := scalar.Type{}
	if f.Name != "" {
		t = scalar.Opaque(f.Name).WithFields(f.Fields...)
	}
	t.Kind, t.Padded, t.Scale, t.Precision = kind, f.Padded, f.Scale, f.Precision
	return t.Collated(f.Collation)
}

func (d *decoder) typ(f typeForm) scalar.Type {
	const maxPrecision = 10 << 20
	t := f.restored(scalar.Kind(d.named(kindNames, f.Kind, "kind of type")))
	// SQL has the name of any other type as it stands.
	isNamed := f.Name == "" || t.Kind == scalar.KindOpaque || t.Base() == scalar.TimestampNS
	d.need(isNamed && f.Precision >= 0 && f.Precision <= maxPrecision, "a type is not valid")
	return t
}

// valueForm is a value as PostgreSQL writes it. NULL has none.
type valueForm struct{ Kind, Text string }

func (e *encoder) valueForm(v scalar.Value) *valueForm {
	if v.IsNull() {
		return nil
	}
	if back, err := parse(v.Kind(), v.String()); err != nil || back != v {
		e.fail("the value %s cannot be stored", v)
	}
	return &valueForm{kindNames[v.Kind()], v.String()}
}

func parse(kind scalar.Kind, text string) (scalar.Value, error) {
	v, err := scalar.Parse(text, scalar.Type{Kind: kind})
	if kind == scalar.KindTimestamp && v.String() != text {
		return scalar.Parse(text, scalar.TimestampNS)
	}
	return v, err
}

func (d *decoder) constant(f *valueForm) scalar.Value {
	if f == nil {
		return scalar.Null
	}
	v, err := parse(scalar.Kind(d.named(kindNames[:scalar.KindOpaque], f.Kind, "kind of value")), f.Text)
	d.check(err)
	return v
}

type exprForm struct {
	Op    string
	Type  scalar.Type
	Col   scalar.ColID
	Param int32
	Value scalar.Value
	Func  *scalar.Func
	// Spelling is that of a call with more arguments than its function has parameters.
	Spelling string
	Args     []*scalar.Expr
	Subquery *logical.Node
}

func (e *encoder) exprForm(x *scalar.Expr) exprForm {
	f := exprForm{Op: opNames[x.Op()], Type: x.Type(), Col: x.Col(), Func: x.Func(), Args: x.Args()}
	switch x.Op() {
	case scalar.OpConst:
		f.Value = x.Value()
	case scalar.OpParam:
		f.Param = int32(x.Param())
	case scalar.OpCall:
		if len(f.Args) != len(f.Func.Params) {
			f.Spelling = spellingOf(f.Func, len(f.Args))
		}
	case scalar.OpExists, scalar.OpAny, scalar.OpSubquery:
		f.Subquery = x.Relation().(*logical.Node)
	}
	return f
}

// takes reports whether a form of expression may have n arguments.
func takes(op scalar.Op, n int) bool {
	switch op {
	case scalar.OpColumn, scalar.OpConst, scalar.OpParam, scalar.OpExists:
		return n == 0
	case scalar.OpNot, scalar.OpIsNull, scalar.OpIsTrue, scalar.OpIsFalse, scalar.OpCast, scalar.OpAny,
		scalar.OpSubquery:
		return n == 1
	case scalar.OpAnd, scalar.OpOr, scalar.OpCoalesce:
		return n >= 1
	case scalar.OpIn:
		return n >= 2
	case scalar.OpCase:
		return n%2 == 1
	case scalar.OpCall:
		return true
	}
	return n == 2
}

func (d *decoder) expr(f exprForm) *scalar.Expr {
	op := scalar.Op(d.named(opNames, f.Op, "form of expression"))
	if !takes(op, len(f.Args)) {
		d.fail("%q does not take %d arguments", f.Op, len(f.Args))
	}
	x := d.build(op, f)
	if at := slices.IndexFunc(d.exprs[x.Hash()], x.Equal); at >= 0 {
		return d.exprs[x.Hash()][at]
	}
	d.exprs[x.Hash()] = append(d.exprs[x.Hash()], x)
	return x
}

func (d *decoder) build(op scalar.Op, f exprForm) *scalar.Expr {
	d.need((op == scalar.OpCall) == (f.Func != nil), "a call, and nothing else, has a function")
	d.need((op >= scalar.OpExists) == (f.Subquery != nil), "a subquery, and nothing else, has a plan")
	switch op {
	case scalar.OpColumn:
		d.need(f.Col > 0, "a column has no number")
		return scalar.Column(f.Col, f.Type)
	case scalar.OpConst:
		d.need(f.Value.IsNull() || f.Value.Kind() == kindOfValues(f.Type), "a constant is not of its type")
		return scalar.Const(f.Value, f.Type)
	case scalar.OpParam:
		d.need(f.Param > 0, "a parameter has no number")
		return scalar.Param(int(f.Param), f.Type)
	case scalar.OpCall:
		return d.call(f)
	case scalar.OpExists:
		return scalar.Exists(f.Subquery)
	case scalar.OpAny:
		return scalar.Any(f.Subquery, f.Args[0])
	case scalar.OpSubquery:
		return scalar.Subquery(f.Subquery, f.Args[0])
	}
	return scalar.New(op, f.Type, f.Args...)
}

func kindOfValues(t scalar.Type) scalar.Kind {
	switch {
	case t.IsInteger():
		return scalar.KindBigInt
	case t.Kind == scalar.KindUnknown, t.Kind == scalar.KindOpaque:
		return scalar.KindText
	}
	return t.Kind
}

func (d *decoder) call(f exprForm) *scalar.Expr {
	d.arguments(f.Func, f.Args)
	if spellings := d.spellings[f.Func]; spellings != nil && f.Spelling != "" {
		spellings[len(f.Args)] = f.Spelling
	}
	call := scalar.Call(f.Func, f.Args...)
	if call.Type() == f.Type {
		return call
	}
	// A call keeps its type when a rule changes its arguments, and with them the collation that it would derive.
	d.need(call.Type().Collated(nil) == f.Type.Collated(nil), "a call is not of its function's type")
	typed := scalar.Call(f.Func, scalar.Const(scalar.Null, f.Type))
	return typed.WithArgs(f.Args...)
}
