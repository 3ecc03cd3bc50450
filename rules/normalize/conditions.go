package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// conditions simplifies the conditions of a filter or join, where NULL is as good as FALSE, and splits them at AND.
func (z *normalizer) conditions(conds []*scalar.Expr) []*scalar.Expr {
	conds = scalar.Map(conds, func(e *scalar.Expr) *scalar.Expr { return z.asCondition(z.expr(e)) })
	if !slices.ContainsFunc(conds, func(e *scalar.Expr) bool { return e.Op() == scalar.OpAnd || isTrue(e) }) {
		return logical.InOrder(conds)
	}
	split := make([]*scalar.Expr, 0, 2*len(conds))
	for _, cond := range conds {
		split = scalar.AppendConjuncts(split, cond)
	}
	return logical.InOrder(slices.Clip(slices.DeleteFunc(split, isTrue)))
}

// asCondition returns a simpler expression that is TRUE where e is.
func (z *normalizer) asCondition(e *scalar.Expr) *scalar.Expr {
	simpler := e
	switch op := e.Op(); {
	case op == scalar.OpAnd || op == scalar.OpOr:
		simpler = e.MapArgs(z.asCondition)
	case isNull(e):
		simpler = scalar.False
	case op == scalar.OpIsTrue:
		simpler = z.asCondition(e.Arg(0))
	case op == scalar.OpNotDistinct && (z.NeverNull(e.Arg(0)) || z.NeverNull(e.Arg(1))):
		simpler = scalar.Eq(e.Arg(0), e.Arg(1))
	}
	if simpler == e || !z.Enabled(simplifyExpression) {
		return e
	}
	z.Fire(simplifyExpression)
	return z.Fold(simpler)
}

// where returns input under conds in their final place, compared with each other.
func (z *normalizer) where(input *logical.Node, conds []*scalar.Expr) *logical.Node {
	if len(conds) == 0 {
		return input
	}
	if !z.outer.Empty() {
		conds = z.testedOutside(scalar.Map(conds, z.ownSideFirst))
	}
	conds = z.combine(conds)
	z.needsSimplify = z.needsSimplify || isEmpty(input) || slices.ContainsFunc(conds, neverTrue)
	return filter(input, conds...)
}

// ownSideFirst writes a comparison with the outer row as one with a constant is written.
func (z *normalizer) ownSideFirst(cond *scalar.Expr) *scalar.Expr {
	if !cond.Op().IsComparison() || !cond.Arg(0).Cols().SubsetOf(z.outer) || cond.Arg(1).Cols().SubsetOf(z.outer) {
		return cond
	}
	return scalar.Compare(cond.Op().Mirror(), cond.Arg(1), cond.Arg(0))
}

// testedOutside restates the lists and ranges of a column on the outer value that it equals. They are then tested once,
// and leave the equality to the index.
func (z *normalizer) testedOutside(conds []*scalar.Expr) []*scalar.Expr {
	for _, eq := range conds {
		col, value, ok := eq.EquatedCols()
		if !ok || z.outer.Has(col) || !z.outer.Has(value) {
			continue
		}
		conds = scalar.Map(conds, func(cond *scalar.Expr) *scalar.Expr {
			if cond.Op() == scalar.OpEq || cond.Cols() != scalar.Cols(col) || cond.Traits() != 0 || !onlyCompares(cond) {
				return cond
			}
			return z.restate(cond, []scalar.ColID{col}, []scalar.ColID{value})
		})
	}
	return conds
}

// combine drops conditions that others imply, and returns just FALSE if two contradict each other.
func (z *normalizer) combine(conds []*scalar.Expr) []*scalar.Expr {
	conds = logical.InOrder(conds)
	if len(conds) < 2 || scalar.TraitsOf(conds...).Has(scalar.SideEffects) {
		return conds
	}
	combined := make([]*scalar.Expr, 0, 16)
	for _, cond := range distinct(conds) {
		z.poll()
		if !z.absorb(combined, cond) {
			combined = append(combined, cond)
		}
	}
	if len(combined) == len(conds) || !z.Enabled(combineConditions) {
		return conds
	}
	z.Fire(combineConditions)
	if slices.ContainsFunc(combined, neverTrue) {
		return []*scalar.Expr{scalar.False}
	}
	return slices.Clone(combined)
}

// absorb merges cond into an earlier condition, whose place is kept since those between may rely on it as a guard.
func (z *normalizer) absorb(earlier []*scalar.Expr, cond *scalar.Expr) bool {
	// Looking no further back keeps long lists linear.
	const reach = 32
	for i := max(len(earlier)-reach, 0); i < len(earlier); i++ {
		if merged := z.conjunction(earlier[i], cond); merged != nil {
			earlier[i] = merged
			return true
		}
	}
	return false
}

// conjunction returns one condition that is TRUE where both a and b are, or nil if it knows none.
func (z *normalizer) conjunction(a, b *scalar.Expr) *scalar.Expr {
	if !a.Cols().Intersects(b.Cols()) || scalar.TraitsOf(a, b).Has(scalar.Volatile) {
		return nil
	}
	if excludes(a, b) || excludes(b, a) {
		return scalar.False
	}
	if !z.comparesWithValues(a) || !z.comparesWithValues(b) {
		return nil
	}
	if b.Op() == scalar.OpEq || b.Op() == scalar.OpIn && a.Op() != scalar.OpEq {
		a, b = b, a
	}
	if a.Op() == scalar.OpEq || a.Op() == scalar.OpIn {
		return narrowList(a, b)
	}
	if a.Op().IsRange() && b.Op().IsRange() {
		return narrowRange(a, b)
	}
	return nil
}

// excludes reports whether a is NOT b, or asks for a NULL that b rejects.
func excludes(a, b *scalar.Expr) bool {
	return a.Op() == scalar.OpNot && a.Arg(0).Equal(b) ||
		a.Op() == scalar.OpIsNull && b.NullRejected().Has(a.Arg(0).Col())
}

// comparesWithValues reports whether e compares a column with a few constants, in an order that is known here.
func (z *normalizer) comparesWithValues(e *scalar.Expr) bool {
	const longest = 100
	if !e.Op().IsComparison() && e.Op() != scalar.OpIn || e.Arg(0).Col() == 0 || len(e.Args()) > longest {
		return false
	}
	values, t := e.Args()[1:], e.Arg(0).Type()
	known := t.KnowsOrder() && (!z.UnorderedText || !ordersText(e)) || t.KnowsEquality() && !e.Op().IsRange()
	return known && allConst(values) && !slices.ContainsFunc(values, isNull)
}

// admits reports whether a column that holds value passes cond.
func admits(cond, value *scalar.Expr) bool {
	return slices.ContainsFunc(cond.Args()[1:], func(c *scalar.Expr) bool {
		return cond.Op().Holds(cond.Arg(0).Type().Compare(value.Value(), c.Value()))
	})
}

// narrowList keeps the values of an equality or IN that pass other.
func narrowList(list, other *scalar.Expr) *scalar.Expr {
	kept, dropped := partition(list.Args()[1:], func(value *scalar.Expr) bool { return admits(other, value) })
	switch {
	case len(dropped) == 0:
		return list
	case len(kept) == 0:
		return scalar.False
	case len(kept) == 1:
		return scalar.Eq(list.Arg(0), kept[0])
	}
	return list.WithArgs(slices.Concat(list.Args()[:1], kept)...)
}

func narrowRange(a, b *scalar.Expr) *scalar.Expr {
	isUpper := func(e *scalar.Expr) bool { return e.Op() == scalar.OpLt || e.Op() == scalar.OpLe }
	switch {
	case isUpper(a) == isUpper(b) && admits(b, a.Arg(1)):
		return a
	case isUpper(a) == isUpper(b):
		return b
	case !admits(a, b.Arg(1)) || !admits(b, a.Arg(1)):
		return scalar.False
	case a.Arg(0).Type().Compare(a.Arg(1).Value(), b.Arg(1).Value()) == 0:
		return scalar.Eq(a.Arg(0), a.Arg(1))
	}
	return nil
}
