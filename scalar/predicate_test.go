package scalar_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/scalar"
)

// generator draws expressions over the integer columns 1 and 2 and the boolean column 3.
type generator struct{ *rapid.T }

func (g generator) choose(n int) int { return rapid.IntRange(0, n-1).Draw(g.T, "choice") }

func (g generator) number(depth int) *scalar.Expr {
	if depth == 0 {
		if g.choose(4) > 0 {
			return scalar.Const([]scalar.Value{scalar.IntValue(0), scalar.IntValue(-1), scalar.IntValue(2), scalar.Null}[g.choose(4)], scalar.Int)
		}
		return scalar.Column(scalar.ColID(1+g.choose(2)), scalar.Int)
	}
	a, b := g.number(g.choose(depth)), g.number(g.choose(depth))
	names := []string{"+", "-", "*", "/", "%", "&", "nullif", "greatest"}
	switch form := g.choose(len(names) + 5); form {
	case 0:
		return must(scalar.Case(g.condition(depth-1), a, b))
	case 1:
		return must(scalar.Coalesce(a, b))
	case 2:
		return must(scalar.Cast(g.condition(depth-1), scalar.Int))
	case 3:
		return call("-", a)
	case 4:
		return call("~", a)
	default:
		return call(names[form-5], a, b)
	}
}

func (g generator) condition(depth int) *scalar.Expr {
	if depth == 0 {
		return scalar.Column(3, scalar.Bool)
	}
	cond := func() *scalar.Expr { return g.condition(depth - 1) }
	number := func() *scalar.Expr { return g.number(g.choose(depth)) }
	switch g.choose(9) {
	case 0:
		return scalar.Not(cond())
	case 1:
		return scalar.And(cond(), cond())
	case 2:
		return scalar.Or(cond(), cond())
	case 3:
		return scalar.IsNull(number())
	case 4:
		return scalar.New(scalar.OpIsNull+scalar.Op(g.choose(3)), scalar.Bool, cond())
	case 5:
		return must(scalar.In(number(), number(), number()))
	case 6:
		return scalar.Compare(scalar.OpEq+scalar.Op(g.choose(7)), cond(), cond())
	}
	return scalar.Compare(scalar.OpEq+scalar.Op(g.choose(7)), number(), number())
}

func everyRow() (rows []row) {
	numbers := []scalar.Value{scalar.Null, scalar.IntValue(0), scalar.IntValue(2)}
	for _, a := range numbers {
		for _, b := range numbers {
			for _, c := range []scalar.Value{scalar.Null, scalar.BoolValue(true), scalar.BoolValue(false)} {
				rows = append(rows, row{a, b, c})
			}
		}
	}
	return rows
}

func TestClaimsAboutNullsHold(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		for depth := range 20 {
			checkClaims(t, generator{t}.condition(1+depth%4))
		}
	})
}

func checkClaims(t *rapid.T, e *scalar.Expr) {
	for _, r := range everyRow() {
		var nulls scalar.ColSet
		for i, v := range r {
			if v.IsNull() {
				nulls = nulls.With(scalar.ColID(i + 1))
			}
		}
		v, err := scalar.Eval(e, r)
		if err != nil {
			require.True(t, e.Traits().Has(scalar.Fallible), "%s on %v: %v", e, r, err)
			continue
		}
		require.False(t, v.Bool() && e.NullRejected().Intersects(nulls), "NullRejected: %s on %v", e, r)
		require.False(t, !v.IsNull() && e.StrictIn().Intersects(nulls), "StrictIn: %s on %v", e, r)
		require.False(t, v.IsNull() && e.NeverNull(scalar.Cols(1, 2, 3).Minus(nulls)), "NeverNull: %s on %v", e, r)
	}
}

func TestClaimsAboutNullsAreMade(t *testing.T) {
	a, b := scalar.Column(1, scalar.Int), scalar.Column(2, scalar.Int)
	assert.Equal(t, scalar.Cols(1), scalar.Or(scalar.Eq(a, b), scalar.Not(scalar.IsNull(a))).NullRejected())
	assert.Equal(t, scalar.Cols(1, 2), call("+", a, b).StrictIn())
	assert.True(t, call("+", a, integer(1)).NeverNull(scalar.Cols(1)))
	assert.False(t, call("sum", a).NeverNull(scalar.Cols(1)), "there may be no rows")
}
