package catalog

import "github.com/weir/weir/scalar"

// Source is storage that can do part of a query's work on a table, such as a remote database or a file with an index.
// It must be safe for concurrent use, and always give the same answer to the same request.
type Source interface {
	// Offer asks what the source would take of a request. Nothing is read yet, and the plan may not use the answer.
	Offer(r Request) Answer
}

// Request is work on one table: keep the rows that pass Filters, then the first Limit of them in Order.
// With several workers, each makes the request of its own partition.
type Request struct {
	Table *Table
	// Columns are the ordinals that the query uses, those of Filters and Order among them.
	Columns []int
	// Filters refer to the column at ordinal i as scalar.ColID(i+1). They may hold parameters, and are not volatile.
	Filters []*scalar.Expr
	// Limit is a bigint, constant or made of parameters, that includes any offset. It is nil, or NULL when the plan
	// runs, for all rows. One is offered only if the source has guaranteed every filter below it.
	Limit *scalar.Expr
	// Order makes the limit a top-N.
	Order []IndexColumn
}

// Answer is what a source takes of a request. The zero value refuses it all.
type Answer struct {
	// Columns says that the source leaves out the columns that are not asked for.
	Columns bool
	// Filters has the answer to each filter in turn. Those past its end are refused.
	Filters []Support
	// Limit is the answer to the limit together with its order.
	Limit Support
	// Sorted guarantees that the rows of a top-N come in its order.
	Sorted bool
	// RowCost is added for each row that the source examines. A unit is about the work of scanning one narrow row.
	RowCost float64
}

// Support is how far a source does what it is asked.
type Support uint8

// The degrees of support.
const (
	// Refused work is left out of the request that the source is finally given.
	Refused Support = iota
	// BestEffort drops no row that is asked for, but may keep others. The plan does the work again.
	BestEffort
	// Guaranteed yields just the rows that are asked for.
	Guaranteed
)
