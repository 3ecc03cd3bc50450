package logical_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func TestConditionsThatCanFailAreEvaluatedLast(t *testing.T) {
	type conds = []*scalar.Expr
	call := func(name string, a, b *scalar.Expr) *scalar.Expr {
		return scalar.Call(scalar.Builtin(name, scalar.Int, scalar.Int), a, b)
	}
	positive := func(e *scalar.Expr) *scalar.Expr {
		return scalar.Compare(scalar.OpGt, e, scalar.Const(scalar.IntValue(0), scalar.Int))
	}
	with := func(traits scalar.Traits) *scalar.Expr {
		return scalar.Call(&scalar.Func{Name: "f", Result: scalar.Bool, Traits: traits})
	}
	x, y := intCol(1), intCol(2)
	safe, alsoSafe := positive(x), positive(y)
	divides, alsoDivides := positive(call("/", x, y)), positive(call("/", y, x))
	divisor := call("-", x, y)
	guard, guarded := positive(divisor), positive(call("/", x, divisor))
	volatile, effect := with(scalar.Volatile), with(scalar.Volatile|scalar.SideEffects)
	for name, c := range map[string]struct{ written, want conds }{
		"safe ones keep their order":      {conds{alsoSafe, safe}, conds{alsoSafe, safe}},
		"safe ones go first":              {conds{divides, alsoSafe, safe}, conds{alsoSafe, safe, divides}},
		"the others keep their order":     {conds{alsoDivides, safe, divides}, conds{safe, alsoDivides, divides}},
		"a test of a divisor goes before": {conds{guarded, guard}, conds{guard, guarded}},
		"a volatile one does not move up": {conds{divides, volatile, safe}, conds{safe, divides, volatile}},
		"a side effect fixes the order":   {conds{divides, effect, safe}, conds{divides, effect, safe}},
	} {
		assert.Equal(t, c.want, logical.InOrder(c.written), name)
		assert.True(t, scalar.Same(c.want, logical.InOrder(c.want)), "%s: an ordered list is returned as it is", name)
	}
}
