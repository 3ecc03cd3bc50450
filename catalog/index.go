package catalog

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// IndexMethod is how an index is organized.
type IndexMethod string

// The index methods that Weir's own rules use. An engine's rules may look for others.
const (
	BTree    IndexMethod = ""
	Inverted IndexMethod = "inverted"
	// Hash finds the rows that equal a value in all of its columns, in no order.
	Hash IndexMethod = "hash"
)

// Index is an access path to the rows of its table.
// Its expressions are immutable, and refer to the column at ordinal i as scalar.ColID(i+1).
type Index struct {
	Name    string
	Method  IndexMethod
	Columns []IndexColumn
	// Include lists more columns whose values it stores.
	Include []int
	// Where, unless nil, leaves out the rows for which it is not TRUE.
	Where *scalar.Expr
	// Unique is for whoever stores the rows, and for ON CONFLICT. Rewrites rely only on a table's Keys.
	// With NullsEqual, rows with a NULL conflict too.
	Unique, NullsEqual bool
}

// IndexColumn is one column of an index, with its sort direction.
type IndexColumn struct {
	// Ordinal is -1 for an Expr.
	Ordinal          int
	Desc, NullsFirst bool
	// Expr, unless nil, is what the index stores in place of a column.
	Expr *scalar.Expr
	// Pattern says that texts are stored in byte order, and found only by equality or by a prefix, as under
	// PostgreSQL's text_pattern_ops.
	Pattern bool
}

// Stores reports whether the values of the column at ordinal can be read from the index alone.
func (x *Index) Stores(ordinal int) bool {
	for i := range x.Columns {
		if x.Columns[i].Ordinal == ordinal {
			return x.Method == BTree
		}
	}
	return slices.Contains(x.Include, ordinal)
}
