package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/scalar"
)

func TestAPlanWithOwnOperatorsIsStored(t *testing.T) {
	cat, err := frontend.Schema("CREATE TABLE shops (place point NOT NULL); CREATE INDEX ON shops USING kdtree (place)")
	require.NoError(t, err)
	cat.PutFunction(distance)
	query, err := frontend.Bind(cat, "SELECT place FROM shops ORDER BY distance(place, '0 0') LIMIT 1")
	require.NoError(t, err)
	optimizer, err := weir.New(weir.Options{Rules: allRules()})
	require.NoError(t, err)
	plan, err := optimizer.Optimize(t.Context(), query)
	require.NoError(t, err)

	data, err := json.Marshal(plan)
	require.NoError(t, err)
	again, err := weir.DecodePlan(data, weir.DecodeOptions{
		Types:   []any{nearest{}, treeScan{}, distanceSort{}, nearestFirst{}}, // your operators and properties
		Catalog: cat,                                                          // its tables, and the function
	})
	require.NoError(t, err)

	assert.Contains(t, explain.Text(again, explain.Options{}), "TreeScan")
	assert.Equal(t, explain.Text(plan, explain.Options{}), explain.Text(again, explain.Options{}))
	store, shops := reference.NewStore(cat), cat.Tables()[0]
	near, far := []scalar.Value{scalar.TextValue("1 1")}, []scalar.Value{scalar.TextValue("5 5")}
	require.NoError(t, store.Insert(shops, [][]scalar.Value{far, near}))
	result, err := (&reference.Engine{Source: store, Extensions: []reference.Extension{run}}).Run(t.Context(), again)
	require.NoError(t, err)
	assert.Equal(t, [][]scalar.Value{near}, result.Rows)

	_, err = weir.DecodePlan(data, weir.DecodeOptions{Catalog: cat})
	assert.ErrorContains(t, err, "the type main.nearest is unknown")
}
