package physical_test

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// An engine walks a plan by a switch on the types of the operators that it has.
func ExamplePlan() {
	cat := catalog.NewMemory(&catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "x", Type: scalar.Int}}})
	query, _ := logical.From("t").Sort(logical.Col("x")).Page(10, 5).Build(cat)
	optimizer, _ := weir.New(weir.Options{Workers: 8, Operators: []string{"TableScan", "TopN", "Gather"}})
	plan, _ := optimizer.Optimize(context.Background(), query)

	for node := range plan.Root.All() {
		switch op := node.Op.(type) {
		case physical.TopN:
			count, _ := op.Count.Const()
			fmt.Println(op.Phase, "top", count, "by", plan.Columns.Get(op.Order[0].Col).Name)
		case physical.Exchange:
			fmt.Println("exchange to", op.To.Kind)
		case physical.TableScan:
			fmt.Println("scan of", op.Table.Name)
		}
	}
	// Output:
	// global top 10 by x
	// exchange to single
	// local top 15 by x
	// scan of t
}
