package weir_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// The ten dearest orders are found before their customers are looked up.
func Example() {
	customer := &catalog.Table{
		Name:    "customer",
		Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "name", Type: scalar.Text}},
		Keys:    []catalog.Key{{Columns: []int{0}}},
		Indexes: []*catalog.Index{{Name: "by_id", Columns: []catalog.IndexColumn{{Ordinal: 0}}}},
	}
	orders := &catalog.Table{Name: "orders", Columns: []catalog.Column{{Name: "buyer", Type: scalar.Int}, {Name: "total", Type: scalar.Int}}}
	query, err := logical.From("orders").
		Join(logical.LeftJoin, logical.From("customer"), logical.Col("buyer").Eq(logical.Col("id"))).
		Sort(logical.Col("total").Desc()).Limit(10).
		Build(catalog.NewMemory(customer, orders))
	if err != nil {
		log.Fatal(err)
	}
	optimizer, err := weir.New(weir.Options{})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := optimizer.Optimize(context.Background(), query)
	if err != nil {
		log.Fatal(err)
	}
	for node := range plan.Root.All() {
		fmt.Println(node.Op.Name(), node.Rows)
	}
	// Output:
	// IndexLookupJoin 10
	// TopN 10
	// TableScan 1000
}

// Hints set an estimate and force a method. One that cannot be obeyed is an error.
func Example_hints() {
	columns := []catalog.Column{{Name: "k", Type: scalar.Int}}
	query, _ := logical.From("a").Join(logical.InnerJoin, logical.From("b"), logical.Col("a.k").Eq(logical.Col("b.k"))).
		Build(catalog.NewMemory(&catalog.Table{Name: "a", Columns: columns}, &catalog.Table{Name: "b", Columns: columns}))
	optimizer, _ := weir.New(weir.Options{})

	both := []string{"a", "b"}
	query.Hints = []hint.Hint{hint.Rows{Tables: both, Value: 42}, hint.Join{Method: hint.MergeJoin, Tables: both}}
	plan, _ := optimizer.Optimize(context.Background(), query)
	fmt.Println(plan.Root.Op.Name(), plan.Root.Rows)

	query.Hints = []hint.Hint{hint.Leading{"a", "z"}}
	_, err := optimizer.Optimize(context.Background(), query)
	fmt.Println(err)
	// Output:
	// MergeJoin 42
	// hint Leading(a z): the query has no table or alias "z"
}
