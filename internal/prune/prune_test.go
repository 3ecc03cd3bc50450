package prune_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/prune"
	"github.com/weir/weir/scalar"
)

// lookUp returns the read of the key 'a' in a table whose one column is divided into some partitions.
func lookUp(t *testing.T, method catalog.PartitionMethod, key scalar.Type, parts ...*catalog.Partition) prune.Read {
	col := scalar.Column(1, key)
	partitioning, err := (&catalog.Partitioning{Method: method, Key: []*scalar.Expr{col}}).With(parts...)
	require.NoError(t, err)
	return prune.Read{
		Table: &catalog.Table{Columns: []catalog.Column{{Name: "s", Type: key}}, Partitioning: partitioning},
		Cols:  []scalar.ColID{1}, Ordinals: []int{0},
		Conds: []*scalar.Expr{scalar.Eq(col, scalar.Const(scalar.TextValue("a"), key))},
	}
}

func TestOnlyTheEngineFindsTheRangeOfATextInItsOwnOrder(t *testing.T) {
	at := func(s string) catalog.Bound { return catalog.Bound{Values: []scalar.Value{scalar.TextValue(s)}} }
	read := lookUp(t, catalog.ByRange, scalar.Text, &catalog.Partition{From: at("A"), To: at("Z")}, &catalog.Partition{Default: true})
	assert.Len(t, read.Leaves(), 1)
	read.UnorderedText = true
	assert.Len(t, read.Leaves(), 2)
}

func TestOnlyTheEngineFindsAHashThatWeirLacks(t *testing.T) {
	read := lookUp(t, catalog.ByHash, scalar.Text, &catalog.Partition{Modulus: 2}, &catalog.Partition{Modulus: 2, Remainder: 1})
	assert.Len(t, read.Leaves(), 2)
}
