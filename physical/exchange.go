package physical

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Exchange moves rows between workers.
type Exchange struct {
	// To is Single, Hashed or Replicated.
	To Distribution
	// Order, with Single, merges partitions that are each in that order. Otherwise no order survives.
	Order logical.Ordering
}

// Name implements Operator.
func (e Exchange) Name() string {
	switch {
	case e.To.Kind == Hashed:
		return "HashExchange"
	case e.To.Kind == Replicated:
		return "Broadcast"
	case len(e.Order) > 0:
		return "MergeGather"
	}
	return "Gather"
}

// Reads implements Operator.
func (e Exchange) Reads() scalar.ColSet { return e.Order.Cols().Union(scalar.Cols(e.To.Cols...)) }

// Describe implements logical.Describer.
func (e Exchange) Describe(d *logical.Description) {
	d.Cols("on", e.To.Cols)
	d.Order("by", e.Order)
}
