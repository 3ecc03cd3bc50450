// Package imply proves that a query's conditions imply a stored one, such as that of a partial index or a view.
package imply

import (
	"slices"

	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A Prover compares stored expressions with those of a query.
type Prover struct {
	// Scan, unless nil, says that stored expressions refer to its table's column at ordinal i as scalar.ColID(i+1).
	// Otherwise they are over the query's columns.
	Scan *logical.Scan
	// UnorderedText says that the engine does not sort text by its bytes.
	UnorderedText bool
}

// col returns the query's name for a stored column, or zero.
func (p Prover) col(stored scalar.ColID) scalar.ColID {
	if p.Scan == nil {
		return stored
	}
	return p.Scan.Col(int(stored) - 1)
}

// Same reports whether a stored expression is e.
func (p Prover) Same(stored, e *scalar.Expr) bool {
	stored, e = ranges.Bare(stored), ranges.Bare(e)
	switch op := stored.Op(); {
	case op != e.Op() || len(stored.Args()) != len(e.Args()):
		return false
	case op == scalar.OpColumn:
		return e.Col() == p.col(stored.Col())
	case op == scalar.OpConst:
		a, b := stored.Type(), e.Type()
		// A literal that is passed to the engine's own function has its type from there.
		return stored.Value() == e.Value() &&
			(a.Kind == b.Kind && a.Collation() == b.Collation() || a == scalar.Unknown || b == scalar.Unknown)
	case op == scalar.OpCall && !sameFunc(stored.Func(), e.Func()), op == scalar.OpCast && stored.Type() != e.Type():
		return false
	}
	return slices.EqualFunc(stored.Args(), e.Args(), p.Same)
}

// sameFunc also knows a function of the engine that was resolved twice, for literals and for typed arguments.
func sameFunc(f, g *scalar.Func) bool {
	return f.Is(g) || f.Eval == nil && g.Eval == nil && f.Name == g.Name && f.Result == g.Result &&
		slices.EqualFunc(f.Params, g.Params, func(a, b scalar.Type) bool { return a.String() == b.String() })
}

// Implies reports whether a stored condition is TRUE wherever cond is.
func (p Prover) Implies(cond, stored *scalar.Expr) bool {
	follows := func(part *scalar.Expr) bool { return p.Implies(cond, part) }
	suffices := func(part *scalar.Expr) bool { return p.Implies(part, stored) }
	switch {
	case p.Same(stored, cond):
		return true
	case cond.Op() == scalar.OpOr:
		return all(cond.Args(), suffices)
	case stored.Op() == scalar.OpAnd:
		return all(stored.Args(), follows)
	case cond.Op() == scalar.OpAnd && slices.ContainsFunc(cond.Args(), suffices),
		stored.Op() == scalar.OpOr && slices.ContainsFunc(stored.Args(), follows):
		return true
	case stored.Cols().Len() != 1:
		return false
	}
	col := p.col(stored.Cols().First())
	if stored.Op() == scalar.OpNot && stored.Arg(0).Op() == scalar.OpIsNull &&
		ranges.Bare(stored.Arg(0).Arg(0)).Col() != 0 {
		return cond.NullRejected().Has(col)
	}
	return col != 0 && cond.Cols() == scalar.Cols(col) && p.canEvaluate(stored) &&
		(holdsOnValues(cond, stored) || holdsOnRange(cond, stored))
}

func all(list []*scalar.Expr, test func(*scalar.Expr) bool) bool {
	return !slices.ContainsFunc(list, func(e *scalar.Expr) bool { return !test(e) })
}

// canEvaluate reports whether a stored condition only compares its column with constants, as the engine does.
func (p Prover) canEvaluate(stored *scalar.Expr) bool {
	stored = ranges.Bare(stored)
	switch op := stored.Op(); {
	case op.IsRange():
		t := stored.Arg(0).Type()
		if !t.KnowsOrder() || p.UnorderedText && t.Kind == scalar.KindText {
			return false
		}
	case op == scalar.OpEq, op == scalar.OpNe, op == scalar.OpIn, op == scalar.OpNotDistinct:
		if !stored.Arg(0).Type().KnowsEquality() {
			return false
		}
	case op >= scalar.OpLike:
		return false
	}
	return !stored.Traits().Has(scalar.Stable) && all(stored.Args(), p.canEvaluate)
}

// holdsOnValues tries a stored condition on each value that cond allows its column.
func holdsOnValues(cond, stored *scalar.Expr) bool {
	if cond.Col() != 0 {
		return holds(stored, scalar.True.Value())
	}
	if len(cond.Args()) == 0 || ranges.Bare(cond.Arg(0)).Col() == 0 {
		return false
	}
	switch cond.Op() {
	case scalar.OpNot, scalar.OpIsFalse:
		return holds(stored, scalar.False.Value())
	case scalar.OpIsNull:
		return holds(stored, scalar.Null)
	case scalar.OpEq, scalar.OpIn:
		return all(cond.Args()[1:], func(v *scalar.Expr) bool {
			return v.Op() == scalar.OpConst && holds(stored, v.Value())
		})
	}
	return false
}

// holdsOnRange reports whether both conditions bound a column from the same side, and cond no less tightly.
func holdsOnRange(cond, stored *scalar.Expr) bool {
	side := func(e *scalar.Expr) int {
		switch op := e.Op(); {
		case op < scalar.OpLt || op > scalar.OpGe || ranges.Bare(e.Arg(0)).Col() == 0 ||
			e.Arg(1).Op() != scalar.OpConst:
			return 0
		case op <= scalar.OpLe:
			return -1
		}
		return 1
	}
	return side(cond) != 0 && side(cond) == side(stored) && (holds(stored, cond.Arg(1).Value()) ||
		(cond.Op() == scalar.OpLt || cond.Op() == scalar.OpGt) && cond.Arg(1).Value() == stored.Arg(1).Value())
}

func holds(stored *scalar.Expr, v scalar.Value) bool {
	result, err := scalar.Eval(stored, oneValue(v))
	return err == nil && result.Bool()
}

// oneValue is a row whose every column has the same value.
type oneValue scalar.Value

func (v oneValue) Column(scalar.ColID) scalar.Value { return scalar.Value(v) }

func (oneValue) Param(int) (scalar.Value, error) { return scalar.Null, nil }
