package memo_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/memo"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func newMemo() (*memo.Memo, *logical.Node) {
	var columns logical.Columns
	m := &memo.Memo{}
	m.Reset(stats.New(nil).Begin(&columns))
	return m, logical.New(logical.Values{Cols: []scalar.ColID{columns.New("a", scalar.Int)}})
}

func first(n int64) logical.Limit { return logical.Limit{Count: logical.Rows(n)} }

func TestEqualExpressionsShareAGroupAsTheMemoGrows(t *testing.T) {
	m, leaf := newMemo()
	input := m.Insert(leaf)
	const distinct = 1000
	for round := range 2 {
		for n := range int64(distinct) {
			e, isNew := m.Add(first(n), input)
			require.Equal(t, round == 0, isNew)
			require.Equal(t, int(n)+2, e.Group.ID)
		}
	}
	assert.Equal(t, distinct+1, m.Size())
	assert.Same(t, m.Groups()[8], m.Insert(logical.New(first(7), leaf)))
}

func TestAnExpressionOfAnotherGroupIsKeptInBoth(t *testing.T) {
	m, leaf := newMemo()
	input := m.Insert(leaf)
	one, _ := m.Add(first(1), input)
	two, _ := m.Add(first(2), input)

	copied, isNew := m.AddTo(two.Group, first(1), input)
	assert.True(t, isNew)
	assert.Same(t, two.Group, copied.Group)
	_, isNew = m.AddTo(two.Group, first(1), input)
	assert.False(t, isNew)

	found, _ := m.Add(first(1), input)
	assert.Same(t, one, found)
}

func TestResetForgetsTheLastQuery(t *testing.T) {
	m, leaf := newMemo()
	m.Insert(logical.New(first(1), leaf))
	m.Reset(m.Estimation())
	g := m.Insert(leaf)
	assert.Equal(t, 1, g.ID)
	assert.Equal(t, 1, m.Size())
	assert.Equal(t, leaf.Op, g.Tree().Op)
}

func TestAGroupWithFewerColumnsDoesNotStandForAnExpression(t *testing.T) {
	m, leaf := newMemo()
	input := m.Insert(leaf)
	narrow, _ := m.Add(logical.Project{}, input)
	m.AddTo(narrow.Group, first(1), input)

	whole, isNew := m.Add(first(1), input)
	assert.True(t, isNew)
	assert.Equal(t, input.Props.Cols, whole.Group.Props.Cols)
}
