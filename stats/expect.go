package stats

import (
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// likely returns an expression with the values that its parameters are expected to have, and folds what that settles.
func (e *estimation) likely(expr *scalar.Expr) *scalar.Expr {
	switch {
	case !expr.Traits().Has(scalar.Stable) || expr.Traits().Has(scalar.HasSubquery):
		return expr
	case expr.Op() == scalar.OpParam && expr.Param() <= len(e.expected):
		if v, err := scalar.Convert(e.expected[expr.Param()-1], expr.Type()); err == nil {
			return scalar.Const(v, expr.Type())
		}
	}
	expr = expr.MapArgs(e.likely)
	if list := function.AsList(expr); list != nil {
		return list
	}
	if expr.Cols().Empty() && computable(expr) {
		if v, err := scalar.Eval(expr, new(oneValue)); err == nil {
			return scalar.Const(v, expr.Type())
		}
	}
	return expr
}
