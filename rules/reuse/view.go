package reuse

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A definition is that of a materialized view, taken apart. It never changes, so optimizations share it.
type definition struct {
	outline outline
	name    string
	bound   *logical.Query
	// flaw is why it answers no query, or else empty.
	flaw    string
	columns *logical.Columns
	// The conds of the block are its joins' equalities, and filter has the others.
	block
	contents
}

// contents say what a view holds of the rows of its block. They are over the columns of its tables and calls.
type contents struct {
	filter  []*scalar.Expr
	grouped bool
	keys    []*scalar.Expr
	calls   []logical.Call
	having  []*scalar.Expr
	// stored has the value of each column of the view's table, or nil for one that is of no use.
	stored []*scalar.Expr
}

func (d *definition) String() string { return "the definition of " + d.name }

// Bound returns the definition as it was given, from which a replay makes the view again.
func (d *definition) Bound() *logical.Query { return d.bound }

// NewView returns a materialized view, given its definition as it was bound and as it is normalized.
// weir.NewMaterializedView does both steps.
func NewView(t *catalog.Table, bound, normalized *logical.Query) *catalog.MaterializedView {
	d := &definition{name: t.FullName().String(), bound: bound, columns: normalized.Columns}
	v := &catalog.MaterializedView{Table: t, Definition: d}
	logical.Walk(bound.Root, func(op logical.Operator) {
		scan, ok := op.(logical.Scan)
		if ok && !slices.Contains(v.Reads, scan.Table.FullName()) {
			v.Reads = append(v.Reads, scan.Table.FullName())
		}
		if ok && scan.Table.RowSecurity {
			d.flaw = "row security may hide other rows of " + scan.Table.Name + " from the user than from it"
		}
	}, func(*scalar.Expr) {})
	s := summaryOf(d.columns, normalized.Root, normalized.Needs())
	_, hasSets := s.grouping.(logical.GroupingSets)
	isNoScan := func(t table) bool { return t.Table == nil }
	switch {
	case d.flaw != "":
	case bound.Root.Props().Traits.Has(scalar.Stable | scalar.Volatile):
		d.flaw = "its definition is volatile, or depends on the time or on settings"
	case !normalized.Root.Props().Repeatable():
		d.flaw = "its rows depend on the order in which they were computed"
	case hasSets || len(s.tables) > maxTables || slices.ContainsFunc(s.tables, isNoScan):
		d.flaw = "its definition is more than joins and filters of tables under one grouping"
	default:
		d.describe(s, t, normalized.Output)
		d.outline = outlineOf(d)
	}
	return v
}

func (d *definition) describe(s *summary, t *catalog.Table, outputs []logical.Output) {
	d.tables, d.grouped = s.tables, s.grouping != nil
	d.conds, d.filter = equalitiesIn(d.columns, s.conds)
	d.having = scalar.Map(s.having, s.inlined)
	for _, key := range s.keys {
		d.keys = append(d.keys, s.inlined(d.columns.Ref(key)))
	}
	for _, call := range s.calls {
		if len(call.Order) == 0 && call.Enough == 0 {
			d.calls = append(d.calls, mapCall(call, s.inlined))
		}
	}
	top, keys := block{items: s.outputs}, inexact(d.columns, s.keys...)
	d.stored = make([]*scalar.Expr, len(outputs))
	for i, out := range outputs {
		e, column := top.inlined(d.columns.Ref(out.Col)), t.Columns[i]
		if holdsUnchanged(column.Type, e.Type()) && !column.Denied && (e.Col() != 0 || !logical.TellsApart(e, keys)) {
			d.stored[i] = s.inlined(e)
		}
	}
}

// holdsUnchanged reports whether a column of one type keeps the values of another as they are.
func holdsUnchanged(column, value scalar.Type) bool {
	return column == value || column == value.Unsized() && !value.Padded
}

// inexact returns those of the columns in which equal values may differ, as 1.0 and 1.00 do.
func inexact(columns *logical.Columns, cols ...scalar.ColID) (found scalar.ColSet) {
	for _, col := range cols {
		if t := columns.Get(col).Type(); !t.EqualMeansSame() && (t.Kind != scalar.KindDecimal || t.Precision == 0) {
			found = found.With(col)
		}
	}
	return found
}

// instance returns the view's block as a cover, and its contents, on new columns of a query.
func (d *definition) instance(columns *logical.Columns) (*cover, contents) {
	c := &cover{columns: columns}
	copies := make([]scalar.ColID, d.columns.Len()+1)
	copyOf := func(col scalar.ColID) scalar.ColID {
		if copies[col] == 0 {
			old := d.columns.Get(col)
			copies[col] = columns.Add(*old, old.Type())
			c.cols = c.cols.With(copies[col])
		}
		return copies[col]
	}
	for _, t := range d.tables {
		read, cols := columns.NewRead(), make([]scalar.ColID, len(t.Cols))
		for i, col := range t.Cols {
			column := *d.columns.Get(col)
			column.Read = read
			cols[i] = columns.Add(column, column.Type())
			copies[col], c.cols = cols[i], c.cols.With(cols[i])
		}
		t.Cols, t.Ordinals = cols, slices.Clip(t.Ordinals)
		c.tables, c.reads = append(c.tables, t), append(c.reads, read)
	}
	copied := func(e *scalar.Expr) *scalar.Expr {
		return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr { return columns.Ref(copyOf(ref.Col())) })
	}
	for i, t := range c.tables {
		c.tables[i].on = scalar.Map(t.on, copied)
	}
	c.conds = scalar.Map(d.conds, copied)
	own := d.mapped(copied)
	for i, call := range own.calls {
		own.calls[i].Col = copyOf(call.Col)
	}
	return c, own
}

func (c contents) mapped(f func(*scalar.Expr) *scalar.Expr) contents {
	m := logical.Mapper{ExprFunc: f}
	c.filter, c.keys, c.having, c.stored = m.Exprs(c.filter), m.Exprs(c.keys), m.Exprs(c.having), m.Exprs(c.stored)
	c.calls = slices.Clone(c.calls)
	for i, call := range c.calls {
		c.calls[i] = mapCall(call, f)
	}
	return c
}
