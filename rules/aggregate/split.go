package aggregate

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/partial"
)

// twoPhase has each worker aggregate its own rows, so that only its groups are exchanged.
//
//	Aggregate avg(x)  →  Project s / n (Global sum(s), sum(n) (Local sum(x) s, count(x) n))
var twoPhase = rules.Explore("TwoPhaseAggregate", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	if b.Workers == 1 || agg.Op.Phase != logical.Whole {
		return
	}
	input, groups := agg.Input(0), agg.Group().Rows()
	pieces := min(input.Rows(), groups*float64(b.Workers))
	if b.Unless(pieces < input.Rows(), "each worker would have as many groups as rows") ||
		b.Unless(partial.Splittable(agg.Op.Calls...), cannotSplit) {
		return
	}
	s := partial.SplitAll(b.Context, agg.Op.Calls)
	local := b.AddSettled(logical.Aggregate{Keys: agg.Op.Keys, Calls: s.Partial, Phase: logical.Local}, input)
	local.SetRows(pieces)
	yieldMerged(b, agg, s, logical.Global, local)
}).Doc("Aggregate on each worker, and then merge the groups")

// yieldMerged merges and finishes the partial results in input, as an alternative to agg.
func yieldMerged(
	b *rules.Builder, agg rules.Match[logical.Aggregate], s partial.Phases, phase logical.Phase, input *group.Group,
) {
	merge := logical.Aggregate{Keys: agg.Op.Keys, Calls: s.Merge, Phase: phase}
	if len(s.Finish) == 0 {
		b.YieldSettled(merge, input)
		return
	}
	merged := b.AddSettled(merge, input)
	merged.SetRows(agg.Group().Rows())
	b.Yield(logical.Project{Pass: merged.Props.Cols.Intersect(agg.Group().Props.Cols), Items: s.Finish}, merged)
}
