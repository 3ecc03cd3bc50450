package logical_test

import (
	"fmt"

	"github.com/weir/weir/logical"
)

func ExampleBuilder() {
	col := logical.Col
	query, err := logical.From("orders").
		Filter(col("day").Ge(logical.Lit("2024-01-01"))).
		Join(logical.InnerJoin, logical.From("customers").As("c"), col("customer").Eq(col("c.id"))).
		GroupBy(col("name")).Aggregate(logical.Fn("sum", col("total")).As("spent")).
		Sort(col("spent").Desc()).
		Limit(10).
		Build(shop())
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, out := range query.Output {
		fmt.Println(out.Name, query.Columns.Get(out.Col).Type())
	}
	// Output:
	// name text
	// spent numeric
}

func ExampleBuilder_Build() {
	_, err := logical.From("orders").Project(logical.Col("custmer")).Build(shop())
	fmt.Println(err)
	// Output: Project: column "custmer" does not exist; did you mean "customer"?
}
