package main

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
)

func hasApply(n *logical.Node) bool {
	_, ok := n.Op.(logical.Apply)
	return ok || slices.ContainsFunc(n.Inputs, hasApply)
}

func TestEverySubqueryBecomesAJoin(t *testing.T) {
	set, err := rules.NewSet(normalize.Rules())
	require.NoError(t, err)
	for _, name := range []string{"tpch", "tpcds"} {
		w := workload.Require(t, name)
		cat, err := frontend.Schema(w.Schema)
		require.NoError(t, err)
		for _, query := range w.Queries {
			q, err := frontend.Bind(cat, query.SQL)
			require.NoError(t, err)
			c := rules.NewContext(t.Context(), q, set, rules.Settings{})
			require.NoError(t, rules.Driver{Context: c}.RunPasses())
			assert.False(t, hasApply(c.Query.Root), "%s %s", name, query.Name)
		}
	}
}
