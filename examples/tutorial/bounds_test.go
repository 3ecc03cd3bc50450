package tutorial

import (
	"context"
	"fmt"
	"os"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/stats"
)

func Example_bounds() {
	ctx := context.Background()
	query, statistics := shop(ctx)

	offers := map[int]int{}
	optimizer := must(weir.New(weir.Options{
		Estimator: stats.New(statistics),
		Observer: func(e rules.Event) {
			if e.Offer != nil && e.Matched != nil {
				offers[e.Matched.Group.ID]++
			}
		},
	}))
	result := must(optimizer.Search(ctx, query))
	fmt.Printf("in full: cost %.1f, offers by group %v\n", result.Plan.Root.Cost, offers)

	clear(offers)
	plan := must(optimizer.Optimize(ctx, query))
	fmt.Printf("bounded: cost %.1f, offers by group %v\n", plan.Root.Cost, offers)
	// Output:
	// in full: cost 16672.1, offers by group map[1:1 2:3 3:2 4:6 5:6 6:4 7:6]
	// bounded: cost 16672.1, offers by group map[1:1 2:3 4:6 5:6 6:4 7:6]
}

// shop returns the tutorial's query and its statistics, as the weir command makes them.
func shop(ctx context.Context) (*logical.Query, stats.Source) {
	s := session.New(session.Options{})
	var last *session.Query
	for _, path := range []string{"../shop/schema.sql", "../shop/data.sql", "query.sql"} {
		for _, statement := range frontend.Split(string(must(os.ReadFile(path)))) {
			last = must(s.Exec(ctx, statement))
		}
	}
	return last.Query, s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
