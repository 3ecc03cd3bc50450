package stats_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// leftDeep joins inputs in the given order, each condition as low as it can stand.
func leftDeep(inputs []*logical.Node, conds []*scalar.Expr) (*logical.Node, []stats.TreeJoin) {
	root, left := inputs[0], joinorder.SetOf(0)
	var joins []stats.TreeJoin
	for i, input := range inputs[1:] {
		var on []*scalar.Expr
		for _, cond := range conds {
			if cols := cond.Cols(); cols.Intersects(input.Props().Cols) && cols.Minus(input.Props().Cols).SubsetOf(root.Props().Cols) {
				on = append(on, cond)
			}
		}
		root = inner(root, input, on...)
		joins, left = append(joins, stats.TreeJoin{Op: logical.Join{Conds: on}, Left: left, Right: joinorder.SetOf(i + 1)}), left.With(i+1)
	}
	return root, joins
}

func (w *world) sizer(inputs []*logical.Node, joins []stats.TreeJoin) stats.JoinSizer {
	e, tree := w.begin(), stats.JoinTree{Joins: joins}
	for _, input := range inputs {
		tree.Inputs = append(tree.Inputs, stats.JoinInput{Relation: derive(e, input, map[*logical.Node]stats.Relation{}), Props: input.Props()})
	}
	return e.Joins(tree)
}

func TestJoinSizeIgnoresOrder(t *testing.T) {
	f := newForum(t, 500)
	seeded.Check(t, func(t *rapid.T) {
		var inputs []*logical.Node
		var keys [][2]*scalar.Expr
		var conds []*scalar.Expr
		for i := range rapid.IntRange(2, 6).Draw(t, "tables") {
			r := f.scan(f.posts)
			key := [2]*scalar.Expr{r.col["user_id"], r.col["score"]}
			if rapid.Bool().Draw(t, "users") {
				r = f.scan(f.users)
				key = [2]*scalar.Expr{r.col["id"], r.col["rank"]}
			}
			inputs, keys = append(inputs, where(r.Node, is(key[1], scalar.OpGt, rapid.IntRange(-1, 20).Draw(t, "n")))), append(keys, key)
			for k := 0; i > 0 && k < rapid.IntRange(1, 3).Draw(t, "conditions"); k++ {
				other := keys[rapid.IntRange(0, i-1).Draw(t, "partner")]
				conds = append(conds, scalar.Compare([]scalar.Op{scalar.OpEq, scalar.OpEq, scalar.OpLt}[k], key[k%2], other[k%2]))
			}
		}
		written, joins := leftDeep(inputs, conds)
		want := f.rows(written)
		shuffled, _ := leftDeep(rapid.Permutation(inputs).Draw(t, "order"), conds)
		assert.InEpsilon(t, want, f.rows(shuffled), 1e-9)
		assert.InEpsilon(t, want, f.sizer(inputs, joins).Rows(joinorder.SetOfWord(1<<len(inputs)-1)), 1e-9)
	})
}

func TestOuterJoinSizeIgnoresOrder(t *testing.T) {
	f := newForum(t, 500)
	u, p, b := f.scan(f.users), f.scan(f.posts), f.scan(f.badges)
	wrote, earned := scalar.Eq(u.col["id"], p.col["user_id"]), scalar.Eq(u.col["id"], b.col["user_id"])
	for _, kind := range []logical.JoinKind{logical.LeftJoin, logical.SemiJoin, logical.AntiJoin} {
		early := inner(joinOf(kind, u.Node, b.Node, earned), p.Node, wrote)
		assert.InEpsilon(t, f.rows(early), f.rows(joinOf(kind, inner(u.Node, p.Node, wrote), b.Node, earned)), 1e-9, kind)
	}
}

// chain joins n reads of a table of 5,000 rows, each on its key to the one before.
func chain(w *world, n int) ([]*logical.Node, []stats.TreeJoin) {
	t := table("t", 1, "id", "next")
	last := w.fill(t, 5000, func(i int) []int { return []int{i, i / 2 * 2} })
	inputs, conds := []*logical.Node{last.Node}, []*scalar.Expr(nil)
	for range n - 1 {
		r := w.scan(t)
		inputs, conds, last = append(inputs, r.Node), append(conds, scalar.Eq(last.col["next"], r.col["id"])), r
	}
	_, joins := leftDeep(inputs, conds)
	return inputs, joins
}

func TestSizerOfManyInputs(t *testing.T) {
	var w world
	inputs, joins := chain(&w, 300)
	sizer, all := w.sizer(inputs, joins), joins[len(joins)-1].Left
	assert.InEpsilon(t, 5000, sizer.Rows(all), 1e-6)
	assert.InEpsilon(t, 5000*5000, sizer.Rows(joinorder.SetOf(7, 8, 200, 201)), 1e-6)
	assert.Zero(t, testing.AllocsPerRun(5, func() { sizer.Rows(all) }))
}

func BenchmarkSizer(b *testing.B) {
	for _, n := range []int{8, 17, 100} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var w world
			inputs, joins := chain(&w, n)
			sizer := w.sizer(inputs, joins)
			for i := 0; b.Loop(); i++ {
				sizer.Rows(joins[i%len(joins)].Left)
			}
		})
	}
}
