package substrait

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// read ignores a best-effort filter, as it may.
func (r *reader) read(read *pb.ReadRel) *rows {
	schema := read.GetBaseSchema()
	width := len(schema.GetStruct().GetTypes())
	if len(schema.GetNames()) > width {
		refuse("a table with nested fields")
	} else if len(schema.GetNames()) < width {
		malformed("a schema has %d names for %d types", len(schema.GetNames()), width)
	}
	projected := projection(read.Projection, width)
	var in *rows
	switch table := read.ReadType.(type) {
	case *pb.ReadRel_NamedTable_:
		checkExtension(table.NamedTable.GetAdvancedExtension().GetEnhancement().GetTypeUrl())
		in = r.scan(r.table(table.NamedTable.Names), schema, fieldsRead(read, projected))
	case *pb.ReadRel_VirtualTable_:
		in = r.values(table.VirtualTable, schema)
	default:
		refuse("a read of %q", variantOf(read, "read_type"))
	}
	if read.Filter != nil {
		in = r.filter(in, read.Filter)
	}
	in.fields = mapped(projected, in.field)
	return in
}

// fieldsRead returns whether a field of the schema is needed. A filter may read any.
func fieldsRead(read *pb.ReadRel, projected []int32) func(at int32) bool {
	needed := map[int32]bool{}
	emit := read.GetCommon().GetEmit()
	for i, at := range projected {
		needed[at] = needed[at] || emit == nil || slices.Contains(emit.OutputMapping, int32(i))
	}
	return func(at int32) bool { return read.Filter != nil || needed[at] }
}

// projection returns the positions of the fields that a mask keeps.
func projection(mask *pb.Expression_MaskExpression, width int) []int32 {
	if width > maxFields || len(mask.GetSelect().GetStructItems()) > maxFields {
		refuse("a table of over %d fields", maxFields)
	}
	if mask.GetSelect() == nil {
		all := make([]int32, width)
		for i := range all {
			all[i] = int32(i)
		}
		return all
	}
	return mapped(mask.Select.StructItems, func(item *pb.Expression_MaskExpression_StructItem) int32 {
		if item.Child != nil {
			refuse("a projection of nested fields")
		}
		return item.Field
	})
}

// table finds a table by the last one or two parts of its name. Some producers write names in capitals.
func (r *reader) table(parts []string) *catalog.Table {
	if len(parts) == 0 {
		malformed("a table has no name")
	}
	name := catalog.Name{Name: parts[len(parts)-1]}
	if len(parts) > 1 {
		name.Schema = parts[len(parts)-2]
	}
	lower := catalog.Name{Schema: strings.ToLower(name.Schema), Name: strings.ToLower(name.Name)}
	candidates := []catalog.Name{name, lower}
	keeper, ok := r.catalog.(catalog.SchemaKeeper)
	if (!ok || !keeper.KeepsSchemas()) && (lower.Schema == "public" || lower.Schema == "main") {
		candidates = append(candidates, catalog.Name{Name: name.Name}, catalog.Name{Name: lower.Name})
	}
	for _, candidate := range candidates {
		relation, err := r.catalog.Relation(candidate)
		if errors.Is(err, catalog.ErrNotFound) {
			continue
		}
		t, ok := must(relation, err).(*catalog.Table)
		if !ok {
			refuse("a read of the view %q", candidate)
		}
		return t
	}
	panic(failure{fmt.Errorf("relation %q %w", name, catalog.ErrNotFound)})
}

// scan reads a table as the fields of a schema. One that is not read is zero.
func (r *reader) scan(t *catalog.Table, schema *pb.NamedStruct, isRead func(at int32) bool) *rows {
	if t.Denied {
		panic(failure{fmt.Errorf("permission denied for table %q", t.FullName())})
	}
	if views, ok := r.catalog.(catalog.Materializer); ok && len(views.MaterializedViews(t.FullName())) > 0 {
		r.query.Views = views
	}
	read := r.ReadTable(t, "")
	var positions []int
	var exprs []*scalar.Expr
	for at, name := range schema.GetNames() {
		if isRead(int32(at)) {
			column := r.Ref(read.Col(ordinalOf(t, name)))
			positions, exprs = append(positions, at), append(exprs, conformed(column, name, schema.Struct.Types[at]))
		}
	}
	in := &rows{node: read.Node, fields: make([]scalar.ColID, len(schema.GetNames()))}
	for i, col := range r.define(in, exprs) {
		in.fields[positions[i]] = col
	}
	return in
}

func ordinalOf(t *catalog.Table, name string) int {
	ordinal := t.Ordinal(name)
	if ordinal < 0 {
		ordinal = t.Ordinal(strings.ToLower(name))
	}
	switch {
	case ordinal < 0:
		panic(failure{fmt.Errorf("column %q of table %q %w", name, t.FullName(), catalog.ErrNotFound)})
	case t.Columns[ordinal].Denied:
		panic(failure{fmt.Errorf("permission denied for column %q of table %q", name, t.FullName())})
	}
	return ordinal
}

// conformed returns a table's column as the kind of value that the plan takes it for.
func conformed(column *scalar.Expr, name string, declared *pb.Type) *scalar.Expr {
	have, want := column.Type(), readType(declared)
	switch {
	case have.Kind == scalar.KindText && want.Kind == scalar.KindText && !have.EqualMeansSame():
		return inByteOrder(column)
	case have.Kind == want.Kind:
		return column
	case !have.IsNumeric() || !want.IsNumeric():
		panic(failure{fmt.Errorf("column %q is of type %s, and the plan takes it for %s", name, have, want)})
	}
	return must(scalar.Cast(column, want))
}

func (r *reader) values(table *pb.ReadRel_VirtualTable, schema *pb.NamedStruct) *rows {
	var op logical.Values
	for _, row := range table.Values { //nolint:staticcheck // producers still write it
		op.Rows = append(op.Rows, mapped(row.Fields, literal))
	}
	for _, row := range table.Expressions {
		op.Rows = append(op.Rows, r.exprs(scope{rows: &rows{}}, row.Fields))
	}
	types := mapped(schema.GetStruct().GetTypes(), func(t *pb.Type) scalar.Type { return readType(t).Base() })
	for _, row := range op.Rows {
		if len(row) != len(types) {
			malformed("a row has %d values for %d fields", len(row), len(types))
		}
		for k, t := range types {
			row[k] = must(scalar.Cast(row[k], t))
		}
	}
	for k, t := range types {
		op.Cols = append(op.Cols, r.New(schema.Names[k], t))
	}
	return &rows{node: logical.New(op), fields: op.Cols}
}
