package logical

import "github.com/weir/weir/catalog"

// QuerySource is a catalog.Source that can also join and aggregate its tables, as a remote database can.
type QuerySource interface {
	catalog.Source
	// SourceName is not empty, and is the same for the sources of all tables that can be joined there.
	SourceName() string
	// OfferQuery asks whether the source would compute a tree of Scan, Filter, Project, Join and Aggregate over its
	// tables. The tree reads no outer row, and has nothing that is volatile or that could fail on ordinary values. Its
	// joins are in any order. It must not be changed. Nothing is read yet, and the plan may not use the answer.
	OfferQuery(root *Node, columns *Columns) QueryAnswer
}

// QueryAnswer is what a source says to a query. The zero value refuses it.
type QueryAnswer struct {
	// Accepted guarantees just the rows of the query.
	Accepted bool
	// RowCost is added for each row that the source reads, and again for each that it joins or aggregates.
	RowCost float64
}
