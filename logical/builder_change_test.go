package logical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func TestChangesAreRefusedByTheirFault(t *testing.T) {
	cat := catalog.NewMemory()
	cat.Put(&catalog.Table{Name: "item", Columns: []catalog.Column{{Name: "id", Type: scalar.Int}}})
	one := []logical.Term{logical.Lit(1).As("id")}
	for fault, b := range map[string]logical.Builder{
		`no column "?column?"`:     logical.Update("item", logical.Lit(1)).Returning(),
		"given twice":              logical.Update("item", one[0], one[0]).Returning(),
		"it has no values":         logical.Update("item").Returning(),
		"cannot take an":           logical.Update("item", logical.Lit(true).As("id")).Returning(),
		"cannot take the action":   logical.From("item").As("s").MergeInto("item").When(logical.Matched, logical.Inserts, one).Returning(),
		"another kind of":          logical.DeleteFrom("item").OnConflict(nil, nil).Returning(),
		"needs a key":              logical.From("item").InsertInto("item").OnConflict(nil, one).Returning(),
		"comes straight from ToLo": logical.From("item").Lock(logical.ForUpdate, logical.Wait, logical.Limit{}),
	} {
		_, err := b.Build(cat)
		require.Error(t, err, fault)
		assert.Contains(t, err.Error(), fault)
	}
}
