package weir

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/rules/reuse"
)

// NewMaterializedView returns the view whose table holds the output of a query, column for column. It does all the work
// that no query should repeat, and any number of optimizers may use the result at once. A [catalog.Materializer] offers
// it to them.
func NewMaterializedView(t *catalog.Table, definition *logical.Query) (*catalog.MaterializedView, error) {
	if t == nil || definition == nil || len(t.Columns) != len(definition.Output) {
		return nil, errors.New("a materialized view needs a table with a column for each output of its definition")
	}
	_, err := normalizer().Optimize(context.Background(), definition)
	if done, ok := errors.AsType[normalized](err); ok {
		return reuse.NewView(t, definition, done.Query), nil
	}
	return nil, fmt.Errorf("materialized view %q: %w", t.FullName(), err)
}

// normalized ends an optimization before the search.
type normalized struct{ *logical.Query }

func (normalized) Error() string { return "normalized" }

// normalizer has the same rules whoever uses a view, and concludes nothing that holds on only some engines.
var normalizer = sync.OnceValue(func() *Optimizer {
	stop := rules.Pass("Stop", func(_ *rules.Context, q *logical.Query) error { return normalized{q} })
	o, err := New(Options{Rules: append(slices.Concat(fulltext.Rules(), normalize.Rules()), stop), UnorderedText: true})
	if err != nil {
		panic(err) // the options are constants
	}
	return o
})
