package catalog

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Table is a base table. Its keys and indexes name columns by their ordinal in Columns.
type Table struct {
	Schema, Name string
	Columns      []Column
	Keys         []Key
	ForeignKeys  []ForeignKey
	// Indexes have every row, by bare columns as those are compared.
	Indexes []*Index
	// SpecialIndexes are the others: each has a Where, or a column with an Expr or a Pattern.
	SpecialIndexes []*Index
	// Checks hold for every row, so a read that contradicts one is left out of a plan.
	Checks []Check
	// DistributedBy lists the columns whose hash places a row on a worker. Without any, rows are spread arbitrarily.
	DistributedBy []int
	// RowFilter hides the rows for which it is not TRUE. It refers to the column at ordinal i as scalar.ColID(i+1).
	RowFilter *scalar.Expr
	// RowSecurity says that the engine itself may hide rows.
	RowSecurity bool
	// Denied says that the user may not read the table. A query that names it fails, even if its plan
	// would not read it.
	Denied bool
	// HasChildren says that a scan also yields the rows of partitions, or of tables that inherit from it.
	HasChildren bool
	// Partitioning, unless nil, divides the rows among partitions. A plan still reads them through this table.
	Partitioning *Partitioning
	// PartitionOf names the table of which this one is a partition, if the catalog has both.
	PartitionOf Name
	// Source, if set, is offered the columns, filters and limits that stand on the table.
	Source Source
	// LooseForeignKeys are deferrable or not validated. They promise nothing, but take their actions.
	LooseForeignKeys []ForeignKey
	// Original is set in a copy WithSystemColumns.
	Original *Table
	// Virtual marks one that a plan has made up: an Image, or a view whose rows it changes or locks.
	Virtual bool
}

// Column is a column of a table.
type Column struct {
	Name    string
	Type    scalar.Type
	NotNull bool
	// Denied says that the user may read only other columns.
	Denied bool
	// Default is the value that an INSERT gives when it names none; nil is NULL.
	Default *scalar.Expr
	// Counts says that the default is the next of 1, 2, 3 and so on.
	Counts bool
	// Generated, unless nil, computes the column from the others. It refers to them as a table's RowFilter does.
	Generated *scalar.Expr
}

// Key says that no two rows agree on its columns, rows with a NULL there aside.
type Key struct {
	Columns []int
	Primary bool
}

// ForeignKey says that a row with no NULL in Columns matches exactly one row of another table.
type ForeignKey struct {
	Columns    []int
	References Name
	// Referenced names a key of that table, column for column.
	Referenced []string
	// OnDelete and OnUpdate say what becomes of a row when the key that it refers to is gone.
	OnDelete, OnUpdate KeyAction
	// Cleared, unless nil, has the only columns that an OnDelete sets to NULL or to their defaults.
	Cleared []int
}

// KeyAction is the action of a foreign key.
type KeyAction uint8

// The actions.
const (
	NoAction KeyAction = iota
	Restrict
	Cascade
	SetNull
	SetDefault
)

// Check is a condition that is FALSE for no row. It refers to columns as a table's RowFilter does.
type Check struct {
	// Name is that of the constraint, or of a column's domain.
	Name string
	Cond *scalar.Expr
}

// FullName returns the table's schema and name.
func (t *Table) FullName() Name { return Name{t.Schema, t.Name} }

// Ordinal returns the position of the named column, or -1.
func (t *Table) Ordinal(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
}

// HidesRows reports whether a read may miss rows that foreign keys refer to.
func (t *Table) HidesRows() bool { return t.RowFilter != nil || t.RowSecurity }

// HasInvertedIndex reports whether the column at ordinal is in a full-text index.
func (t *Table) HasInvertedIndex(ordinal int) bool {
	return slices.ContainsFunc(t.Indexes, func(index *Index) bool {
		return index.Method == Inverted && slices.ContainsFunc(index.Columns, func(c IndexColumn) bool {
			return c.Ordinal == ordinal
		})
	})
}

// Clone returns a copy whose lists can be changed without touching t.
func (t *Table) Clone() *Table {
	c := *t
	c.Columns, c.Keys = slices.Clone(t.Columns), slices.Clone(t.Keys)
	c.ForeignKeys, c.Indexes = slices.Clone(t.ForeignKeys), slices.Clone(t.Indexes)
	c.SpecialIndexes, c.Checks = slices.Clone(t.SpecialIndexes), slices.Clone(t.Checks)
	c.LooseForeignKeys = slices.Clone(t.LooseForeignKeys)
	return &c
}
