package limit

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// Split has each worker keep the need, before the rows are gathered. The global limit keeps the count and the offset.
var Split = rules.Explore("SplitLimit", func(b *rules.Builder, limit rules.Match[logical.Limit]) {
	if b.Unless(b.Workers > 1, "there is one worker") || limit.Op.Phase != logical.Whole || limit.Expr.Superseded {
		return
	}
	limit.Op.Pushed = false
	pushed, global, ok := pushDown(b, limit.Op)
	if ok {
		global.Phase = logical.Global
		b.Yield(global, Local(b, pushed, limit.Input(0)))
	}
}).Doc("Limit each worker's rows before they are gathered")

// Local returns g with each worker's rows cut by a limit that has no offset.
func Local(b *rules.Builder, limit logical.Limit, g *group.Group) *group.Group {
	limit.Phase, limit.Pushed = logical.Local, true
	return b.AddSized(min(g.Rows(), limit.Count.Guess(g.Rows())*float64(b.Workers)), limit, g)
}
