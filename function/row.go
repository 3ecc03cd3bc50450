package function

import (
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

// Row returns a row of type t, whose fields the values have the types of.
func Row(t scalar.Type, values ...*scalar.Expr) *scalar.Expr {
	// It is never folded, since PostgreSQL cannot read a record from its text.
	f := scalar.Func{Name: RowName, Syntax: "ROW($*)", Result: t, NeverNull: true, Traits: scalar.Stable}
	switch {
	case !t.IsRecord():
		f.Syntax = "CAST(ROW($*) AS " + scalar.InSyntax(t.String()) + ")"
	case HasNames(t):
		// Only the row of a subquery keeps names, which functions such as to_json show.
		list := make([]string, len(values))
		for i, field := range t.Fields() {
			list[i] = "$" + strconv.Itoa(i+1) + " AS " + scalar.InSyntax(scalar.QuoteIdent(field.Name))
		}
		f.Syntax = "(SELECT fields.*::record FROM (SELECT " + strings.Join(list, ", ") + ") AS fields)"
	}
	return call(f, values...)
}

// NewRecord returns ROW(values).
func NewRecord(values ...*scalar.Expr) *scalar.Expr {
	fields := make([]scalar.Field, len(values))
	for i, v := range values {
		fields[i] = scalar.Field{Name: unnamedField(i), Type: v.Type()}
	}
	return Row(scalar.Record.WithFields(fields...), values...)
}

func unnamedField(i int) string { return "f" + strconv.Itoa(i+1) }

// HasNames reports whether the fields of a row type have other names than those that ROW gives them.
func HasNames(t scalar.Type) bool {
	for i, field := range t.Fields() {
		if field.Name != unnamedField(i) {
			return true
		}
	}
	return false
}

// Field returns the i-th field of a row.
func Field(row *scalar.Expr, i int) *scalar.Expr {
	if Is(row, RowName) && !row.Traits().Has(scalar.SideEffects) {
		return row.Arg(i)
	}
	t := row.Type()
	return call(scalar.Func{Name: FieldName, Syntax: fieldSyntax(t, i), Result: t.Fields()[i].Type, Strict: true}, row)
}

func fieldSyntax(t scalar.Type, i int) string {
	fields := t.Fields()
	if !t.IsRecord() {
		return "($1)." + scalar.InSyntax(scalar.QuoteIdent(fields[i].Name))
	}
	// PostgreSQL knows the fields of a record only where it is made, or where it is told them.
	definitions := make([]string, len(fields))
	for k, field := range fields {
		definitions[k] = unnamedField(k) + " " + scalar.InSyntax(nameOf(field.Type))
	}
	return "(SELECT " + unnamedField(i) + " FROM unnest(ARRAY[$1]) AS fields (" + strings.Join(definitions, ", ") + "))"
}

// FieldOf returns the position of the field that a function made by Field gives.
func FieldOf(f *scalar.Func) int {
	for i := range f.Params[0].Fields() {
		if f.Syntax == fieldSyntax(f.Params[0], i) {
			return i
		}
	}
	return -1
}

func makeRow(f *scalar.Func) evaluator {
	return func(args []scalar.Value) (scalar.Value, error) {
		fields := make([]scalar.Value, len(args))
		for i, v := range args {
			fields[i] = f.Params[i].Pad(v)
		}
		return scalar.RowValue(fields...)
	}
}

func selectField(f *scalar.Func) evaluator {
	at := FieldOf(f)
	if at < 0 {
		return nil
	}
	return func(args []scalar.Value) (scalar.Value, error) {
		fields, err := f.Params[0].Row(args[0])
		if err != nil {
			return scalar.Null, err
		}
		return f.Result.Unpad(fields[at]), nil
	}
}
