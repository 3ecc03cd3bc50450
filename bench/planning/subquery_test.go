package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/logical"
)

func hasApply(n *logical.Node) bool {
	_, ok := n.Op.(logical.Apply)
	return ok || slices.ContainsFunc(n.Inputs, hasApply)
}

func TestEverySubqueryBecomesAJoin(t *testing.T) {
	optimizer, err := weir.New(weir.Options{Budget: 1})
	require.NoError(t, err)
	for _, name := range []string{"tpch", "tpcds"} {
		w := workload.Require(t, name)
		cat, err := frontend.Schema(w.Schema)
		require.NoError(t, err)
		for _, query := range w.Queries {
			q, err := frontend.Bind(cat, query.SQL)
			require.NoError(t, err)
			result, err := optimizer.Search(t.Context(), q)
			require.NoError(t, err)
			assert.False(t, hasApply(result.Query.Root), "%s %s", name, query.Name)
		}
	}
}
