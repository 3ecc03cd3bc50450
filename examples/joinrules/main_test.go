package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/search"
	"github.com/weir/weir/stats"
)

func Example() {
	main()
	// Output:
	// as written:             9 join groups,   9 joins, cost 271091
	// the enumerator:        16 join groups,  18 joins, cost 156149
	// the two rules:         45 join groups, 330 joins, cost 156149
	// all three:             45 join groups, 330 joins, cost 156149
}

func searched(t *testing.T, o weir.Options, q *logical.Query) *search.Result {
	optimizer, err := weir.New(o)
	require.NoError(t, err)
	result, err := optimizer.Search(t.Context(), q)
	require.NoError(t, err)
	return result
}

func TestAChainHasOneJoinGroupForEachStretch(t *testing.T) {
	for tables, want := range map[int]int{3: 3, 6: 15, 10: 45, 14: 91} {
		query, sizes := chain(tables)
		for _, disable := range [][]string{nil, {"ReorderJoins"}} {
			all := append(weir.DefaultRules(), commute, associate)
			result := searched(t, weir.Options{Rules: all, Disable: disable, Estimator: stats.New(sizes)}, query)
			groups := 0
			for _, g := range result.Memo.Groups() {
				if _, joins := rules.First[logical.Join](g); joins {
					groups++
				}
			}
			assert.Equal(t, want, groups, "%d tables, without %v", tables, disable)
		}
	}
}
