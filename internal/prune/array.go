package prune

import (
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// WithLists returns the read with an IN list for each x = ANY (array) whose array Env can compute.
func (r Read) WithLists() Read {
	if r.Env != nil {
		r.Conds = scalar.Map(r.Conds, r.asList)
	}
	return r
}

func (r Read) asList(cond *scalar.Expr) *scalar.Expr {
	if !function.Is(cond, function.MemberName) {
		return cond
	}
	sought, array := cond.Arg(0), cond.Arg(1)
	if array.Cols().Intersects(scalar.Cols(r.Cols...)) || array.Traits()&^(scalar.Stable|scalar.Fallible) != 0 ||
		!sought.Type().SharesEquality(array.Type().Element()) {
		return cond
	}
	value, err := scalar.Eval(array, r.Env)
	if err != nil {
		return cond
	}
	elements, ok := function.Elements(scalar.Const(value, array.Type()))
	switch {
	case value.IsNull(), ok && len(elements) == 0:
		return scalar.False
	case !ok:
		return cond
	}
	return scalar.New(scalar.OpIn, scalar.Bool, append([]*scalar.Expr{sought}, elements...)...)
}
