package substrait

import (
	"slices"
	"strconv"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func newRead() (*pb.ReadRel, *relation) {
	schema := &pb.NamedStruct{Struct: &pb.Type_Struct{Nullability: pb.Type_NULLABILITY_REQUIRED}}
	read := &pb.ReadRel{Common: &pb.RelCommon{}, BaseSchema: schema}
	return read, &relation{rel: &pb.Rel{RelType: &pb.Rel_Read{Read: read}}, common: read.Common}
}

func declare(schema *pb.NamedStruct, name string, t wireType) {
	schema.Names, schema.Struct.Types = append(schema.Names, name), append(schema.Struct.Types, t.message())
}

// scan reads the needed columns of the rows that pass conds. The schema leaves out the columns that are not read and
// have a type that Substrait lacks.
func (w *writer) scan(s logical.Scan, needed scalar.ColSet, conds []*scalar.Expr) *relation {
	needed = needed.Union(scalar.ColsOf(conds...))
	read, r := newRead()
	names := slices.DeleteFunc([]string{s.Table.Schema, s.Table.Name}, func(name string) bool { return name == "" })
	read.ReadType = &pb.ReadRel_NamedTable_{NamedTable: &pb.ReadRel_NamedTable{Names: names}}
	for ordinal, c := range s.Table.Columns {
		col := s.Col(ordinal)
		if _, ok := toWire(c.Type); ok || col != 0 && needed.Has(col) {
			t := wireTypeOf(c.Type)
			declare(read.BaseSchema, c.Name, t)
			r.fields = append(r.fields, field{col, t})
		}
	}
	r = w.keep(r, needed) // not by a projection, which substrait-go passes over
	var padded []scalar.ColID
	var trimmed []value
	for i, f := range r.fields {
		if f.col != 0 && w.columns.Get(f.col).Type().Padded {
			padded, trimmed = append(padded, f.col), append(trimmed, w.withoutBlanks(reference(r.fields, i)))
			r.fields[i].col = w.temporary()
		}
	}
	if padded != nil {
		r = w.extend(r, padded, trimmed)
	}
	return w.filter(r, conds)
}

// values writes a virtual table. One without columns gets one, since a row of no values could not be told from none.
func (w *writer) values(v logical.Values) *relation {
	read, r := newRead()
	table := &pb.ReadRel_VirtualTable{}
	read.ReadType = &pb.ReadRel_VirtualTable_{VirtualTable: table}
	if len(v.Cols) == 0 {
		v.Cols, v.Rows = []scalar.ColID{w.temporary()}, slices.Repeat([][]*scalar.Expr{{scalar.True}}, len(v.Rows))
	}
	rows, literal := make([][]*pb.Expression, len(v.Rows)), true
	for k, col := range v.Cols {
		column := mapped(v.Rows, func(row []*scalar.Expr) value { return w.expr(nil, row[k]) })
		if len(column) == 0 {
			column = []value{w.nullOf(col)}
		}
		column = unified(column)
		for i := range rows {
			rows[i], literal = append(rows[i], column[i].expr), literal && column[i].expr.GetLiteral() != nil
		}
		t := column[0].typ
		declare(read.BaseSchema, "column"+strconv.Itoa(int(col)), t)
		r.fields = append(r.fields, field{col, t})
	}
	for _, row := range rows {
		if literal { // the older form, which more consumers read
			fields := mapped(row, (*pb.Expression).GetLiteral)
			table.Values = append(table.Values, &pb.Expression_Literal_Struct{Fields: fields}) //nolint:staticcheck
		} else {
			table.Expressions = append(table.Expressions, &pb.Expression_Nested_Struct{Fields: row})
		}
	}
	return r
}

// nullOf returns a NULL of a column's type.
func (w *writer) nullOf(col scalar.ColID) value {
	if int(col) > w.columns.Len() {
		return null(wireBool)
	}
	return constant(scalar.Null, w.columns.Get(col).Type())
}
