package cte

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// atMost reports whether count a is known not to exceed b. Both are present.
func atMost(a, b logical.Count) bool {
	m, aKnown := a.Const()
	n, bKnown := b.Const()
	return a.Equal(b) || aKnown && bKnown && m <= n
}

// larger returns the larger of two counts that are present. At run time it is NULL, so absent, if either is.
func larger(a, b logical.Count) logical.Count {
	switch {
	case atMost(a, b):
		return b
	case atMost(b, a):
		return a
	}
	greatest := scalar.Call(scalar.Builtin("greatest", scalar.BigInt, scalar.BigInt), a.Expr(), b.Expr())
	either := scalar.Or(scalar.IsNull(b.Expr()), scalar.IsNull(a.Expr()))
	null := scalar.Const(scalar.Null, scalar.BigInt)
	return logical.CountOf(scalar.New(scalar.OpCase, scalar.BigInt, either, null, greatest))
}
