package imply_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/rules/internal/imply"
	"github.com/weir/weir/scalar"
)

// row has two columns. Its parameter is 2.
type row [2]scalar.Value

func (r row) Column(id scalar.ColID) scalar.Value { return r[id-1] }
func (row) Param(int) (scalar.Value, error)       { return scalar.IntValue(2), nil }

func number(n int64) *scalar.Expr { return scalar.Const(scalar.IntValue(n), scalar.Int) }

func format(e *scalar.Expr) string {
	return scalar.Format(e, func(id scalar.ColID) string { return []string{"x", "y"}[id-1] })
}

// conditions returns tests of two integer columns and of expressions over them, alone and combined.
func conditions() (conds []*scalar.Expr) {
	x, y := scalar.Column(1, scalar.Int), scalar.Column(2, scalar.Int)
	negated := scalar.Call(scalar.Builtin("-", scalar.Int), x)
	filled := scalar.New(scalar.OpCoalesce, scalar.Int, x, number(1))
	emptied := scalar.New(scalar.OpCase, scalar.Int, scalar.Eq(x, number(1)), scalar.Const(scalar.Null, scalar.Int), x)
	for _, operand := range []*scalar.Expr{x, y, negated, filled, emptied} {
		conds = append(conds, scalar.IsNull(operand), scalar.New(scalar.OpIn, scalar.Bool, operand, number(1), number(3)))
		for _, value := range []*scalar.Expr{number(1), number(2), scalar.Param(1, scalar.Int), filled} {
			for _, op := range []scalar.Op{scalar.OpEq, scalar.OpNe, scalar.OpLt, scalar.OpLe, scalar.OpGt, scalar.OpGe} {
				conds = append(conds, scalar.Compare(op, operand, value))
			}
		}
	}
	few := []*scalar.Expr{scalar.IsNull(x), scalar.IsNull(emptied), scalar.Eq(x, number(1)), scalar.Eq(y, number(1))}
	for _, a := range few {
		conds = append(conds, scalar.Not(a), scalar.New(scalar.OpIsTrue, scalar.Bool, a), scalar.New(scalar.OpIsFalse, scalar.Bool, a))
		for _, b := range few {
			conds = append(conds, scalar.And(a, b), scalar.Or(a, b))
		}
	}
	return conds
}

func TestWhatIsImpliedHoldsInEveryRow(t *testing.T) {
	values := []scalar.Value{scalar.Null}
	for n := int64(-3); n <= 3; n++ {
		values = append(values, scalar.IntValue(n))
	}
	conds := conditions()
	// passing has a bit for each of the 64 rows.
	passing := make([]uint64, len(conds))
	for i, cond := range conds {
		for bit := range len(values) * len(values) {
			truth, err := scalar.Eval(cond, row{values[bit/len(values)], values[bit%len(values)]})
			require.NoError(t, err)
			if truth.Bool() {
				passing[i] |= 1 << bit
			}
		}
	}
	proved := 0
	for i, cond := range conds {
		for k, stored := range conds {
			if i != k && (imply.Prover{}).Implies(cond, stored) {
				proved++
				require.Zero(t, passing[i]&^passing[k], "%s does not imply %s", format(cond), format(stored))
			}
		}
	}
	assert.Greater(t, proved, len(conds))
}

func TestWhatOnlyTheEngineKnowsIsNotImplied(t *testing.T) {
	text := scalar.Column(1, scalar.Text)
	letter := func(s string) *scalar.Expr { return scalar.Const(scalar.TextValue(s), scalar.Text) }
	cond, stored := scalar.Eq(text, letter("a")), scalar.Compare(scalar.OpGt, text, letter("B"))
	assert.True(t, imply.Prover{}.Implies(cond, stored))
	assert.False(t, imply.Prover{UnorderedText: true}.Implies(cond, stored))
}

func TestExpressionsThatLookAlikeAreNotTheSame(t *testing.T) {
	x, one := scalar.Column(1, scalar.Int), scalar.TextValue("1")
	engines := func(name string, param, result scalar.Type) *scalar.Expr {
		return scalar.Call(&scalar.Func{Name: name, Params: []scalar.Type{param}, Result: result}, x)
	}
	f, abs := engines("abs", scalar.Int, scalar.Int), scalar.Call(scalar.Builtin("abs", scalar.Int), x)
	assert.True(t, imply.Prover{}.Same(f, engines("abs", scalar.Int, scalar.Int)))
	for _, pair := range [][2]*scalar.Expr{
		{f, engines("sign", scalar.Int, scalar.Int)},
		{f, engines("abs", scalar.BigInt, scalar.Int)},
		{f, engines("abs", scalar.Int, scalar.BigInt)},
		{f, abs},
		{abs, f},
		{scalar.New(scalar.OpCast, scalar.Real, x), scalar.New(scalar.OpCast, scalar.Double, x)},
		{scalar.Const(one, scalar.Text), scalar.Const(one, scalar.Opaque("jsonb"))},
		{scalar.Const(one, scalar.Text), scalar.Const(one, scalar.Text.Collated(scalar.BuiltinCollation("C")))},
	} {
		assert.False(t, imply.Prover{}.Same(pair[0], pair[1]), "%s and %s", format(pair[0]), format(pair[1]))
	}
}
