package reference_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/scalar"
)

const null = -999

// ints makes rows of integers, in which null stands for NULL.
func ints(rows ...[]int) [][]scalar.Value {
	var out [][]scalar.Value
	for _, row := range rows {
		values := make([]scalar.Value, len(row))
		for i, n := range row {
			if n != null {
				values[i] = scalar.IntValue(int64(n))
			}
		}
		out = append(out, values)
	}
	return out
}

func staff() *catalog.Table {
	return &catalog.Table{
		Name:        "staff",
		Columns:     []catalog.Column{{Name: "id", Type: scalar.Int, NotNull: true}, {Name: "badge", Type: scalar.SmallInt}, {Name: "boss", Type: scalar.Int}},
		Keys:        []catalog.Key{{Columns: []int{0}, Primary: true}, {Columns: []int{1}}},
		ForeignKeys: []catalog.ForeignKey{{Columns: []int{2}, References: catalog.Name{Name: "staff"}, Referenced: []string{"id"}}},
	}
}

func TestFailedInsertStoresNothing(t *testing.T) {
	table := staff()
	store := reference.NewStore(catalog.NewMemory(table))
	require.NoError(t, store.Insert(table, ints([]int{1, null, 2}, []int{2, null, null}, []int{3, 7, 3})))
	for message, bad := range map[string][]int{
		"not-null constraint":     {null, null, null},
		"(id)=(1) already exists": {1, null, null},
		"(id)=(4) already exists": {4, null, null},
		"(badge)=(7) already":     {5, 7, null},
		"(boss)=(9) is not":       {5, null, 9},
		"out of range":            {5, 1 << 20, null},
		"has 3 columns":           {5},
	} {
		assert.ErrorContains(t, store.Insert(table, ints([]int{4, 8, 1}, bad)), message)
	}
	assert.Equal(t, 3, store.Len(table.FullName()))
	assert.NoError(t, store.Insert(table, ints([]int{4, 8, 1})))
}

func TestForeignKeyToAnotherTable(t *testing.T) {
	parent, child := staff(), staff()
	child.Name = "temps"
	store := reference.NewStore(catalog.NewMemory(parent, child))
	require.ErrorContains(t, store.Insert(child, ints([]int{1, 1, 1})), "foreign key")
	require.NoError(t, store.Insert(parent, ints([]int{1, 1, null})))
	assert.NoError(t, store.Insert(child, ints([]int{1, 1, 1})))
}

func TestVerifyChecksStoredRows(t *testing.T) {
	table := staff()
	store := reference.NewStore(catalog.NewMemory(table))
	require.NoError(t, store.Insert(table, ints([]int{1, 1, 1}, []int{2, 2, 1})))
	require.NoError(t, store.Verify(table))
	stricter := table.Clone()
	stricter.Keys = append(stricter.Keys, catalog.Key{Columns: []int{2}})
	assert.ErrorContains(t, store.Verify(stricter), "(boss)=(1) already exists")
}
