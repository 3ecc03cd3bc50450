package catalog

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// systemColumns are those that PostgreSQL gives every table. The first identifies a row.
var systemColumns = []Column{
	{Name: "ctid", Type: scalar.Opaque("tid"), NotNull: true},
	{Name: "tableoid", Type: scalar.Opaque("oid"), NotNull: true},
	{Name: "xmin", Type: scalar.Opaque("xid"), NotNull: true},
	{Name: "xmax", Type: scalar.Opaque("xid"), NotNull: true},
}

// IsSystemColumn reports whether a table WithSystemColumns has one by that name.
func IsSystemColumn(name string) bool {
	return slices.ContainsFunc(systemColumns, func(c Column) bool { return c.Name == name })
}

// WithSystemColumns returns a copy of t with more columns, for a plan that changes or locks its rows, or asks for them.
func (t *Table) WithSystemColumns() *Table {
	if t.Original != nil {
		return t
	}
	c := *t
	c.Original, c.Columns, c.Source = t, slices.Concat(t.Columns, systemColumns), nil
	if !t.HasChildren && !t.Virtual {
		c.Keys = append(slices.Clip(t.Keys), Key{Columns: []int{c.RowID()}})
	}
	return &c
}

// Declared returns the table as the catalog has it, without system columns.
func (t *Table) Declared() *Table {
	if t.Original != nil {
		return t.Original
	}
	return t
}

// RowID returns the ordinal of the system column that identifies a row. An engine gives it values of its own choice.
func (t *Table) RowID() int { return len(t.Declared().Columns) }

// Image returns a table with the columns of t and no constraints, for rows that t does not hold yet, or no longer.
func (t *Table) Image() *Table {
	image := &Table{Schema: t.Schema, Name: t.Name, Columns: t.Declared().Columns, Virtual: true}
	return image.WithSystemColumns()
}
