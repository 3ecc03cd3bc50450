package stored

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
)

// Query is a bound query, with the materialized views that may answer it. It is stored to be planned, not to be run:
// its functions lose their Native, and a collation whose code the reader lacks compares by bytes.
type Query struct {
	Query *logical.Query
	Views []View
}

// View is a materialized view with the query that defines it.
type View struct {
	Table      *catalog.Table
	Definition *logical.Query
}

// MarshalQuery returns the document of a query.
func MarshalQuery(q Query) ([]byte, error) { return marshal(queryFormat, q) }

// UnmarshalQuery reads what MarshalQuery has written. Whether its operators fit together is for the validator.
func UnmarshalQuery(data []byte, known Known) (q Query, err error) {
	known.Types = slices.Concat(known.Types, LogicalOperators())
	err = unmarshal(queryFormat, data, known, &q)
	return q, err
}
