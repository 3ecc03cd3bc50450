package aggregate

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/scalar"
)

// A pivot is a condition of a call that reads other inputs than its value does. It waits above the joins, and there
// picks whole groups of partial results.
//
//	sum(CASE WHEN d.name = 'Sunday' THEN s.price END)  →  sum(p) FILTER (WHERE d.name = 'Sunday'), where p = sum(s.price)
type pivot struct {
	cond *scalar.Expr
	// orZero says that the other rows add zero to a sum, so that it is not NULL.
	orZero bool
}

// takePivots moves the pivots out of the calls.
func (p *pusher) takePivots() {
	for i, c := range p.calls {
		bare, found := withoutCondition(c)
		if found.cond == nil || bare.Reads().Empty() || p.Owners(found.cond.Cols()).SubsetOf(p.Owners(bare.Reads())) {
			continue
		}
		if p.pivots == nil {
			p.calls, p.pivots = slices.Clone(p.calls), make([]pivot, len(p.calls))
		}
		p.calls[i], p.pivots[i], p.grouped = bare, found, p.grouped.Union(found.cond.Cols())
	}
}

// withoutCondition takes a call's FILTER off it, or the CASE around its argument.
func withoutCondition(c logical.Call) (logical.Call, pivot) {
	if cond := c.Filter; cond != nil {
		c.Filter = nil
		return c, pivot{cond: cond}
	}
	if len(c.Args) != 1 || c.Args[0].Op() != scalar.OpCase || len(c.Args[0].Args()) != 3 || !c.Func.Strict {
		return c, pivot{}
	}
	cond, value, other := c.Args[0].Arg(0), c.Args[0].Arg(1), c.Args[0].Arg(2)
	if other.Op() != scalar.OpConst {
		return c, pivot{}
	}
	// The zero of a decimal has a scale, which must not exceed the value's.
	isZero := other.Type().IsNumeric() && other.Value().String() == "0" && c.Func.Name == "sum" && c.Func.IsBuiltin()
	if !other.Value().IsNull() && !isZero {
		return c, pivot{}
	}
	c.Args = []*scalar.Expr{value}
	return c, pivot{cond, isZero}
}

// split divides the calls, and gives each pivot to the calls that merge.
func (p *pusher) split() partial.Phases {
	if p.pivots == nil {
		return partial.SplitAll(p.b.Context, p.calls)
	}
	return partial.SplitApart(p.b.Context, p.calls, func(i int, merge *logical.Call) {
		cond, t := p.pivots[i].cond, merge.Args[0].Type()
		if !p.pivots[i].orZero {
			merge.Filter = cond
			return
		}
		zero, _ := scalar.Convert(scalar.IntValue(0), t)
		merge.Args = []*scalar.Expr{scalar.New(scalar.OpCase, t, cond, merge.Args[0], scalar.Const(zero, t))}
	})
}
