package physical

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Sort orders each worker's rows.
type Sort struct {
	Order logical.Ordering
	// Presorted is how many leading keys the input is sorted by already, so that only their runs need sorting.
	Presorted int
	// Run is the estimated number of rows in such a run.
	Run float64
}

// Name implements Operator.
func (s Sort) Name() string {
	if s.Presorted > 0 {
		return "PartialSort"
	}
	return "Sort"
}

// Reads implements Operator.
func (s Sort) Reads() scalar.ColSet { return s.Order.Cols() }

// Describe implements logical.Describer.
func (s Sort) Describe(d *logical.Description) {
	d.Order("by", s.Order)
	d.Order("within", s.Order[:s.Presorted])
}

// Limit reads an input that is in the limit's order already, and stops early. Unless it is Local its input is Single.
type Limit struct{ logical.Limit }

// TopN keeps the best rows of an input in any order, and yields them sorted. Unless it is Local its input is Single.
type TopN struct{ logical.Limit }

// Name implements Operator.
func (TopN) Name() string { return "TopN" }

// PartitionTopN keeps a TopN for each partition, and yields no order. Its input is clustered by the partition.
type PartitionTopN struct{ logical.PartitionLimit }

// Name implements Operator.
func (PartitionTopN) Name() string { return "PartitionTopN" }
