package catalog_test

import (
	"errors"
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

func ExampleMemory() {
	cat := catalog.NewMemory(&catalog.Table{
		Name:    "orders",
		Columns: []catalog.Column{{Name: "id", Type: scalar.BigInt, NotNull: true}, {Name: "buyer", Type: scalar.Int}},
		Keys:    []catalog.Key{{Columns: []int{0}, Primary: true}},
		Indexes: []*catalog.Index{{Name: "by_buyer", Columns: []catalog.IndexColumn{{Ordinal: 1}}}},
	})
	orders, _ := cat.Relation(catalog.Name{Name: "orders"})
	fmt.Println(orders.(*catalog.Table).Ordinal("buyer"))

	_, err := cat.Relation(catalog.Name{Schema: "old", Name: "orders"})
	fmt.Println(err, errors.Is(err, catalog.ErrNotFound))
	// Output:
	// 1
	// relation "old.orders" does not exist true
}
