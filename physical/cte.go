package physical

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Sequence runs its first input, a CTEProducer, and then yields the rows of its second, in their order.
type Sequence struct{}

// Name implements Operator.
func (Sequence) Name() string { return "Sequence" }

// Reads implements Operator.
func (Sequence) Reads() scalar.ColSet { return scalar.ColSet{} }

// CTEProducer stores its input, each worker its own partition, for the consumers of a CTE.
type CTEProducer struct {
	CTE     *logical.CTE
	Variant logical.Variant
	// Kind is as in ProducerReport.
	Kind string
	// Cols are the definition's columns that are stored.
	Cols scalar.ColSet
}

// Name implements Operator.
func (CTEProducer) Name() string { return "CTEProducer" }

// Reads implements Operator.
func (p CTEProducer) Reads() scalar.ColSet { return p.Cols }

// Describe implements logical.Describer.
func (p CTEProducer) Describe(d *logical.Description) {
	d.Add("", p.CTE.Name)
	d.Add("variant", p.Kind)
}

// CTEConsumer reads the worker's partition of what the enclosing producer with the same CTE.ID stored, in no order.
type CTEConsumer struct{ logical.Consumer }

// Name implements Operator.
func (CTEConsumer) Name() string { return "CTEConsumer" }

// RecursiveUnion evaluates a recursive CTE. Both inputs are Single.
type RecursiveUnion struct{ logical.Recursive }

// Name implements Operator.
func (RecursiveUnion) Name() string { return "RecursiveUnion" }

// WorkTableScan reads the last round of a RecursiveUnion, on the first worker.
type WorkTableScan struct{ logical.WorkTable }

// Name implements Operator.
func (WorkTableScan) Name() string { return "WorkTableScan" }
