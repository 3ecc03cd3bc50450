package correlate

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// narrowApply makes a probe of a subquery that has stayed correlated: it takes the join's conditions, and under EXISTS
// or IN it stops at the first match.
var narrowApply = rules.Explore("NarrowApply", func(b *rules.Builder, apply rules.Match[logical.Apply]) {
	if apply.Expr.Settled || len(apply.Op.Conds) == 0 && !asksForOneRow(apply.Op.Join, apply.Input(1)) {
		return
	}
	if narrowed, probe := newProbe(b.Context, apply.Op.Join, apply.Input(1)); probe != nil {
		b.YieldSettled(narrowed, apply.Input(0), probe)
	}
}).Doc("Move an Apply's conditions into its subquery, and stop that at the first match")
