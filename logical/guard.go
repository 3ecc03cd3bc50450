package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// An expression that can fail must not meet rows that the query keeps from it. Its guard is in one of three places, and
// no rule can part the two by accident:
//
//   - beside it, as another condition of the same operator: conditions are evaluated InOrder;
//   - around it, as a CASE, which reads the guard's columns and so cannot move below them;
//   - below it, under a Fence.
//
// As in PostgreSQL, a join is no guard by itself: a condition on one table may meet rows that the join would drop.

// InOrder returns conditions in the order of their evaluation: first those that cannot fail, then the others as they
// were written. One of those moves ahead of another only if it fails on no row that the other survives.
func InOrder(conds []*scalar.Expr) []*scalar.Expr {
	if traits := scalar.TraitsOf(conds...); !traits.Has(scalar.Fallible) || traits.Has(scalar.SideEffects) {
		return conds
	}
	// Looking no further back keeps long lists linear.
	const reach = 32
	var safe, late []*scalar.Expr
	for _, cond := range conds {
		// A volatile condition must not be evaluated more often.
		if !cond.Traits().Has(scalar.Fallible | scalar.Volatile) {
			safe = append(safe, cond)
			continue
		}
		at := max(len(late)-reach, 0)
		for at < len(late) && !mayGuard(cond, late[at]) {
			at++
		}
		late = slices.Insert(late, at, cond)
	}
	if ordered := slices.Concat(safe, late); !slices.Equal(ordered, conds) {
		return ordered
	}
	return conds
}

// mayGuard reports whether cond only compares parts of other, as x - 1 <> 0 does for 6 / (x - 1) > 2.
func mayGuard(cond, other *scalar.Expr) bool {
	return cond.Op().IsComparison() && other.Op().IsComparison() && !cond.Traits().Has(scalar.Volatile) &&
		!slices.ContainsFunc(cond.Args(), func(operand *scalar.Expr) bool {
			isPart := func(side *scalar.Expr) bool { return computes(side, operand) }
			return operand.Traits().Has(scalar.Fallible) && !slices.ContainsFunc(other.Args(), isPart)
		})
}

// computes reports whether e is a call or a cast that always evaluates part.
func computes(e, part *scalar.Expr) bool {
	isCallOrCast := e.Op() == scalar.OpCall || e.Op() == scalar.OpCast
	return isCallOrCast && slices.ContainsFunc(e.Args(), func(arg *scalar.Expr) bool {
		return arg.Equal(part) || computes(arg, part)
	})
}

// Guarded reports whether part of a condition must wait for one of the earlier conditions. If so it cannot be computed
// ahead, as a hash key or the bound of a seek is. A condition that reads the unseen columns is no guard of it.
func Guarded(part *scalar.Expr, earlier []*scalar.Expr, unseen scalar.ColSet) bool {
	return part.Traits().Has(scalar.Fallible) && slices.ContainsFunc(earlier, func(guard *scalar.Expr) bool {
		return !guard.Cols().Intersects(unseen) && (part.IsRisky() || guard.Cols().Intersects(part.Cols()))
	})
}

// Fence yields its input's rows, and keeps the conditions that can fail above it, as OFFSET 0 and EXCEPT do.
// It leaves no operator in a physical plan.
type Fence struct{}

// Name implements Operator.
func (Fence) Name() string { return "Fence" }

// Derive implements Operator.
func (Fence) Derive(p *Props, inputs []*Props) { p.Pass(inputs[0]) }

// DeriveFacts implements FactDeriver.
func (Fence) DeriveFacts(f *Facts, _ *Props, inputs []*Props) { f.Inherit(inputs[0].Facts()) }

// Reads implements Operator.
func (Fence) Reads() scalar.ColSet { return scalar.ColSet{} }

// Remap implements Operator.
func (f Fence) Remap(Mapper) Operator { return f }

// Hash implements Operator.
func (Fence) Hash() scalar.Hash { return 0 }

// Equal implements Operator.
func (f Fence) Equal(other Operator) bool { return other == Operator(f) }
