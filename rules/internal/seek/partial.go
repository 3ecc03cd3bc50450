package seek

import (
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// An index's own expressions are called stored here. They refer to the column at ordinal i as scalar.ColID(i+1).

// bare drops the casts of a text that change nothing, as that of a varchar to text does.
func bare(e *scalar.Expr) *scalar.Expr {
	for e.Op() == scalar.OpCast && e.Type().Kind == scalar.KindText && e.Type().Precision == 0 {
		from := e.Arg(0).Type()
		if from.Unsized() != e.Type().Unsized() || from.Padded {
			break
		}
		e = e.Arg(0)
	}
	return e
}

// same reports whether a stored expression is e, over the scan's columns.
func (s *Search) same(stored, e *scalar.Expr) bool {
	stored, e = bare(stored), bare(e)
	switch op := stored.Op(); {
	case op != e.Op() || len(stored.Args()) != len(e.Args()):
		return false
	case op == scalar.OpColumn:
		return e.Col() == s.Scan.Col(int(stored.Col())-1)
	case op == scalar.OpConst:
		a, b := stored.Type(), e.Type()
		// A literal that is passed to the engine's own function has its type from there.
		return stored.Value() == e.Value() &&
			(a.Kind == b.Kind && a.Collation() == b.Collation() || a == scalar.Unknown || b == scalar.Unknown)
	case op == scalar.OpCall && !sameFunc(stored.Func(), e.Func()), op == scalar.OpCast && stored.Type() != e.Type():
		return false
	}
	return slices.EqualFunc(stored.Args(), e.Args(), s.same)
}

// sameFunc also knows a function of the engine that was resolved twice, for literals and for typed arguments.
func sameFunc(f, g *scalar.Func) bool {
	return f.Is(g) || f.Eval == nil && g.Eval == nil && f.Name == g.Name && f.Result == g.Result &&
		slices.EqualFunc(f.Params, g.Params, func(a, b scalar.Type) bool { return a.String() == b.String() })
}

// prove reports whether the conditions imply that of a partial index, and adds to the path those that do.
func (s *Search) prove(p *Path, stored *scalar.Expr) bool {
	if stored.Op() == scalar.OpAnd {
		return !slices.ContainsFunc(stored.Args(), func(part *scalar.Expr) bool { return !s.prove(p, part) })
	}
	for n := range s.len() {
		cond, earlier := s.at(n)
		switch {
		case s.same(stored, cond) || s.isSameTest(stored, cond):
			p.Used, p.Answered = p.Used.With(n), p.Answered.With(n)
			return true
		// This one is tested again, ahead of the conditions that the path does not use.
		case cond.Traits().Has(scalar.Volatile) || logical.Guarded(cond, earlier, scalar.ColSet{}):
		case s.implies(cond, stored):
			p.Used = p.Used.With(n)
			return true
		}
	}
	// A column that equals a value is not NULL.
	return stored.Op() == scalar.OpNot && stored.Arg(0).Op() == scalar.OpIsNull &&
		s.Given.Has(s.Scan.Col(int(stored.Arg(0).Arg(0).Col())-1))
}

// isSameTest reports whether a stored condition is flag = TRUE or flag = FALSE, and cond is its normal form.
func (s *Search) isSameTest(stored, cond *scalar.Expr) bool {
	if stored.Op() != scalar.OpEq || stored.Arg(1).Op() != scalar.OpConst || stored.Arg(0).Type() != scalar.Bool {
		return false
	}
	if value := stored.Arg(1).Value(); value.Bool() || value.IsNull() {
		return value.Bool() && s.same(stored.Arg(0), cond)
	}
	return cond.Op() == scalar.OpNot && s.same(stored.Arg(0), cond.Arg(0))
}

// implies reports whether a stored condition is TRUE wherever cond is.
func (s *Search) implies(cond, stored *scalar.Expr) bool {
	follows := func(part *scalar.Expr) bool { return s.implies(cond, part) }
	suffices := func(part *scalar.Expr) bool { return s.implies(part, stored) }
	switch {
	case s.same(stored, cond):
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
	col := s.Scan.Col(int(stored.Cols().First()) - 1)
	if stored.Op() == scalar.OpNot && stored.Arg(0).Op() == scalar.OpIsNull && bare(stored.Arg(0).Arg(0)).Col() != 0 {
		return cond.NullRejected().Has(col)
	}
	return col != 0 && cond.Cols() == scalar.Cols(col) && s.canEvaluate(stored) &&
		(holdsOnValues(cond, stored) || holdsOnRange(cond, stored))
}

func all(list []*scalar.Expr, test func(*scalar.Expr) bool) bool {
	return !slices.ContainsFunc(list, func(e *scalar.Expr) bool { return !test(e) })
}

// canEvaluate reports whether a stored condition only compares its column with constants, as the engine does.
func (s *Search) canEvaluate(stored *scalar.Expr) bool {
	stored = bare(stored)
	switch op := stored.Op(); {
	case op >= scalar.OpLt && op <= scalar.OpGe:
		t := stored.Arg(0).Type()
		if !t.KnowsOrder() || s.UnorderedText && t.Kind == scalar.KindText {
			return false
		}
	case op == scalar.OpEq, op == scalar.OpNe, op == scalar.OpIn, op == scalar.OpNotDistinct:
		if !stored.Arg(0).Type().KnowsEquality() {
			return false
		}
	case op >= scalar.OpLike:
		return false
	}
	return !stored.Traits().Has(scalar.Stable) && all(stored.Args(), s.canEvaluate)
}

// holdsOnValues tries a stored condition on each value that cond allows its column.
func holdsOnValues(cond, stored *scalar.Expr) bool {
	if cond.Col() != 0 {
		return holds(stored, scalar.True.Value())
	}
	if len(cond.Args()) == 0 || bare(cond.Arg(0)).Col() == 0 {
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
		case op < scalar.OpLt || op > scalar.OpGe || bare(e.Arg(0)).Col() == 0 || e.Arg(1).Op() != scalar.OpConst:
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

// condition returns that of a path's partial index over the scan's columns. If the scan lacks one, it returns the
// conditions that imply it.
func (s *Search) condition(p *Path) []*scalar.Expr {
	where, whole := p.Index.Where, true
	bound := where.Substitute(where.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		col := s.Scan.Col(int(ref.Col()) - 1)
		whole = whole && col != 0
		return scalar.Column(col, ref.Type())
	})
	if whole {
		return scalar.AppendConjuncts(nil, bound)
	}
	var sought joinorder.Set
	for i := range p.terms {
		sought = sought.With(max(p.terms[i].from, 0))
	}
	return Pick(slices.Concat(s.Conds, s.Filter), p.Used.Minus(sought))
}
