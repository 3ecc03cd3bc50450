package joinorder_test

import (
	"fmt"

	"github.com/weir/weir/joinorder"
)

// Orders are written as joined to their returns first, but the join to a few customers leaves fewer rows.
func Example() {
	const orders, returns, customers = 0, 1, 2
	var g joinorder.Graph
	returned := g.Join(joinorder.Left, g.Relation(), g.Relation(), joinorder.Condition{
		Relations: joinorder.SetOf(orders, returns),
	})
	root := g.Inner(returned, g.Relation())
	g.Filter(root, joinorder.SetOf(orders, customers))

	rows := map[joinorder.Set]float64{
		joinorder.SetOf(orders):                     10000,
		joinorder.SetOf(returns):                    500,
		joinorder.SetOf(customers):                  3,
		joinorder.SetOf(orders, returns):            10000,
		joinorder.SetOf(orders, customers):          30,
		joinorder.SetOf(orders, returns, customers): 30,
	}
	var search joinorder.Search
	plan, err := search.Run(&g, joinorder.Cout(func(s joinorder.Set) float64 { return rows[s] }))
	fmt.Println(plan, plan.Cost, err)
	// Output: ((0 ⋈ 2) ⟕ 1) 60 <nil>
}
