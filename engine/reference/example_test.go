package reference_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/scalar"
)

func Example() {
	ctx := context.Background()
	table := &catalog.Table{Name: "scores", Columns: []catalog.Column{{Name: "points", Type: scalar.Int}}}
	schema := catalog.NewMemory(table)
	store := reference.NewStore(schema)
	if err := store.Insert(table, [][]scalar.Value{{scalar.IntValue(3)}, {scalar.IntValue(9)}, {scalar.IntValue(5)}}); err != nil {
		log.Fatal(err)
	}

	query, err := frontend.Bind(schema, "SELECT points FROM scores ORDER BY points DESC LIMIT 2")
	if err != nil {
		log.Fatal(err)
	}
	optimizer, err := weir.New(weir.Options{Workers: 2})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := optimizer.Optimize(ctx, query)
	if err != nil {
		log.Fatal(err)
	}

	engine := reference.Engine{Source: store}
	result, err := engine.Run(ctx, plan)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Rows, result.Actual[plan.Root])
	// Output: [[9] [5]] 2
}
