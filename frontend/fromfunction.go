package frontend

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// fromCall is a function in FROM, as it is written.
type fromCall struct {
	node *ast.Node
	// definitions are the columns of a function that returns a record.
	definitions []*ast.Node
}

// fromCalls lists those of a ROWS FROM, or of a lone call. An unnest of several arrays is one of each.
func fromCalls(f *ast.RangeFunction) (calls []fromCall) {
	for _, n := range f.Functions {
		items := n.GetList().Items
		call := items[0].GetFuncCall()
		if call == nil || len(call.Args) < 2 || writtenName(call.Funcname).String() != function.UnnestName {
			calls = append(calls, fromCall{items[0], slices.Concat(items[1].GetList().GetItems(), f.Coldeflist)})
			continue
		}
		for _, arg := range call.Args {
			single := &ast.FuncCall{Funcname: call.Funcname, Args: []*ast.Node{arg}, Location: call.Location}
			calls = append(calls, fromCall{node: &ast.Node{Node: &ast.Node_FuncCall{FuncCall: single}}})
		}
	}
	return calls
}

// tableFunction binds the functions of an item of FROM. One that returns no set gives one row.
func (b *binder) tableFunction(s *scope, f *ast.RangeFunction) *logical.Node {
	written := fromCalls(f)
	it := &item{name: outputName(written[0].node)}
	var op logical.TableFunction
	for _, c := range written {
		s.fromCall, s.fromBody = c.node.GetFuncCall(), nil
		e, name := b.typed(b.expr(s, c.node)), outputName(c.node)
		if len(written) == 1 {
			name = cmp.Or(f.Alias.GetAliasname(), name)
			it.isValue = !e.Type().IsRow() && c.definitions == nil && !f.Ordinality
		}
		if len(written) == 1 && !f.Ordinality && c.definitions == nil {
			if r, ok := b.withoutCall(s, e, name); ok {
				it.outputs = r.outputs
				b.addItem(s, it, f.Alias)
				return r.node
			}
		}
		call, outputs := b.setCall(e, c.definitions, name)
		op.Calls, it.outputs = append(op.Calls, call), append(it.outputs, outputs...)
	}
	if f.Ordinality {
		op.Ordinality = b.columns.New("ordinality", scalar.BigInt)
		it.outputs = append(it.outputs, logical.Output{Name: "ordinality", Col: op.Ordinality})
	}
	b.addItem(s, it, f.Alias)
	return b.rowsOfCalls(op)
}

func (b *binder) rowsOfCalls(op logical.TableFunction) *logical.Node {
	if len(op.Calls) == 1 {
		if node := b.plainRows(op.Calls[0], op.Ordinality); node != nil {
			return node
		}
	}
	return logical.New(op)
}

// isCall reports whether e can stand in FROM as it is.
func isCall(e *scalar.Expr) bool {
	f := e.Func()
	return f != nil && (f.Kind == scalar.SetFunc || f.Result.IsRow() || f.Result.IsRecord()) && !f.IsBuiltin() &&
		f.Infix == "" && !function.IsSpecialForm(f)
}

// withoutCall returns the rows of a SQL function's body, or the row of an expression, if e is either.
func (b *binder) withoutCall(s *scope, e *scalar.Expr, name string) (r relation, ok bool) {
	if isCall(e) {
		return b.expandedRows(s, e, name)
	}
	r = b.valuesOf([]string{name}, []scalar.Type{e.Type()}, [][]*scalar.Expr{{e}})
	if e.Type().IsRow() {
		r = b.spread(r)
	}
	return r, true
}

// spread returns the fields of a relation's only column, which is a row.
func (b *binder) spread(r relation) relation {
	row := b.columns.Ref(r.outputs[0].Col)
	var fields relation
	var items []logical.Item
	for i, f := range row.Type().Fields() {
		value := b.withDefault(function.Field(row, i))
		col := b.columns.New(f.Name, value.Type())
		items = append(items, logical.Item{Col: col, Expr: value})
		fields.outputs = append(fields.outputs, logical.Output{Name: f.Name, Col: col})
	}
	fields.node = logical.New(logical.Project{Items: items}, r.node)
	return fields
}

// setCall returns e as a call in a TableFunction, with a column for each field if it returns rows.
func (b *binder) setCall(e *scalar.Expr, definitions []*ast.Node, name string) (logical.SetCall, []logical.Output) {
	if !isCall(e) {
		if isArray(e) {
			unsupported(b.here(), "an array from this function, in ROWS FROM or WITH ORDINALITY,")
		}
		array := b.must(function.Array(e))
		e = scalar.Call(function.Unnest(array.Type()), array)
	}
	call := logical.SetCall{Func: e.Func(), Args: e.Args(), Defines: definitions != nil}
	switch needs := call.Func.Result == scalar.Record; {
	case call.Defines && !call.Func.Result.IsRecord():
		fail(b.here(), "a column definition list is allowed only for a function that returns record")
	case call.Defines:
		call.Func = b.defined(call.Func, definitions)
	case needs:
		fail(b.here(), "a column definition list is required for a function that returns record")
	}
	fields := call.Func.Result.Fields()
	call.Spreads = fields != nil
	if call.Spreads && call.Func.Name == function.UnnestName && call.Func.Result.IsRecord() && isArray(call.Args[0]) {
		call.Defines = true
	}
	if !call.Spreads {
		fields = []scalar.Field{{Name: cmp.Or(call.Func.ResultName, name), Type: call.Func.Result}}
	}
	var outputs []logical.Output
	for _, f := range fields {
		col := b.columns.New(f.Name, b.withDefaultType(f.Type))
		call.Cols, outputs = append(call.Cols, col), append(outputs, logical.Output{Name: f.Name, Col: col})
	}
	return call, outputs
}

// defined returns f with the fields that a column definition list gives its result.
func (b *binder) defined(f *scalar.Func, definitions []*ast.Node) *scalar.Func {
	fields := b.fieldsDefinedBy(definitions)
	own := *f
	own.Result = scalar.Record.WithFields(fields...)
	return &own
}

func (b *binder) fieldsDefinedBy(definitions []*ast.Node) []scalar.Field {
	fields, names := make([]scalar.Field, len(definitions)), make([]string, len(definitions))
	for i, n := range definitions {
		def := n.GetColumnDef()
		fields[i], names[i] = scalar.Field{Name: def.Colname, Type: b.typeOf(def.TypeName)}, def.Colname
	}
	requireDistinct(names, b.here())
	return fields
}
