package implement

import (
	"github.com/weir/weir/cost"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

// sortRule supplies any order.
var sortRule = rules.Enforce("Sort", func(b *rules.Implementer) {
	if len(b.Order) > 0 {
		b.Offer(physical.Sort{Order: b.Order}, drain(b.Group, b.Distribution))
	}
}).Doc("Sort rows")

// partialSort finishes an order whose first key an index supplies. It works run by run, so a limit still stops it
// early.
var partialSort = rules.Enforce("PartialSort", func(b *rules.Implementer) {
	if len(b.Order) < 2 || !mayBeSorted(b.Context, b.Order[0].Col) && !mayFollowFixedKey(b) {
		return
	}
	lead := b.Order[:1:1]
	rows := b.Group.Rows()
	run := rows / max(b.Group.Estimate().Distinct(lead.Cols()), 1)
	if b.RowGoal > 0 {
		rows = b.RowGoal + run
	}
	b.Offer(physical.Sort{Order: b.Order, Presorted: 1, Run: run},
		rules.ReadFirst(rows, b.Group, physical.Required{Order: lead, Distribution: b.Distribution}))
}).Doc("Sort only within runs of rows that are in order already")

// mayFollowFixedKey reports whether the first sort key may follow, in an index, a column that a filter fixes. That
// pays only if a limit stops it early.
func mayFollowFixedKey(b *rules.Implementer) bool {
	return b.RowGoal > 0 && b.Has("IndexScan") && b.Columns.Get(b.Order[0].Col).IsIndexed()
}

// gather brings all rows to one worker. That clusters them too, for an engine that cannot repartition.
var gather = rules.Enforce("Gather", func(b *rules.Implementer) {
	kind := b.Distribution.Kind
	if len(b.Order) == 0 && (kind == physical.Single || kind == physical.Clustered && !b.Has("HashExchange")) {
		b.Offer(physical.Exchange{To: single}, sent(b, anything))
	}
}).Doc("Bring all rows to one worker")

// mergeGather brings sorted partitions to one worker, and keeps their order.
var mergeGather = rules.Enforce("MergeGather", func(b *rules.Implementer) {
	if b.Distribution.Kind == physical.Single && len(b.Order) > 0 {
		b.Offer(physical.Exchange{To: single, Order: b.Order}, sent(b, physical.Required{Order: b.Order}))
	}
}).Doc("Merge sorted partitions on one worker")

// hashExchange sends each row to the worker that its hash names.
var hashExchange = rules.Enforce("HashExchange", func(b *rules.Implementer) {
	if cols := b.Distribution.Cols; len(cols) > 0 && len(b.Order) == 0 {
		b.Offer(physical.Exchange{To: hashed(cols)}, sent(b, anything))
	}
}).Doc("Repartition rows by a hash")

// broadcast sends every row to every worker.
var broadcast = rules.Enforce("Broadcast", func(b *rules.Implementer) {
	if b.Distribution.Kind == physical.Replicated && len(b.Order) == 0 {
		b.Offer(physical.Exchange{To: b.Distribution}, rules.Drain(b.Group, anything))
	}
}).Doc("Copy every row to every worker")

// sent is the input of an exchange. The workers do not wait to be asked, so they overshoot a row goal.
func sent(b *rules.Implementer, required physical.Required) rules.Input {
	if b.RowGoal == 0 {
		return rules.Drain(b.Group, required)
	}
	ahead := float64(b.Workers) * b.CostModel.Constants().ExchangeBuffer
	return rules.ReadFirst(b.RowGoal+ahead, b.Group, required)
}

// anyOrder stands for the keys of an operator that is only priced.
var (
	anyOrder = logical.Ordering{{}}
	anySort  = physical.Operator(physical.Sort{Order: anyOrder})
)

func sortPrice(c *rules.Context, rows cost.Flow) float64 { return c.Price(anySort, rows, rows) }
