package rules_test

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// An exploration rule adds an alternative, and an observer sees what it does.
func ExampleExplore() {
	splitFilter := rules.Explore("SplitFilter", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
		conds := filter.Op.Conds
		if b.Unless(len(conds) > 1, "there is one condition") {
			return
		}
		b.Yield(logical.Filter{Conds: conds[1:]}, b.Add(logical.Filter{Conds: conds[:1]}, filter.Input(0)))
	})
	optimizer, _ := weir.New(weir.Options{
		Rules: append(weir.DefaultRules(), splitFilter),
		Observer: func(e rules.Event) {
			if e.Rule == splitFilter && e.Kind == rules.Fired {
				fmt.Println("fired: a", e.Result.Op.Name(), "over a", e.Result.Inputs[0].Exprs[0].Op.Name())
			}
		},
	})

	cat := catalog.NewMemory(&catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "a", Type: scalar.Int}, {Name: "b", Type: scalar.Int}}})
	query, _ := logical.From("t").Filter(logical.Col("a").Gt(logical.Lit(1)), logical.Col("b").Lt(logical.Lit(2))).Build(cat)
	_, err := optimizer.Optimize(context.Background(), query)
	fmt.Println(err)
	// Output:
	// fired: a Filter over a Filter
	// <nil>
}
