package fallback

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// limitByRank serves a limit WITH TIES, and one for each partition.
//
//	Limit 3 by x with ties  →  Filter r <= 3 (Window rank() r by x)
var limitByRank = rules.Fallback("LimitByRank", func(b *rules.Builder, m rules.Match[logical.Operator]) {
	switch op := m.Op.(type) {
	case logical.PartitionLimit:
		if b.Has("PartitionTopN") {
			return
		}
		rank := rankCall(b, op.Ranking)
		window := logical.Window{Partition: op.Partition, Order: op.Order, Calls: []logical.WindowCall{rank}}
		within := scalar.Compare(scalar.OpLe, b.Columns.Ref(rank.Col), number(op.Count))
		b.Yield(filter(within), b.Add(window, m.Input(0)))
	case logical.Limit:
		if !op.Ties || op.Phase != logical.Whole || b.Engine.Has(physical.LimitTies) {
			return
		}
		calls := []logical.WindowCall{rankCall(b, logical.Rank)}
		if op.Offset.IsSet() {
			calls = append(calls, rankCall(b, logical.RowNumber))
		}
		within := op.Within(b.Columns.Ref(calls[len(calls)-1].Col), b.Columns.Ref(calls[0].Col))
		b.Yield(filter(scalar.And(within...)), b.Add(logical.Window{Order: op.Order, Calls: calls}, m.Input(0)))
	}
}).Doc("Run a limit with ties, or for each partition, as a bound on a rank, for an engine that lacks it")
