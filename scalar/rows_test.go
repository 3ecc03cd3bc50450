package scalar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/scalar"
)

func TestRowComparison(t *testing.T) {
	var left, right []*scalar.Expr
	for i := range 3 {
		left = append(left, scalar.Column(scalar.ColID(i+1), scalar.Int))
		right = append(right, scalar.Const(scalar.IntValue(int64(i)), scalar.Int))
	}
	pair := func(op scalar.Op, i int) *scalar.Expr { return scalar.Compare(op, left[i], right[i]) }
	or, and := scalar.Or, scalar.And
	eq0, eq1, gt0, gt1 := pair(scalar.OpEq, 0), pair(scalar.OpEq, 1), pair(scalar.OpGt, 0), pair(scalar.OpGt, 1)
	last := pair(scalar.OpGe, 2)

	for _, e := range []*scalar.Expr{
		or(gt0, and(eq0, or(gt1, and(eq1, last)))),
		or(gt0, and(eq0, gt1), and(eq0, eq1, last)),
	} {
		op, l, r := e.RowComparison()
		assert.Equal(t, scalar.OpGe, op)
		assert.True(t, scalar.EqualLists(left, l) && scalar.EqualLists(right, r))
	}
	flag := scalar.Column(4, scalar.Bool)
	_, l, _ := or(scalar.Compare(scalar.OpGt, flag, scalar.False), and(scalar.Not(flag), last)).RowComparison()
	assert.Len(t, l, 2, "a boolean's equality is normalized")

	for name, e := range map[string]*scalar.Expr{
		"mixed directions":      or(gt0, and(eq0, pair(scalar.OpLt, 1))),
		"another equality":      or(gt0, and(eq1, last)),
		"a condition too many":  or(gt0, and(eq0, gt1, last)),
		"an equality too few":   or(gt0, and(eq0, gt1), and(eq1, last)),
		"inclusive, not at end": or(gt0, and(eq0, pair(scalar.OpGe, 1)), and(eq0, eq1, last)),
		"another arm":           or(gt0, and(eq0, gt1), last),
	} {
		_, l, _ := e.RowComparison()
		assert.Nil(t, l, name)
	}
}
