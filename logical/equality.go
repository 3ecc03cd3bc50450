package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// TellsApart reports whether e may differ between rows that are equal on cols and alike otherwise, as a cast to text
// does for 1.0 and 1.00. If so, one row cannot stand for its group when e is evaluated.
func TellsApart(e *scalar.Expr, cols scalar.ColSet) bool {
	if !e.Cols().Intersects(cols) {
		return false
	}
	if e.Col() != 0 {
		return !respectsEquality(e)
	}
	compares := e.Op().IsComparison() || e.Op() == scalar.OpNotDistinct
	return slices.ContainsFunc(e.Args(), func(arg *scalar.Expr) bool {
		return (!compares || arg.Col() == 0) && TellsApart(arg, cols)
	})
}
