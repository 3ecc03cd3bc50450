package search_test

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/search"
)

func ExampleResult_Cheapest() {
	cat := catalog.NewMemory(&catalog.Table{
		Name: "t", Columns: []catalog.Column{{Name: "x", Type: scalar.Int}},
		Indexes: []*catalog.Index{{Name: "by_x", Columns: []catalog.IndexColumn{{Ordinal: 0}}}},
	})
	query, _ := logical.From("t").Sort(logical.Col("x")).Build(cat)
	optimizer, _ := weir.New(weir.Options{})
	var result *search.Result
	result, _ = optimizer.Search(context.Background(), query)

	for _, plan := range result.Cheapest(2) {
		fmt.Println(plan.Root.Op.Name())
	}
	// Output:
	// IndexScan
	// Sort
}
