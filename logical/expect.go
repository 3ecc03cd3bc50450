package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Expecting returns the query with likely values for $1, $2 and so on. Only estimates see them, so its plan is right
// for any others too.
func (q *Query) Expecting(params ...scalar.Value) *Query {
	expecting := *q
	expecting.Columns = q.Columns.Fork()
	expecting.Columns.Expected = slices.Clone(params)
	return &expecting
}
