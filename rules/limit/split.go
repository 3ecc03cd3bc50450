package limit

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// split has each worker keep the need, before the rows are gathered. The global limit keeps the count and the offset.
var split = rules.Explore("SplitLimit", func(b *rules.Builder, limit rules.Match[logical.Limit]) {
	if b.Unless(b.Workers > 1, "there is one worker") || limit.Op.Phase != logical.Whole || limit.Expr.Superseded {
		return
	}
	pushed, ok := limit.Op.PushDown()
	if b.Unless(ok, needsEveryRow) {
		return
	}
	limit.Op.Phase = logical.Global
	b.YieldSettled(limit.Op, Local(b, pushed, limit.Input(0)))
}).Doc("Limit each worker's rows before they are gathered")

// Local returns g with each worker's rows cut by a limit that has no offset, or nil if limits are not split.
func Local(b *rules.Builder, limit logical.Limit, g *group.Group) *group.Group {
	if b.Workers == 1 || !b.Enabled(rules.Switch("SplitLimit")) {
		return nil
	}
	limit.Phase = logical.Local
	local := b.AddSettled(limit, g)
	local.SetRows(min(g.Rows(), limit.Count.Guess(g.Rows())*float64(b.Workers)))
	return local
}
