package limit

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// stopCounting reads only as many rows as a count needs that is compared with constants.
//
//	Filter n >= 3 (Aggregate count(*) n (t))  →  Filter n >= 3 (Aggregate count(*) n (Limit 3 (t)))
var stopCounting = rules.Explore("StopCounting", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	var need int64
	for _, call := range agg.Op.Calls {
		if call.Enough == 0 {
			return
		}
		need = max(need, call.Enough)
	}
	input := agg.Input(0)
	if need == 0 || agg.Op.Phase != logical.Whole || input.Props.Traits.Has(scalar.SideEffects) ||
		b.Unless(hasOneGroup(agg), "the rows fall into several groups") {
		return
	}
	if shorter := cut(b, logical.Limit{Count: logical.Rows(need)}, input); shorter != input {
		b.YieldSettled(agg.Op, shorter)
	}
}).Doc("Stop counting where a comparison with a constant is decided")
