package partition

import (
	"math"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// partitionwiseJoin joins two tables on their partition keys. Where the bounds are the same, a row's matches all lie in
// one partition, so each hash table is small and no row moves.
var partitionwiseJoin = rules.ImplementJoin("PartitionwiseJoin", pairing{}).
	Doc("Join two tables with the same bounds partition by partition")

type pairing struct{}

// Price leaves the order of joins to the other methods: the enumerator does not say which table a left side reads.
func (pairing) Price(*rules.Context, *rules.JoinShape) float64 { return math.Inf(1) }

func (p pairing) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	if len(b.Order) > 0 || join.Op.Kind == logical.MarkJoin {
		return
	}
	p.offer(b, join.Op, join.Input(0), join.Input(1))
	if join.Op.Kind == logical.InnerJoin || join.Op.Kind == logical.FullJoin {
		p.offer(b, join.Op, join.Input(1), join.Input(0))
	}
}

func (pairing) offer(b *rules.Implementer, join logical.Join, left, right *group.Group) {
	leftKey, leftCount, ok := tableIn(b.Context, left)
	if !ok {
		return
	}
	rightKey, rightCount, ok := tableIn(b.Context, right)
	if !ok {
		return
	}
	op := physical.PartitionwiseJoin{Join: join, Left: leftKey, Right: rightKey, Partitions: min(leftCount, rightCount)}
	if !op.IsSound() {
		b.Decline("the join does not equate the keys of partitions with the same bounds")
		return
	}
	spread := physical.Distribution{Kind: physical.Clustered, Cols: leftKey.Cols}
	if join.Kind == logical.FullJoin {
		spread = physical.Distribution{}
	}
	if b.Accepts(nil, spread) && occupiesWorkers(b, op.Partitions) {
		b.Offer(op, rules.Stream(left, physical.Required{}), rules.Drain(right, physical.Required{}))
	}
}

// occupiesWorkers reports whether there are enough partitions for the work to be shared, as its price assumes.
func occupiesWorkers(b *rules.Implementer, partitions float64) bool {
	return !b.Unless(b.Thorough || partitions >= float64(max(b.Workers, 2)), "too few partitions are left")
}

// partitionwiseAggregate relies on the rows of a group having one partition key, and so one partition.
var partitionwiseAggregate = rules.Implement("PartitionwiseAggregate", offerAggregate).
	Doc("Group a table partition by partition, where the keys include its partition key")

func offerAggregate(b *rules.Implementer, agg rules.Match[logical.Aggregate]) {
	if len(b.Order) > 0 || agg.Op.Phase == logical.Local {
		return
	}
	key, count, ok := tableIn(b.Context, agg.Input(0))
	if !ok || b.Unless(scalar.Cols(key.Cols...).SubsetOf(agg.Op.Keys), "a group may span partitions") {
		return
	}
	if b.Accepts(nil, physical.Distribution{Kind: physical.Clustered, Cols: key.Cols}) && occupiesWorkers(b, count) {
		op := physical.PartitionwiseAggregate{Aggregate: agg.Op, By: key, Partitions: count}
		b.Offer(op, rules.Drain(agg.Input(0), physical.Required{}))
	}
}
