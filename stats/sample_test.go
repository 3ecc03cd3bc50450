package stats_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

func TestCorrelatedColumns(t *testing.T) {
	var w world
	r := w.fill(table("t", 0, "city", "state", "shipped", "due"), 20000, func(i int) []int {
		return []int{i % 200, i % 200 / 20, i % 1000, i%1000 + i%7 - 1}
	})
	city, state := r.col["city"], r.col["state"]
	assert.InEpsilon(t, 1000, w.rows(where(r.Node, is(city, scalar.OpLt, 10), is(state, scalar.OpEq, 0))), 0.1)
	assert.Less(t, w.rows(where(r.Node, is(city, scalar.OpLt, 10), is(state, scalar.OpEq, 5))), 5.0)
	assert.InEpsilon(t, 20000*5/7, w.rows(where(r.Node, scalar.Compare(scalar.OpLt, r.col["shipped"], r.col["due"]))), 0.2)
	assert.InEpsilon(t, 200, w.rows(groupBy(r.Node, city, state)), 0.02)
}

func TestPatterns(t *testing.T) {
	var w world
	names := &catalog.Table{Name: "names", Columns: []catalog.Column{{Name: "name", Type: scalar.Text}}}
	rows := make([][]scalar.Value, 50000)
	for i := range rows {
		rows[i] = []scalar.Value{scalar.TextValue(fmt.Sprintf("%c %d %s", 'a'+i%20, i, []string{"red", "green", "blue"}[i%3]))}
	}
	w.set.Put(names.FullName(), stats.Collect(names, rows))
	r := w.scan(names)
	like := func(pattern string) *scalar.Expr {
		return scalar.New(scalar.OpLike, scalar.Bool, r.col["name"], scalar.Literal(scalar.TextValue(pattern)))
	}
	assert.InEpsilon(t, 2500, w.rows(where(r.Node, like("c%"))), 0.25)
	assert.InEpsilon(t, 50000/3, w.rows(where(r.Node, like("%green"))), 0.3)
	assert.InEpsilon(t, 100000/3, w.rows(where(r.Node, scalar.Not(like("%green")))), 0.2)
	unseen := w.rows(where(r.Node, like("%purple%")))
	assert.True(t, unseen > 1 && unseen < 100, "a pattern that no sampled row has is rare, not impossible: %v", unseen)
}

type rowEnv []scalar.Value

func (r rowEnv) Column(id scalar.ColID) scalar.Value { return r[id-1] }
func (rowEnv) Param(int) (scalar.Value, error)       { return scalar.Null, nil }

func drawCondition(t *rapid.T, columns []*scalar.Expr, depth int) *scalar.Expr {
	column, constant := rapid.SampledFrom(columns).Draw(t, "column"), rapid.IntRange(-1, 18)
	switch form := rapid.IntRange(0, 2+min(depth, 1)*3).Draw(t, "form"); form {
	case 0:
		return is(column, scalar.Op(rapid.IntRange(int(scalar.OpEq), int(scalar.OpGe)).Draw(t, "op")), constant.Draw(t, "n"))
	case 1:
		return scalar.IsNull(column)
	case 2:
		n := constant.Draw(t, "n")
		return scalar.New(scalar.OpIn, scalar.Bool, column, number(n), number(n+3))
	case 3:
		return scalar.Not(drawCondition(t, columns, depth-1))
	default:
		return scalar.New(scalar.OpAnd+scalar.Op(form-4), scalar.Bool, drawCondition(t, columns, depth-1), drawCondition(t, columns, depth-1))
	}
}

// A sample that is the whole table leaves nothing to guess, so its bitmaps must agree with the evaluator.
func TestWholeSampleAgreesWithEvaluator(t *testing.T) {
	var w world
	row := func(i int) []int { return []int{i%17 - 1, i%17/2 - i%2, i*i%9 - 1} }
	r, rows := w.fill(table("t", 0, "a", "b", "c"), 1000, row), generate(1000, row)
	columns := []*scalar.Expr{r.col["a"], r.col["b"], r.col["c"]}
	seeded.Check(t, func(t *rapid.T) {
		cond := scalar.Or(drawCondition(t, columns, 3), scalar.And(is(columns[0], scalar.OpEq, 2), is(columns[2], scalar.OpEq, 0)))
		want := 0.0
		for _, row := range rows {
			v, err := scalar.Eval(cond, rowEnv(row))
			require.NoError(t, err)
			if v.Bool() {
				want++
			}
		}
		assert.InDelta(t, want, w.rows(where(r.Node, cond)), 2)
	})
}
