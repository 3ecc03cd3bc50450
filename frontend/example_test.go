package frontend_test

import (
	"fmt"
	"log"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
)

func ExampleBind() {
	cat, err := frontend.Schema("CREATE TABLE orders (id int PRIMARY KEY, customer int, total numeric(9,2))")
	if err != nil {
		log.Fatal(err)
	}
	query, err := frontend.Bind(cat, "SELECT customer, sum(total) FROM orders GROUP BY 1")
	if err != nil {
		log.Fatal(err)
	}
	for _, out := range query.Output {
		fmt.Println(out.Name, query.Columns.Get(out.Col).Type())
	}
	_, err = frontend.Bind(cat, "SELECT id\nFROM orders WHERE totl > 10")
	fmt.Println(err)
	// Output:
	// customer integer
	// sum numeric
	// line 2, column 19: column "totl" does not exist; did you mean "total"?
}

func ExampleLoader_Run() {
	loader := frontend.Loader{Catalog: catalog.NewMemory()}
	for _, statement := range frontend.Split("CREATE TABLE t (a int, b int DEFAULT 0); INSERT INTO t (a) VALUES (1); SELECT a FROM t") {
		switch result, err := loader.Run(statement); {
		case err != nil:
			log.Fatal(err)
		case result.Query == nil:
			fmt.Println("defined", result.Table.Name)
		case result.Table != nil:
			fmt.Println("rows of", len(result.Query.Output), "columns for", result.Table.Name)
		default:
			fmt.Println("a query of", result.Query.Output[0].Name)
		}
	}
	// Output:
	// defined t
	// rows of 2 columns for t
	// a query of a
}
