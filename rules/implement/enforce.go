package implement

import (
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

// Sort supplies any order.
var Sort = rules.Enforce("Sort", func(b *rules.Implementer) {
	if len(b.Order) > 0 {
		b.Offer(physical.Sort{Order: b.Order}, rules.Drain(b.Group, physical.Required{Distribution: b.Distribution}))
	}
}).Doc("Sort rows")

// PartialSort finishes an order whose first key an index supplies. It works run by run, so a limit still stops it early.
var PartialSort = rules.Enforce("PartialSort", func(b *rules.Implementer) {
	if len(b.Order) < 2 || !mayBeSorted(b.Context, b.Order[0].Col) {
		return
	}
	lead := b.Order[:1:1]
	rows := b.Group.Rows()
	run := rows / max(b.Group.Estimate().Distinct(lead.Cols()), 1)
	if b.RowGoal > 0 {
		rows = b.RowGoal + run
	}
	b.Offer(physical.Sort{Order: b.Order, Presorted: 1},
		rules.ReadFirst(rows, b.Group, physical.Required{Order: lead, Distribution: b.Distribution}), rules.Figure(run))
}).Doc("Sort only within runs of rows that are in order already")

// Gather brings all rows to one worker. That clusters them too, for an engine that cannot repartition.
var Gather = rules.Enforce("Gather", func(b *rules.Implementer) {
	kind := b.Distribution.Kind
	if len(b.Order) == 0 && (kind == physical.Single || kind == physical.Clustered && !b.Enabled(HashExchange)) {
		b.Offer(physical.Exchange{To: single}, sent(b, anything))
	}
}).Doc("Bring all rows to one worker")

// MergeGather brings sorted partitions to one worker, and keeps their order.
var MergeGather = rules.Enforce("MergeGather", func(b *rules.Implementer) {
	if b.Distribution.Kind == physical.Single && len(b.Order) > 0 {
		b.Offer(physical.Exchange{To: single, Order: b.Order}, sent(b, physical.Required{Order: b.Order}))
	}
}).Doc("Merge sorted partitions on one worker")

// HashExchange sends each row to the worker that its hash names.
var HashExchange = rules.Enforce("HashExchange", func(b *rules.Implementer) {
	if cols := b.Distribution.Cols; len(cols) > 0 && len(b.Order) == 0 {
		b.Offer(physical.Exchange{To: physical.Distribution{Kind: physical.Hashed, Cols: cols}}, sent(b, anything))
	}
}).Doc("Repartition rows by a hash")

// Broadcast sends every row to every worker.
var Broadcast = rules.Enforce("Broadcast", func(b *rules.Implementer) {
	if b.Distribution.Kind == physical.Replicated && len(b.Order) == 0 {
		b.Offer(physical.Exchange{To: b.Distribution}, rules.Drain(b.Group, anything))
	}
}).Doc("Copy every row to every worker")

// sent is the input of an exchange. The workers do not wait to be asked, so they overshoot a row goal.
func sent(b *rules.Implementer, required physical.Required) rules.Input {
	if b.RowGoal == 0 {
		return rules.Drain(b.Group, required)
	}
	return rules.ReadFirst(b.RowGoal+float64(b.Workers)*b.CostModel.Constants().ExchangeBuffer, b.Group, required)
}
