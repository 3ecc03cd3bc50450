package cost_test

import (
	"fmt"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/physical"
)

// spilling is the default model, but for a sort that does not fit in memory.
type spilling struct{ *cost.Profile }

func (m spilling) Cost(op physical.Operator, size *cost.Size) float64 {
	price := m.Profile.Cost(op, size)
	if _, sorts := op.(physical.Sort); sorts && size.Rows*size.Width > 1e6 {
		price *= 3
	}
	return price
}

func ExampleModel() {
	var model cost.Model = spilling{cost.Default()}
	for _, rows := range []float64{1e3, 1e6} {
		flow := cost.Flow{Rows: rows, Width: 4}
		size := &cost.Size{Flow: flow, Inputs: []cost.Flow{flow}}
		fmt.Printf("%.0f\n", model.Cost(physical.Sort{}, size)/cost.Default().Cost(physical.Sort{}, size))
	}
	// Output:
	// 1
	// 3
}
