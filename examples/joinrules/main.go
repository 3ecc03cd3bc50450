// Joinrules adds the textbook's two rules for joins to Weir, and counts the groups that they make.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func isInner(join logical.Join) bool { return join.Kind == logical.InnerJoin && join.Movable() }

// A ⋈ B  →  B ⋈ A
var commute = rules.Explore("Commute", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if isInner(join.Op) {
		b.Yield(join.Op, join.Input(1), join.Input(0))
	}
})

// (A ⋈ B) ⋈ C  →  A ⋈ (B ⋈ C)
var associate = rules.Explore2("Associate", func(b *rules.Builder, upper, lower rules.Match[logical.Join]) {
	if !isInner(upper.Op) || !isInner(lower.Op) {
		return
	}
	first := lower.Input(0)
	var above, below logical.Join
	for _, cond := range slices.Concat(lower.Op.Conds, upper.Op.Conds) {
		if cond.Cols().Intersects(first.Props.Cols) {
			above.Conds = append(above.Conds, cond)
		} else {
			below.Conds = append(below.Conds, cond)
		}
	}
	if len(below.Conds) == 0 {
		b.Decline("it would make a cross product")
		return
	}
	// Add finds the group that joins these inputs, in whichever order that was first written.
	b.Yield(above, first, b.Add(below, lower.Input(1), upper.Input(1)))
})

// chain returns a query in which each table refers to the one before, and sizes for them.
func chain(tables int) (*logical.Query, *stats.Set) {
	cat, sizes := catalog.NewMemory(), new(stats.Set)
	joined := logical.From("t0")
	for i := range tables {
		t := &catalog.Table{
			Name: fmt.Sprint("t", i), Keys: []catalog.Key{{Columns: []int{0}}},
			Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "before", Type: scalar.Int}},
		}
		cat.Put(t)
		sizes.Put(t.FullName(), &stats.Table{Rows: float64(100 + i*i*7919%10_000)})
		if i > 0 {
			on := logical.Col(t.Name + ".before").Eq(logical.Col(fmt.Sprint("t", i-1, ".id")))
			joined = joined.Join(logical.InnerJoin, logical.From(t.Name), on)
		}
	}
	return must(joined.Build(cat)), sizes
}

func main() {
	query, sizes := chain(10)
	try := func(title string, o weir.Options) {
		o.Estimator = stats.New(sizes)
		result := must(must(weir.New(o)).Search(context.Background(), query))
		groups, joins := 0, 0
		for _, g := range result.Memo.Groups() {
			if _, ok := g.Exprs[0].Op.(logical.Join); ok {
				groups, joins = groups+1, joins+len(g.Exprs)
			}
		}
		fmt.Printf("%-22s %2d join groups, %3d joins, cost %.0f\n", title, groups, joins, result.Plan.Root.Cost)
	}
	all := append(weir.DefaultRules(), commute, associate)
	try("as written:", weir.Options{Disable: []string{"ReorderJoins"}})
	try("the enumerator:", weir.Options{})
	try("the two rules:", weir.Options{Rules: all, Disable: []string{"ReorderJoins"}})
	try("all three:", weir.Options{Rules: all})
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
