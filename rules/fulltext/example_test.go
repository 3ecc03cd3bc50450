package fulltext_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

func docs() *catalog.Table {
	return &catalog.Table{
		Name:    "docs",
		Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "body", Type: scalar.Text}},
		Indexes: []*catalog.Index{{Method: catalog.Inverted, Columns: []catalog.IndexColumn{{Ordinal: 1}}}},
	}
}

func plan(b logical.Builder, table *catalog.Table) (*physical.Plan, error) {
	cat := catalog.NewMemory()
	cat.Put(table)
	query, err := b.Build(cat)
	if err != nil {
		return nil, err
	}
	optimizer, err := weir.New(weir.Options{})
	if err != nil {
		return nil, err
	}
	return optimizer.Optimize(context.Background(), query)
}

func Example() {
	best := logical.From("docs").
		Filter(fulltext.Match(fulltext.MatchAll, logical.Col("body"), logical.Lit("apple pie"))).
		Sort(fulltext.Score().Desc()).
		Limit(10)
	p, err := plan(best, docs())
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(p.Root.Op.Name())
	// Output: FullTextTopNScan
}

func ExampleError() {
	_, err := plan(logical.From("docs").Project(fulltext.Score()), docs())
	fmt.Println(errors.Is(err, fulltext.NeedsMatch))
	fmt.Println(err)
	// Output:
	// true
	// score-needs-match: score() needs a MATCH or SEARCH in the WHERE clause of its own SELECT; add one there
}
