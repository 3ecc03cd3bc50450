package join_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// clique joins n tables on one column, which makes every pair of them joinable.
func clique(n int) *logical.Query {
	q := &logical.Query{Columns: new(logical.Columns)}
	for i := range n {
		table := &catalog.Table{Name: "t" + strconv.Itoa(i), Columns: []catalog.Column{{Name: "x", Type: scalar.Int}}}
		col := q.Columns.Add(logical.Column{Name: "x", Table: table, Read: q.Columns.NewRead()}, scalar.Int)
		scan := logical.New(logical.Scan{Table: table, Cols: []scalar.ColID{col}, Ordinals: []int{0}})
		if i == 0 {
			q.Root, q.Output = scan, []logical.Output{{Name: "x", Col: col}}
			continue
		}
		on := scalar.Eq(q.Columns.Ref(col-1), q.Columns.Ref(col))
		q.Root = logical.New(logical.Join{Conds: []*scalar.Expr{on}}, q.Root, scan)
	}
	return q
}

func orderedJoins(t *testing.T, o weir.Options, q *logical.Query) (count int) {
	optimizer, err := weir.New(o)
	require.NoError(t, err)
	result, err := optimizer.Search(t.Context(), q)
	require.NoError(t, err)
	for _, g := range result.Memo.Groups() {
		for _, e := range g.Exprs {
			if join, ok := e.Op.(logical.Join); ok && e.Settled {
				assert.Len(t, join.Conds, 1, "a class needs one equality at each join")
				count++
			}
		}
	}
	return count
}

func TestJoinsEntered(t *testing.T) {
	assert.Equal(t, 4, orderedJoins(t, weir.Options{}, clique(5)))
	// A clique of n has (3ⁿ − 2ⁿ⁺¹ + 1) / 2 joins.
	assert.Equal(t, 90, orderedJoins(t, weir.Options{Exhaustive: true}, clique(5)))
	assert.Equal(t, 99, orderedJoins(t, weir.Options{}, clique(100)))
}

// canceller cancels the optimization, and then starts on a search that would take hours.
type canceller struct{ cancel func() }

func (c canceller) Enumerate(s *joinorder.Search) *joinorder.Plan {
	c.cancel()
	return joinorder.Exhaustive().Enumerate(s)
}

func TestOwnEnumeratorIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	optimizer, err := weir.New(weir.Options{Enumerator: canceller{cancel}})
	require.NoError(t, err)
	_, err = optimizer.Optimize(ctx, clique(30))
	require.ErrorIs(t, err, context.Canceled)
}
