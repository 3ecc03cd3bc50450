package stats_test

import (
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// An engine supplies what its own catalog knows: here a row count, one frequent value and a range.
func ExampleNew() {
	orders := &catalog.Table{Name: "orders", Columns: []catalog.Column{{Name: "total", Type: scalar.Int}}}
	var set stats.Set
	set.Put(orders.FullName(), &stats.Table{Rows: 1e6, Columns: map[string]*stats.Column{"total": {
		Distinct:  1001,
		Frequent:  []stats.Frequency{{Value: scalar.IntValue(0), Fraction: 0.2}},
		Histogram: []scalar.Value{scalar.IntValue(1), scalar.IntValue(1000)},
	}}})

	var columns logical.Columns
	total := columns.New("total", scalar.Int)
	scan := logical.New(logical.Scan{Table: orders, Cols: []scalar.ColID{total}, Ordinals: []int{0}})
	cheap := scalar.Compare(scalar.OpLe, columns.Ref(total), scalar.Literal(scalar.IntValue(100)))
	filter := logical.New(logical.Filter{Conds: []*scalar.Expr{cheap}}, scan)

	estimation := stats.New(&set).Begin(&columns)
	all := estimation.Derive(scan.Op, scan.Props(), nil)
	fmt.Printf("%.0f rows\n", estimation.Derive(filter.Op, filter.Props(), []stats.Relation{all}).Rows())
	// Output: 280000 rows
}
