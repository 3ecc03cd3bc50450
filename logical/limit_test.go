package logical_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func applyLimit(l logical.Limit, rows []int) []int {
	if skip, ok := l.Offset.Const(); ok {
		rows = rows[min(skip, int64(len(rows))):]
	}
	if count, ok := l.Count.Const(); ok {
		rows = rows[:min(count, int64(len(rows)))]
	}
	return append([]int{}, rows...)
}

var anyCount = rapid.SampledFrom([]logical.Count{
	{}, logical.Rows(0), logical.Rows(1), logical.Rows(3), logical.Rows(9), logical.Rows(math.MaxInt64 - 1), logical.Rows(math.MaxInt64),
})

func TestMergedAndPushedLimitsKeepTheSameRows(t *testing.T) {
	rows := []int{0, 1, 2, 3, 4, 5, 6, 7}
	seeded.Check(t, func(t *rapid.T) {
		inner := logical.Limit{Count: anyCount.Draw(t, "inner count"), Offset: anyCount.Draw(t, "inner offset")}
		outer := logical.Limit{Count: anyCount.Draw(t, "outer count"), Offset: anyCount.Draw(t, "outer offset")}
		merged, ok := outer.Over(inner)
		require.True(t, ok)
		require.Equal(t, applyLimit(outer, applyLimit(inner, rows)), applyLimit(merged, rows))

		if pushed, ok := outer.PushDown(); ok {
			require.Equal(t, applyLimit(outer, rows), applyLimit(outer, applyLimit(pushed, rows)))
		}
	})
}

func TestLimitsThatDoNotMerge(t *testing.T) {
	by := func(col scalar.ColID) logical.Limit {
		return logical.Limit{Count: logical.Rows(3), Order: logical.Ordering{logical.Asc(col)}}
	}
	ties := by(1)
	ties.Ties = true
	for name, pair := range map[string][2]logical.Limit{
		"other orders":          {by(1), by(2)},
		"top-N over bare limit": {by(1), {Count: logical.Rows(5)}},
		"ties":                  {ties, by(1)},
		"parameter":             {{Count: logical.CountOf(scalar.Param(1, scalar.BigInt))}, by(1)},
	} {
		_, ok := pair[0].Over(pair[1])
		assert.False(t, ok, name)
	}
}

func TestANeedThatOverflowsIsUnbounded(t *testing.T) {
	assert.False(t, logical.Limit{Count: logical.Rows(math.MaxInt64), Offset: logical.Rows(1)}.Need().IsSet())
	assert.Equal(t, logical.Rows(math.MaxInt64), logical.Limit{Count: logical.Rows(math.MaxInt64 - 1), Offset: logical.Rows(1)}.Need())
}

func TestANegativeCountIsLeftToFail(t *testing.T) {
	_, known := logical.CountOf(scalar.Const(scalar.IntValue(-1), scalar.BigInt)).Const()
	assert.False(t, known)
}
