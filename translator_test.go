package weir_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// A translator builds a plan by column ID, and gets its engine's own expressions back in the finished one.
func Example_translator() {
	shape := scalar.Opaque("shape")
	parcel := &catalog.Table{
		Name:    "parcel",
		Columns: []catalog.Column{{Name: "owner", Type: scalar.Int}, {Name: "outline", Type: shape}},
	}

	isLarge := &scalar.Func{
		Name: "is_large", Params: []scalar.Type{shape}, Result: scalar.Bool, Strict: true,
		Native: "area($1) > 1000", // any value of the engine's
	}
	merged := &scalar.Func{
		Name: "merged", Kind: scalar.AggregateFunc, Params: []scalar.Type{shape}, Result: shape,
		Strict: true, NullOnEmpty: true, IgnoresOrder: true, Native: "st_union",
	}

	columns := &logical.Columns{}
	read := columns.ReadTable(parcel, "p")
	owner, outline := read.Col(0), read.Col(1)
	large := logical.Filter{Conds: []*scalar.Expr{scalar.Call(isLarge, columns.Ref(outline))}}
	land := logical.Call{Col: columns.New("land", shape), Func: merged, Args: []*scalar.Expr{columns.Ref(outline)}}
	byOwner := logical.Aggregate{Keys: scalar.Cols(owner), Calls: []logical.Call{land}}
	query := &logical.Query{
		Root:    logical.New(byOwner, logical.New(large, read.Node)),
		Columns: columns,
		Output:  []logical.Output{{Name: "owner", Col: owner}, {Name: "land", Col: land.Col}},
	}

	optimizer, err := weir.New(weir.Options{Validate: true})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := optimizer.Optimize(context.Background(), query)
	if err != nil {
		log.Fatal(err)
	}
	for n := range plan.Root.All() {
		physical.EachFunc(n.Op, func(f *scalar.Func) { fmt.Println(n.Op.Name(), "runs", f.Native) })
	}
	// Output:
	// HashAggregate runs st_union
	// Filter runs area($1) > 1000
}
