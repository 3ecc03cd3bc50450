package reference_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Each plan is stored and read back before it runs, on what the ones before it have left.
func TestBuiltChanges(t *testing.T) {
	cat := catalog.NewMemory()
	cat.Put(&catalog.Table{
		Name: "item", Keys: []catalog.Key{{Columns: []int{0}, Primary: true}},
		Columns: []catalog.Column{{Name: "id", Type: scalar.Int, Counts: true}, {Name: "stock", Type: scalar.Int}},
	})
	engine := reference.Engine{Source: reference.NewStore(cat)}
	optimizer, err := weir.New(weir.Options{Validate: true})
	require.NoError(t, err)
	id, stock, lit := logical.Col("item.id"), logical.Col("item.stock"), logical.Lit[int]
	delivery := logical.Table([]string{"id", "stock"}, []logical.Term{lit(2), lit(1)}, []logical.Term{lit(9), lit(4)})
	delivered := []logical.Term{logical.Col("d.id"), logical.Col("d.stock")}
	same := id.Eq(delivered[0])
	for _, step := range []struct {
		change logical.Builder
		rows   string
	}{
		{delivery.Project(logical.Col("stock")).Sort(logical.Col("stock").Desc()).InsertInto("item").Returning(id, stock), "[[1 4] [2 1]]"},
		{logical.Update("item", stock.Plus(lit(1)).As("stock")).Where(id.Eq(lit(1))).Returning(stock), "[[5]]"},
		{
			delivery.InsertInto("item").
				OnConflict([]string{"id"}, []logical.Term{stock.Plus(logical.Col("excluded.stock")).As("stock")}).Returning(id, stock),
			"[[2 2] [9 4]]",
		},
		{logical.DeleteFrom("item").Using(delivery.As("d")).Where(same, stock.Gt(lit(3))).Returning(id, delivered[1]), "[[9 4]]"},
		{
			delivery.As("d").MergeInto("item", same).When(logical.Matched, logical.Deletes, nil).
				When(logical.OnlyInSource, logical.Inserts, delivered).Returning(),
			"[[] []]",
		},
		{logical.ToLock("item").Sort(id.Desc()).Lock(logical.ForUpdate, logical.SkipLocked, logical.Limit{Count: logical.Rows(1)}), "[[9 4]]"},
		{logical.From("item").Sort(id), "[[1 5] [9 4]]"},
	} {
		q, err := step.change.Build(cat)
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), q)
		require.NoError(t, err)
		stored, err := json.Marshal(plan)
		require.NoError(t, err)
		plan, err = weir.DecodePlan(stored, weir.DecodeOptions{Catalog: cat})
		require.NoError(t, err)
		result, err := engine.Run(t.Context(), plan)
		require.NoError(t, err)
		assert.Equal(t, step.rows, fmt.Sprint(result.Rows))
	}
}
