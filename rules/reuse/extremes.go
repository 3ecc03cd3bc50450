package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/scalar"
)

// existsByExtremes serves an EXISTS with one inequality. If any row of a key passes that, the least or the greatest
// does, so the others need not be joined.
//
//	a ⋉ b on b.k = a.k AND b.x < a.y  →  a ⋉ Aggregate min(x) m by k (b) on k = a.k AND m < a.y
var existsByExtremes = rules.Explore("ExistsByExtremes", func(b *rules.Builder, join rules.Match[logical.Join]) {
	op, outer, inner := join.Op, join.Input(0).Props.Cols, join.Input(1).Props.Cols
	if op.Kind.KeepsRight() || op.Test != nil || join.Expr.Superseded {
		return
	}
	var agg logical.Aggregate
	at := -1
	for i, cond := range op.Conds {
		if key, ok := logical.EqualityBetween(cond, outer, inner); ok && key.Right.Col() != 0 {
			agg.Keys = agg.Keys.With(key.Right.Col())
		} else if cond.Cols().Intersects(inner) && at >= 0 {
			return
		} else if cond.Cols().Intersects(inner) {
			at = i
		}
	}
	if at < 0 || !op.Movable() || b.Unless(isInequality(op.Conds[at], inner), "the other condition is no inequality") {
		return
	}
	// That is so of this rule's own output too, whatever other rules have made of it.
	if b.Unless(!join.Input(1).Props.Facts().IsKey(agg.Keys), "each key has one row already") {
		return
	}
	compare, value, bound := op.Conds[at].Op(), op.Conds[at].Arg(0), op.Conds[at].Arg(1)
	if !value.Cols().Intersects(inner) {
		compare, value, bound = compare.Mirror(), bound, value
	}
	if b.Unless(value.Cols().SubsetOf(inner) && !value.Traits().Has(scalar.Fallible), "the value cannot be computed ahead") {
		return
	}
	var arms []*scalar.Expr
	for _, extreme := range extremesFor[compare] {
		f := scalar.Builtin(extreme, value.Type())
		result := partial.Define(b.Columns, &agg.Calls, "", logical.Call{Func: f, Args: []*scalar.Expr{value}})
		arms = append(arms, scalar.Compare(compare, result, bound))
	}
	op.Conds = append(append(op.Conds[:at:at], scalar.Or(arms...)), op.Conds[at+1:]...)
	// Without keys there is a row even for no rows, which must keep a condition from failing as they did.
	if agg.Keys.Empty() && scalar.TraitsOf(op.Conds...).Has(scalar.Fallible) {
		op.Conds = slices.Insert(op.Conds, 0, scalar.Not(scalar.IsNull(b.Columns.Ref(agg.Calls[0].Col))))
	}
	if op.Kind == logical.SemiJoin {
		op.Kind = logical.InnerJoin // each row has one match at most
	}
	b.YieldSettled(op, join.Input(0), b.Add(agg, join.Input(1)))
}).Doc("Test an EXISTS with one inequality against the least or greatest value of each key")

var extremesFor = map[scalar.Op][]string{
	scalar.OpLt: {"min"}, scalar.OpLe: {"min"}, scalar.OpGt: {"max"}, scalar.OpGe: {"max"}, scalar.OpNe: {"min", "max"},
}

// isInequality reports whether cond has the inner columns on one side, of a type whose min and max every engine has.
func isInequality(cond *scalar.Expr, inner scalar.ColSet) bool {
	if !cond.Op().IsComparison() || cond.Op() == scalar.OpEq {
		return false
	}
	left, right := cond.Arg(0), cond.Arg(1)
	kind := left.Type().Kind
	return left.Cols().Intersects(inner) != right.Cols().Intersects(inner) && kind != scalar.KindOpaque &&
		kind != scalar.KindBool && (kind != scalar.KindText || left.Type() == right.Type())
}
