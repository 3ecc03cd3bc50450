package implement

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// hashAggregate takes rows in any order.
var hashAggregate = rules.Implement("HashAggregate", func(b *rules.Implementer, agg rules.Match[logical.Aggregate]) {
	if len(b.Order) > 0 || agg.Op.Keys.Empty() {
		return
	}
	if spread, ok := aggregateInput(b, agg.Op); ok {
		b.Offer(physical.HashAggregate{Aggregate: agg.Op}, drain(agg.Input(0), spread))
	}
}).Doc("Group rows in a hash table")

// streamAggregate takes rows sorted by the keys, and can stop early.
var streamAggregate = rules.Implement("StreamAggregate", implementStreamAggregate).
	Doc("Group runs of sorted rows, or aggregate without keys")

func implementStreamAggregate(b *rules.Implementer, agg rules.Match[logical.Aggregate]) {
	keys, input := agg.Op.Keys, agg.Input(0)
	if len(b.Order) > 0 && !keys.Has(b.Order[0].Col) {
		return
	}
	if len(b.Order) == 0 && !keys.Empty() && sortedAmong(b.Context, keys) == 0 && hashingBeatsSorting(b, agg) {
		b.Decline("the input would have to be sorted, and hashing is cheaper")
		return
	}
	sorted := sortOn(b.Context, keys, b.Order)
	if spread, ok := aggregateInput(b, agg.Op); ok && b.Group.Props.Satisfies(sorted, b.Order) {
		b.Offer(physical.StreamAggregate{Aggregate: agg.Op, Sorted: sorted},
			rules.StreamEvenly(input, physical.Required{Order: sorted, Distribution: spread}))
	}
}

func hashingBeatsSorting(b *rules.Implementer, agg rules.Match[logical.Aggregate]) bool {
	in, out := agg.Input(0).Flow(), b.Group.Flow()
	return !b.Thorough && b.Has("HashAggregate") && b.Price(physical.HashAggregate{Aggregate: agg.Op}, out, in) <=
		sortPrice(b.Context, in)+b.Price(physical.StreamAggregate{Aggregate: agg.Op, Sorted: anyOrder}, out, in)
}

func aggregateInput(b *rules.Implementer, agg logical.Aggregate) (physical.Distribution, bool) {
	if agg.Phase == logical.Local {
		return physical.Distribution{}, b.Distribution.Kind == physical.Anywhere
	}
	return clusteredBy(b, agg.Keys)
}

// groupingSets spreads the work by the keys that every set has.
var groupingSets = rules.Implement("GroupingSets", func(b *rules.Implementer, sets rules.Match[logical.GroupingSets]) {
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
		b.Offer(physical.GroupingSets{GroupingSets: sets.Op}, drain(sets.Input(0), spread))
	}
}).Doc("Aggregate by several sets of keys in one pass")
