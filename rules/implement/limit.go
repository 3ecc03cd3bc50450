package implement

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// limitRule asks its input for the order, and sets it a row goal.
var limitRule = rules.Implement("Limit", func(b *rules.Implementer, limit rules.Match[logical.Limit]) {
	input := limit.Input(0)
	spread, ok := limitInput(b, limit.Op)
	if !ok {
		return
	}
	rows := input.Rows()
	if limit.Op.Count.IsSet() {
		rows = b.Group.Rows()
		if b.RowGoal > 0 {
			rows = b.RowGoal
		}
		rows += limit.Op.Offset.Guess(input.Rows())
	}
	required := physical.Required{Order: limit.Op.Order, Distribution: spread}
	b.Offer(physical.Limit{Limit: limit.Op}, rules.ReadFirst(rows, input, required))
}).Doc("Stop reading an ordered input")

// topN keeps the best rows in a heap.
var topN = rules.Implement("TopN", func(b *rules.Implementer, limit rules.Match[logical.Limit]) {
	if spread, ok := limitInput(b, limit.Op); ok && isTopN(limit.Op) {
		b.Offer(physical.TopN{Limit: limit.Op}, drain(limit.Input(0), spread))
	}
}).Doc("Keep the best rows in a heap")

func isTopN(limit logical.Limit) bool { return len(limit.Order) > 0 && limit.Count.IsSet() }

// limitInput returns the distribution to require of a limit's input, if the limit's output meets the requirement.
func limitInput(b *rules.Implementer, limit logical.Limit) (physical.Distribution, bool) {
	spread := single
	if limit.Phase == logical.Local {
		spread = physical.Distribution{}
	}
	return spread, b.Accepts(limit.Order, spread)
}

// topNAggregate fuses a top-N with the aggregate below it. Every row is aggregated, and HAVING applies, before any
// group is dropped.
var topNAggregate = rules.Implement("TopNAggregate", func(b *rules.Implementer, limit rules.Match[logical.Limit]) {
	spread, ok := limitInput(b, limit.Op)
	if !ok || !isTopN(limit.Op) {
		return
	}
	groups := limit.Input(0)
	var having []*scalar.Expr
	if filter, ok := rules.First[logical.Filter](groups); ok {
		having, groups = filter.Op.Conds, filter.Input(0)
	}
	if _, ok := rules.First[logical.Aggregate](groups); !ok {
		return
	}
	op := physical.TopNAggregate{Having: having, Limit: limit.Op, Groups: groups.Rows(), Passing: limit.Input(0).Rows()}
	for agg := range rules.All[logical.Aggregate](b.Context, groups) {
		if agg.Op.Keys.Empty() || agg.Op.Phase == logical.Local || agg.Expr.Superseded {
			continue
		}
		op.Aggregate = agg.Op
		if op.Limit.Phase == logical.Local {
			spread = physical.Distribution{Kind: physical.Clustered, Cols: agg.Op.Keys.Slice()}
		}
		b.Offer(op, drain(agg.Input(0), spread))
	}
}).Doc("Keep the best finished groups of an aggregate")

// partitionTopN keeps a heap for each partition.
var partitionTopN = rules.Implement("PartitionTopN", implementPartitionTopN).Doc("Keep the best rows of each partition")

func implementPartitionTopN(b *rules.Implementer, limit rules.Match[logical.PartitionLimit]) {
	if spread, ok := clusteredBy(b, limit.Op.Partition); ok && len(b.Order) == 0 {
		b.Offer(physical.PartitionTopN{PartitionLimit: limit.Op}, drain(limit.Input(0), spread))
	}
}
