package engine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/stats"
)

// A database supplies the catalog, the statistics and the costs, and then runs the plan. It needs a server.
func ExampleExecute() {
	ctx := context.Background()
	db := must(postgres.Open(ctx, "postgres://localhost/shop"))
	defer db.Close()

	options := weir.Options{Estimator: stats.New(db)}
	db.Tune(&options)
	query := must(frontend.Bind(db, "SELECT id FROM orders ORDER BY total DESC LIMIT 3"))
	plan := must(must(weir.New(options)).Optimize(ctx, query))
	for row, err := range engine.Execute(ctx, db, plan) {
		fmt.Println(must(row, err))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
