package explain_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
)

func ExampleText() {
	tables, err := frontend.Schema("CREATE TABLE orders (id integer, total numeric)")
	if err != nil {
		log.Fatal(err)
	}
	query, err := frontend.Bind(tables, "SELECT id FROM orders ORDER BY total DESC LIMIT 10")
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
	fmt.Print(explain.Text(plan, explain.Options{HideRows: true, HideCosts: true}))
	// Output:
	// TopN 10 by total DESC
	// └─ TableScan orders
}
