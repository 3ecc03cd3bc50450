package sqlgen_test

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/sqlgen"
)

// The SQL keeps the top-N below the join, where Weir put it.
func ExampleGenerate() {
	cat, _ := frontend.Schema(`CREATE TABLE c (id int PRIMARY KEY, name text);
		CREATE TABLE o (c int NOT NULL REFERENCES c, total int)`)
	query, _ := frontend.Bind(cat, "SELECT name FROM o JOIN c ON c.id = o.c ORDER BY total LIMIT 3")
	optimizer, _ := weir.New(weir.Options{})
	plan, _ := optimizer.Optimize(context.Background(), query)

	statement, _ := sqlgen.Generate(plan, sqlgen.DuckDB)
	fmt.Println(statement.Query)
	// Output:
	// SELECT c_2."name"
	// FROM (
	//   SELECT o_1."c" AS c_2, o_1."total" AS total_4
	//   FROM "o" AS o_1
	//   ORDER BY o_1."total" NULLS LAST
	//   LIMIT 3
	// ) AS q_3
	// JOIN "c" AS c_2 ON c_2."id" = q_3.c_2
	// ORDER BY q_3.total_4 NULLS LAST
}
