package stats_test

import (
	"context"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// memoryReader is a stats.Reader of tables that are small enough to be read whole.
type memoryReader map[*catalog.Table][][]scalar.Value

func (m memoryReader) Count(_ context.Context, t *catalog.Table) (float64, error) {
	return float64(len(m[t])), nil
}

func (m memoryReader) Sample(_ context.Context, t *catalog.Table, _ float64, _ uint64) ([][]scalar.Value, error) {
	return m[t], nil
}

func (m memoryReader) Texts(_ context.Context, t *catalog.Table, ordinal int, _ float64, _ uint64) iter.Seq2[scalar.Value, error] {
	return func(yield func(scalar.Value, error) bool) {
		for _, row := range m[t] {
			if !yield(row[ordinal], nil) {
				return
			}
		}
	}
}

func (memoryReader) Profile(context.Context, *catalog.Table, []int) ([]stats.ColumnProfile, error) {
	return nil, assert.AnError
}

func (m memoryReader) Degrees(ctx context.Context, key stats.KeyColumns) (d stats.Degrees, err error) {
	values, err := m.Heaviest(ctx, []stats.KeyColumns{key}, math.MaxInt)
	for _, v := range values {
		d = stats.Degrees{Values: d.Values + 1, Rows: d.Rows + v.Rows[0], Squares: d.Squares + v.Rows[0]*v.Rows[0]}
	}
	return d, err
}

func (m memoryReader) Heaviest(_ context.Context, keys []stats.KeyColumns, _ int) (values []stats.KeyValue, _ error) {
	index := map[string]int{}
	for i, key := range keys {
		for _, row := range m[key.Table] {
			var value []scalar.Value
			for _, ordinal := range key.Ordinals {
				value = append(value, row[ordinal])
			}
			if slices.Contains(value, scalar.Null) {
				continue
			}
			text := fmt.Sprint(value)
			if _, ok := index[text]; !ok {
				index[text], values = len(values), append(values, stats.KeyValue{Value: value, Rows: make([]float64, len(keys))})
			}
			values[index[text]].Rows[i]++
		}
	}
	return values, nil
}

// forum has users of whom a few, those of high rank, write most posts and earn most badges.
type forum struct {
	world
	data                 memoryReader
	users, posts, badges *catalog.Table
}

func newForum(t testing.TB, users int) *forum {
	f := &forum{users: table("users", 1, "id", "rank"), posts: table("posts", 1, "id", "user_id", "score"), badges: table("badges", 0, "user_id")}
	random := rand.New(rand.NewPCG(1, 2))
	author := func() int { return int(math.Pow(random.Float64(), 4) * float64(users)) }
	f.data = memoryReader{
		f.users: generate(users, func(i int) []int { return []int{i, 99 - 100*i/users} }),
		f.posts: generate(10*users, func(i int) []int {
			user := author()
			if i%10 == 0 {
				return []int{i, -1, 0}
			}
			return []int{i, user, random.IntN(2 + 2*users/(user+10))}
		}),
		f.badges: generate(5*users, func(int) []int { return []int{author()} }),
	}
	set, err := stats.Analyze(t.Context(), f.data, []*catalog.Table{f.users, f.posts, f.badges}, stats.Options{})
	require.NoError(t, err)
	f.set = *set
	return f
}

// degrees counts each user's rows that pass a test.
func (f *forum) degrees(t *catalog.Table, ordinal int, keep func(row []scalar.Value) bool) map[int64]float64 {
	counts := map[int64]float64{}
	for _, row := range f.data[t] {
		if !row[ordinal].IsNull() && (keep == nil || keep(row)) {
			counts[row[ordinal].Int()]++
		}
	}
	return counts
}

func joinSize(first map[int64]float64, others ...map[int64]float64) (rows float64) {
	for key, n := range first {
		for _, other := range others {
			n *= other[key]
		}
		rows += n
	}
	return rows
}

func TestSkewedJoins(t *testing.T) {
	f := newForum(t, 3000)
	u, p, b := f.scan(f.users), f.scan(f.posts), f.scan(f.badges)
	wrote, earned := scalar.Eq(u.col["id"], p.col["user_id"]), scalar.Eq(p.col["user_id"], b.col["user_id"])
	posts, badges := f.degrees(f.posts, 1, nil), f.degrees(f.badges, 0, nil)
	lowRanks := f.degrees(f.users, 0, func(row []scalar.Value) bool { return row[1].Int() < 90 })
	low := where(u.Node, is(u.col["rank"], scalar.OpLt, 90))
	poorPosts := f.degrees(f.posts, 1, func(row []scalar.Value) bool { return row[2].Int() < 2 })
	early := f.degrees(f.posts, 1, func(row []scalar.Value) bool { return row[1].Int() >= 1000 })
	for name, c := range map[string]struct {
		plan *logical.Node
		want float64
	}{
		"many to many":      {inner(p.Node, b.Node, earned), joinSize(posts, badges)},
		"filtered owner":    {inner(low, p.Node, wrote), joinSize(lowRanks, posts)},
		"three tables":      {inner(inner(low, p.Node, wrote), b.Node, earned), joinSize(lowRanks, posts, badges)},
		"filtered referrer": {inner(where(p.Node, is(p.col["score"], scalar.OpLt, 2)), b.Node, earned), joinSize(poorPosts, badges)},
		"same filter twice": {inner(where(p.Node, is(p.col["user_id"], scalar.OpGe, 1000)), where(b.Node, is(b.col["user_id"], scalar.OpGe, 1000)), earned), joinSize(early, badges)},
		"one key":           {inner(where(p.Node, is(p.col["user_id"], scalar.OpEq, 1)), where(b.Node, is(b.col["user_id"], scalar.OpEq, 1)), earned), posts[1] * badges[1]},
		"semi":              {joinOf(logical.SemiJoin, u.Node, b.Node, scalar.Eq(u.col["id"], b.col["user_id"])), float64(len(badges))},
	} {
		assert.InEpsilon(t, c.want, f.rows(c.plan), 0.15, name)
	}
}

func TestAnalyzeReportsEachStep(t *testing.T) {
	f := newForum(t, 20)
	tables := []*catalog.Table{f.users, f.posts}
	var steps []string
	_, err := stats.Analyze(t.Context(), f.data, tables, stats.Options{Progress: func(done, total int, step string) {
		steps = append(steps, fmt.Sprintf("%d/%d %s", done, total, step))
	}})
	require.NoError(t, err)
	assert.Equal(t, []string{"0/3 joins on users.id", "1/3 users", "2/3 posts", "3/3 "}, steps)
	assert.Equal(t, 3, stats.Steps(tables))
}
