package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// array binds ARRAY[...]. Under a cast, which is then given, each element is cast by itself.
func (b *binder) array(s *scope, a *ast.A_ArrayExpr, cast *ast.TypeName) *scalar.Expr {
	b.descend()
	elements := make([]*scalar.Expr, len(a.Elements))
	for i, n := range a.Elements {
		if row := n.GetAArrayExpr(); row != nil {
			elements[i] = b.array(s, row, cast)
		} else {
			elements[i] = b.expr(s, n)
		}
	}
	b.depth--
	b.pos(a.Location)
	if cast == nil {
		return b.must(function.Array(elements...))
	}
	named, value := b.namedType(cast)
	if len(elements) == 0 {
		return function.EmptyArray(value)
	}
	if !slices.ContainsFunc(elements, isArray) {
		named, value = b.elementType(cast)
	}
	for i, e := range elements {
		elements[i] = b.convert(e, named, value)
	}
	return b.must(function.Array(elements...))
}

func isArray(e *scalar.Expr) bool { return e.Type().IsArray() }

// arraySubquery binds ARRAY(SELECT ...) as an aggregate, which is NULL where the array is empty.
func (b *binder) arraySubquery(r relation, pos int) *scalar.Expr {
	if len(r.outputs) != 1 {
		fail(pos, "the subquery of ARRAY must return one column, not %d", len(r.outputs))
	}
	f, args, err := scalar.Resolve("array_agg", []*scalar.Expr{b.columns.Ref(r.outputs[0].Col)})
	check(pos, err)
	call := logical.Call{Col: b.columns.New("array", f.Result), Func: f, Args: args, Order: r.order}
	gathered := logical.New(logical.Aggregate{Calls: []logical.Call{call}}, r.node)
	gathered.Source = r.node.Source
	array := scalar.Subquery(gathered, b.columns.Ref(call.Col)).At(pos)
	return scalar.New(scalar.OpCoalesce, f.Result, array, function.EmptyArray(f.Result))
}

// writtenElements returns the elements of an array that is written out. A literal's have no type yet.
func (b *binder) writtenElements(array *scalar.Expr) (elements []*scalar.Expr, ok bool) {
	if array.Op() != scalar.OpConst || array.Type() != scalar.Unknown {
		elements, ok = function.Elements(array)
		return scalar.Map(elements, b.withDefault), ok
	}
	a, err := scalar.ArrayOf(scalar.Text).Array(array.Value())
	check(b.here(), err)
	for _, v := range a.Elements {
		elements = append(elements, scalar.Literal(v))
	}
	return elements, !array.Value().IsNull()
}

// asArray makes arrays of the catalog's two types that are like them.
func (b *binder) asArray(e *scalar.Expr) *scalar.Expr {
	switch e.Type() {
	case scalar.Opaque("int2vector"):
		return b.must(scalar.Cast(e, scalar.ArrayOf(scalar.SmallInt)))
	case scalar.Opaque("oidvector"):
		return b.must(scalar.Cast(e, scalar.ArrayOf(scalar.Opaque("oid"))))
	}
	return e
}

// indirection binds the subscripts and field names that follow an expression.
func (b *binder) indirection(s *scope, e *scalar.Expr, steps []*ast.Node) *scalar.Expr {
	for len(steps) > 0 {
		run := slices.IndexFunc(steps, func(n *ast.Node) bool { return n.GetAIndices() == nil })
		switch {
		case run < 0:
			return b.subscripted(s, e, steps)
		case run > 0:
			e, steps = b.subscripted(s, e, steps[:run]), steps[run:]
		case steps[0].GetAStar() != nil:
			fail(b.here(), ".* is supported only in a select list and in ROW")
		default:
			e, steps = b.fieldNamed(e, stringOf(steps[0])), steps[1:]
		}
	}
	return e
}

func (b *binder) subscripted(s *scope, e *scalar.Expr, steps []*ast.Node) *scalar.Expr {
	e = b.asArray(e)
	if !isArray(e) {
		return b.keyed(s, e, steps)
	}
	// If any subscript is a slice then all are, and [n] means [1:n].
	isSlice := slices.ContainsFunc(steps, func(n *ast.Node) bool { return n.GetAIndices().IsSlice })
	var bounds []*scalar.Expr
	for _, n := range steps {
		switch indices := n.GetAIndices(); {
		case indices.IsSlice:
			bounds = append(bounds, b.subscript(s, indices.Lidx))
		case isSlice:
			bounds = append(bounds, integer(1))
		}
		bounds = append(bounds, b.subscript(s, n.GetAIndices().Uidx))
	}
	if isSlice {
		return function.Slice(e, bounds...)
	}
	return b.withDefault(function.Subscript(e, bounds...))
}

func (b *binder) subscript(s *scope, n *ast.Node) *scalar.Expr {
	if n == nil {
		return nil
	}
	e := b.expr(s, n)
	converted, err := scalar.Assign(e, scalar.Int)
	if err != nil {
		fail(b.pos(locationOf(n)), "an array's subscript must have type integer, not %s", e.Type())
	}
	return converted
}

// keyed binds the subscripts of a value that is no array.
func (b *binder) keyed(s *scope, e *scalar.Expr, steps []*ast.Node) *scalar.Expr {
	for _, n := range steps {
		if n.GetAIndices().IsSlice {
			fail(b.here(), "type %s has no slices", e.Type())
		}
		e = b.must(function.Keyed(e, b.expr(s, n.GetAIndices().Uidx)))
	}
	return e
}
