package implement

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// HashAggregate takes rows in any order.
var HashAggregate = rules.Implement("HashAggregate", func(b *rules.Implementer, agg rules.Match[logical.Aggregate]) {
	if len(b.Order) > 0 || agg.Op.Keys.Empty() {
		return
	}
	if spread, ok := aggregateInput(b, agg.Op); ok {
		b.Offer(physical.HashAggregate{Aggregate: agg.Op}, rules.Drain(agg.Input(0), physical.Required{Distribution: spread}))
	}
}).Doc("Group rows in a hash table")

// StreamAggregate takes rows sorted by the keys, and can stop early.
var StreamAggregate = rules.Implement("StreamAggregate", func(b *rules.Implementer, agg rules.Match[logical.Aggregate]) {
	keys := agg.Op.Keys
	if !keys.Empty() && len(b.Order) == 0 && !b.Thorough && b.Enabled(HashAggregate) && sortedAmong(b.Context, keys) == 0 {
		b.Decline("the input would have to be sorted, and hashing is cheaper")
		return
	}
	if len(b.Order) > 0 && !keys.Has(b.Order[0].Col) {
		return
	}
	sorted := sortOn(b.Context, keys, b.Order)
	if spread, ok := aggregateInput(b, agg.Op); ok && b.Group.Props.Satisfies(sorted, b.Order) {
		b.Offer(physical.StreamAggregate{Aggregate: agg.Op, Sorted: sorted},
			rules.StreamEvenly(agg.Input(0), physical.Required{Order: sorted, Distribution: spread}))
	}
}).Doc("Group runs of sorted rows, or aggregate without keys")

func aggregateInput(b *rules.Implementer, agg logical.Aggregate) (physical.Distribution, bool) {
	if agg.Phase == logical.Local {
		return physical.Distribution{}, b.Distribution.Kind == physical.Anywhere
	}
	return clusteredBy(b, agg.Keys)
}

// GroupingSets spreads the work by the keys that every set has.
var GroupingSets = rules.Implement("GroupingSets", func(b *rules.Implementer, sets rules.Match[logical.GroupingSets]) {
	if len(b.Order) > 0 {
		return
	}
	common := scalar.Cols(sets.Op.Keys...)
	for _, set := range sets.Op.Sets {
		common = common.Intersect(set)
	}
	if b.Distribution.Kind != physical.Anywhere {
		common = scalar.ColSet{}
	}
	if spread, ok := clusteredBy(b, common); ok {
		b.Offer(physical.GroupingSets{GroupingSets: sets.Op}, rules.Drain(sets.Input(0), physical.Required{Distribution: spread}))
	}
}).Doc("Aggregate by several sets of keys in one pass")
