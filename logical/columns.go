package logical

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Column describes one column of a query.
type Column struct {
	// Qualifier and Name are for people; they need not be unique.
	Qualifier, Name string
	// Table and Ordinal are set when the values come from a column of a base table.
	Table   *catalog.Table
	Ordinal int32
	// Read is the same for the columns of one read of Table, whose values therefore come from one row.
	Read ID

	ref *scalar.Expr
}

// Type returns the column's type.
func (c *Column) Type() scalar.Type { return c.ref.Type() }

// IsIndexed reports whether the values come from a column of an index, in any position.
func (c *Column) IsIndexed() bool {
	holds := func(key catalog.IndexColumn) bool {
		return key.Ordinal == int(c.Ordinal) || key.Expr != nil && key.Expr.Cols().Has(scalar.ColID(c.Ordinal+1))
	}
	has := func(index *catalog.Index) bool {
		return index.Method != catalog.Inverted && slices.ContainsFunc(index.Columns, holds)
	}
	return c.Table != nil &&
		(slices.ContainsFunc(c.Table.Indexes, has) || slices.ContainsFunc(c.Table.SpecialIndexes, has))
}

// ID identifies a CTE, or one read of a table or CTE, within a query.
type ID int32

// Columns hands out a query's identifiers and describes its columns. The zero value is ready to use.
type Columns struct {
	// Expected has the likely values of the first parameters, for an estimator. See Query.Expecting.
	Expected []scalar.Value
	// Params has the types of a statement's first parameters, where they are known. Its SQL keeps those that the plan drops.
	Params []scalar.Type

	// inherited is shared with the Columns that this one was forked from.
	inherited, own []Column
	ctes, reads    ID
}

// Fork returns a table with the same columns, to which more can be added without changing c.
func (c *Columns) Fork() *Columns {
	fork := &Columns{Expected: c.Expected, Params: c.Params, inherited: c.own, ctes: c.ctes, reads: c.reads}
	if len(c.inherited) > 0 {
		fork.inherited = slices.Concat(c.inherited, c.own)
	}
	return fork
}

// Len returns the number of columns, which is also the highest ID.
func (c *Columns) Len() int { return len(c.inherited) + len(c.own) }

// Add makes a new column.
func (c *Columns) Add(col Column, t scalar.Type) scalar.ColID {
	id := scalar.ColID(c.Len() + 1)
	col.ref = scalar.Column(id, t)
	if c.own == nil {
		c.own = make([]Column, 0, 16)
	}
	c.own = append(c.own, col)
	return id
}

// New makes a new computed column.
func (c *Columns) New(name string, t scalar.Type) scalar.ColID { return c.Add(Column{Name: name}, t) }

// Like makes a new column with the name and type of another, and no tie to its table.
func (c *Columns) Like(id scalar.ColID) scalar.ColID {
	old := c.Get(id)
	return c.Add(Column{Qualifier: old.Qualifier, Name: old.Name}, old.Type())
}

// Get describes a column. The result must not be changed.
func (c *Columns) Get(id scalar.ColID) *Column {
	if int(id) <= len(c.inherited) {
		return &c.inherited[id-1]
	}
	return &c.own[int(id)-1-len(c.inherited)]
}

// Ref returns the expression that reads a column.
func (c *Columns) Ref(id scalar.ColID) *scalar.Expr { return c.Get(id).ref }

// NewRead returns an unused ID for a read of a table or CTE.
func (c *Columns) NewRead() ID {
	c.reads++
	return c.reads
}

// CTEs returns the number of CTEs, which is also the highest ID of one.
func (c *Columns) CTEs() ID { return c.ctes }

// NewCTE returns a CTE with an unused ID.
func (c *Columns) NewCTE(name string, definition *Node) *CTE {
	c.ctes++
	return &CTE{ID: c.ctes, Name: name, Definition: definition}
}
