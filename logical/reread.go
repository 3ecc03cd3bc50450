package logical

import (
	"iter"

	"github.com/weir/weir/scalar"
)

// Rereads yields each reference of e to one of cols, except the first to each.
func Rereads(e *scalar.Expr, cols scalar.ColSet) iter.Seq[*scalar.Expr] {
	return func(yield func(*scalar.Expr) bool) {
		var seen scalar.ColSet
		var visit func(e *scalar.Expr) bool
		visit = func(e *scalar.Expr) bool {
			if !e.Cols().Intersects(cols) {
				return true
			}
			if col := e.Col(); col != 0 {
				again := seen.Has(col)
				seen = seen.With(col)
				return !again || yield(e)
			}
			for _, arg := range e.Args() {
				if !visit(arg) {
					return false
				}
			}
			return true
		}
		visit(e)
	}
}
