package limit_test

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A top-N over an outer join to a key moves below it.
func Example() {
	cat := catalog.NewMemory(&catalog.Table{
		Name: "staff", Keys: []catalog.Key{{Columns: []int{0}}},
		Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "boss", Type: scalar.Int}, {Name: "pay", Type: scalar.Int}},
	})
	col := logical.Col
	query, _ := logical.From("staff").As("s").
		Join(logical.LeftJoin, logical.From("staff").As("b"), col("b.id").Eq(col("s.boss"))).
		Sort(col("s.pay").Desc()).Limit(10).Build(cat)
	optimizer, _ := weir.New(weir.Options{})
	plan, _ := optimizer.Optimize(context.Background(), query)

	for n := range plan.Root.All() {
		fmt.Println(n.Op.Name())
	}
	// Output:
	// Sort
	// HashJoin
	// TopN
	// TableScan
	// TableScan
}
