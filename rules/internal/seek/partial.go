package seek

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/internal/imply"
	"github.com/weir/weir/scalar"
)

// An index's own expressions are called stored here. They refer to the column at ordinal i as scalar.ColID(i+1).

func (s *Search) prover() imply.Prover {
	return imply.Prover{Scan: &s.Scan, UnorderedText: s.UnorderedText}
}

// same reports whether a stored expression is e, over the scan's columns.
func (s *Search) same(stored, e *scalar.Expr) bool { return s.prover().Same(stored, e) }

func all(list []*scalar.Expr, test func(*scalar.Expr) bool) bool {
	return !slices.ContainsFunc(list, func(e *scalar.Expr) bool { return !test(e) })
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
		case s.prover().Implies(cond, stored):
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
	return s.proofsOf(p)
}

func (s *Search) proofsOf(p *Path) (conds []*scalar.Expr) {
	for n := range p.proofs.All() {
		cond, _ := s.at(n)
		conds = append(conds, cond)
	}
	return conds
}
