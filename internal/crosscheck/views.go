package crosscheck

import (
	"context"
	"fmt"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
)

// materialize adds a fresh view for each definition, with the interpreter's rows.
func materialize(ctx context.Context, cat *catalog.Memory, store *reference.Store, definitions []string) error {
	for i, sql := range definitions {
		q, err := frontend.Bind(cat, sql)
		if err != nil {
			return err
		}
		t := &catalog.Table{Name: fmt.Sprint("v", i)}
		for k, out := range q.Output {
			t.Columns = append(t.Columns, catalog.Column{Name: fmt.Sprint("c", k), Type: q.Columns.Get(out.Col).Type()})
		}
		view, err := weir.NewMaterializedView(t, q)
		if err != nil {
			return err
		}
		rows, err := rowsOf((&reference.Engine{Source: store, DropsBlanks: true}).Interpret(ctx, q))
		if err == nil {
			err = store.Insert(t, rows)
		}
		if err != nil {
			return err
		}
		cat.PutMaterialized(view)
	}
	return nil
}
