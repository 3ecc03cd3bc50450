package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// rowType returns the type of a table's rows.
func rowType(t *catalog.Table) scalar.Type {
	t = t.Declared()
	fields := make([]scalar.Field, len(t.Columns))
	for i, c := range t.Columns {
		fields[i] = scalar.Field{Name: c.Name, Type: c.Type}
	}
	return scalar.Opaque(spell(t.FullName())).WithFields(fields...)
}

// rowOperands binds the fields of a row constructor, or n alone. A star among them stands for several.
func (b *binder) rowOperands(s *scope, n *ast.Node) []operand {
	if n.GetRowExpr() == nil {
		return []operand{b.operand(s, n)}
	}
	var operands []operand
	for _, field := range n.GetRowExpr().Args {
		ref := field.GetColumnRef()
		if ref == nil || last(ref.Fields).GetAStar() == nil {
			operands = append(operands, b.operands(s, b.starredFields(s, field))...)
			continue
		}
		r := b.reference(ref)
		owner, items := s.itemNamed(r)
		for _, f := range fieldsOf(items, true) {
			operands = append(operands, operand{expr: b.read(s, owner, f, r.pos)})
		}
	}
	return operands
}

// starredFields returns a selection of each field for (row).*, and any other expression alone.
func (b *binder) starredFields(s *scope, n *ast.Node) (selections []*ast.Node) {
	steps := n.GetAIndirection().GetIndirection()
	if steps == nil || last(steps).GetAStar() == nil {
		return []*ast.Node{n}
	}
	row, steps := n.GetAIndirection().Arg, slices.Clip(steps[:len(steps)-1])
	// This binding only shows the type, and leaves nothing in s.
	trial := &scope{parent: s, clause: inSelect}
	t := b.indirection(trial, b.expr(trial, row), steps).Type()
	if !t.IsRow() {
		fail(b.here(), "type %s has no fields that are known", t)
	}
	for _, f := range t.Fields() {
		name := &ast.Node{Node: &ast.Node_String_{String_: &ast.String{Sval: f.Name}}}
		selection := &ast.A_Indirection{Arg: row, Indirection: append(steps, name)}
		selections = append(selections, &ast.Node{Node: &ast.Node_AIndirection{AIndirection: selection}})
	}
	return selections
}

// record makes ROW(values).
func (b *binder) record(values []*scalar.Expr) *scalar.Expr {
	if len(values) == 0 {
		unsupported(b.here(), "a row with no fields")
	}
	return function.NewRecord(scalar.Map(values, b.typed)...)
}

// rowOf makes a row of a given type, to whose fields it converts the values.
func (b *binder) rowOf(t scalar.Type, values []*scalar.Expr) *scalar.Expr {
	fields := t.Fields()
	if len(values) != len(fields) {
		fail(b.here(), "type %s has %d fields, but the row has %d", t, len(fields), len(values))
	}
	converted := make([]*scalar.Expr, len(values))
	for i, v := range values {
		converted[i] = b.must(scalar.Cast(v, fields[i].Type))
	}
	return function.Row(t, converted...)
}

// asNamedRow makes the row of a subquery that is cast to a named type one of that type from the start, as PostgreSQL
// casts no record once it is made.
func (b *binder) asNamedRow(e *scalar.Expr) *scalar.Expr {
	if e.Op() != scalar.OpCast || !e.Type().IsRow() || !e.Arg(0).Type().IsRecord() {
		return e
	}
	switch record := e.Arg(0); {
	case function.Is(record, function.RowName):
		return b.rowOf(e.Type(), record.Args())
	case record.Op() == scalar.OpCase && len(record.Args()) == 3 && function.Is(record.Arg(1), function.RowName) &&
		record.Arg(2).Equal(null(record.Type())):
		return provided(record.Arg(0), b.rowOf(e.Type(), record.Arg(1).Args()))
	}
	return e
}

func (b *binder) fieldNamed(row *scalar.Expr, name string) *scalar.Expr {
	var known []string
	for i, f := range row.Type().Fields() {
		if f.Name == name {
			return b.withDefault(function.Field(row, i))
		}
		known = append(known, f.Name)
	}
	failUnknown(b.here(), name, known, "type %s has no field %q", row.Type(), name)
	return nil
}

// fieldOperands returns the fields of a row, for a test that looks at each.
func (b *binder) fieldOperands(row *operand) []operand {
	fields := make([]operand, len(row.expr.Type().Fields()))
	for i := range fields {
		fields[i].expr = b.withDefault(function.Field(b.use(row, len(fields) > 1), i))
	}
	return fields
}

// wholeRow returns the row of an item of the scope owner, as seen from s. Where an outer join has found none it is NULL.
func (b *binder) wholeRow(s, owner *scope, it *item, pos int) *scalar.Expr {
	if it.isValue {
		return b.read(s, owner, field{it, 0}, pos)
	}
	var fields []scalar.Field
	var values []*scalar.Expr
	for _, f := range fieldsOf([]*item{it}, true) {
		value := b.read(s, owner, f, pos)
		fields, values = append(fields, scalar.Field{Name: f.name(), Type: value.Type()}), append(values, value)
	}
	if values == nil {
		unsupported(pos, "a row with no fields")
	}
	b.grow(len(values))
	t := scalar.Record.WithFields(fields...)
	if it.table != nil {
		t = rowType(it.table)
	}
	if !it.nullable {
		return function.Row(t, values...)
	}
	return provided(scalar.Not(scalar.IsNull(b.witness(s, owner, it, pos))), function.Row(t, values...))
}

// witness returns a value that is NULL just where an outer join has found no row of an item.
func (b *binder) witness(s, owner *scope, it *item, pos int) *scalar.Expr {
	if !it.nullable {
		return scalar.True
	}
	if it.table != nil {
		if at := slices.IndexFunc(it.table.Declared().Columns, func(c catalog.Column) bool { return c.NotNull }); at >= 0 {
			return b.read(s, owner, field{it, at}, pos)
		}
	}
	compared := logical.NullRejected(it.matchedOn)
	for at := range it.width() {
		if compared.Has(b.value(field{it, at}).Col()) {
			return b.read(s, owner, field{it, at}, pos)
		}
	}
	if it.node == nil {
		unsupported(pos, "the whole row of a join that an outer join may fill with NULLs")
	}
	if it.marker == nil {
		it.marker = &item{outputs: []logical.Output{{Name: it.name, Col: b.columns.New("present", scalar.Bool)}}}
	}
	marker := b.read(s, owner, field{it.marker, 0}, pos)
	it.usedAt = it.marker.usedAt
	return marker
}

// completed returns the plan of FROM with what its items have been asked for since they were bound.
func (s *scope) completed(from *logical.Node) *logical.Node {
	for _, it := range s.items {
		if it.marker != nil {
			present := logical.Item{Col: it.marker.outputs[0].Col, Expr: scalar.True}
			from = replaced(from, it.node, extend(it.node, present))
		}
	}
	return from
}

// replaced returns a tree of joins with another node in place of one of its inputs.
func replaced(joins, old, input *logical.Node) *logical.Node {
	switch joins.Op.(type) {
	case logical.Join, logical.Apply:
		if joins != old {
			return joins.MapInputs(func(n *logical.Node) *logical.Node { return replaced(n, old, input) })
		}
	}
	if joins == old {
		return input
	}
	return joins
}
