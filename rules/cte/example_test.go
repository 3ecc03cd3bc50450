package cte_test

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Both consumers are bounded, so the producer stops at the larger need.
func Example() {
	cat := catalog.NewMemory(&catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "x", Type: scalar.Int}}})
	query, _ := logical.From("c").Limit(10).UnionAll(logical.From("c").Page(5, 15)).
		With("c", logical.From("t"), logical.Materialized).Build(cat)
	optimizer, _ := weir.New(weir.Options{})
	plan, _ := optimizer.Optimize(context.Background(), query)

	for _, producer := range plan.CTEs[0].Producers {
		if producer.Chosen {
			fmt.Println(producer.Kind, producer.Rows)
		}
	}
	// Output: limit 20
}
