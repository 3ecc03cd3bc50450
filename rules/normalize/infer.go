package normalize

import (
	"slices"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

const (
	// maxInferred is how many conditions are spread over one class of equal columns.
	maxInferred = 8
	// maxSearched is how many operators of one input are searched for conditions to spread.
	maxSearched = 64
)

// inferred returns what follows for other columns from the equalities among conds, and from the comparisons with
// constants that are among conds or have been applied in the inputs.
func (z *normalizer) inferred(conds []*scalar.Expr, inputs ...*logical.Node) []*scalar.Expr {
	pairs := make([][2]scalar.ColID, 0, 32)
	for _, cond := range conds {
		a, b, ok := cond.EquatedCols()
		if ok && !cond.Cols().Intersects(z.outer) && hasKnownEquality(cond.Arg(0).Type()) {
			pairs = append(pairs, [2]scalar.ColID{a, b})
		}
	}
	if len(pairs) == 0 || !z.Enabled(inferConditions) {
		return nil
	}
	known := appendSpreadable(make([]*scalar.Expr, 0, 16), conds)
	for _, input := range inputs {
		known, _ = appendApplied(known, input, maxSearched)
	}
	var found []*scalar.Expr
	classes, spread := logical.ClassesOf(pairs), map[int]int{}
	for _, cond := range known {
		from := cond.Cols().First()
		class := classes.Of(from)
		if class < 0 || spread[class] == maxInferred {
			continue
		}
		spread[class]++
		for _, to := range classes.Members(class) {
			z.poll()
			if e := z.restate(cond, []scalar.ColID{from}, []scalar.ColID{to}); to != from && !contains(known, e) {
				z.Fire(inferConditions)
				found = append(found, e)
			}
		}
	}
	return found
}

// hasKnownEquality leaves out the engine's own types, but for the one that many keys have.
func hasKnownEquality(t scalar.Type) bool { return t.Kind != scalar.KindOpaque || t == uuid }

var uuid = scalar.Opaque("uuid")

// inferredFor returns the conditions on cols that the rows of one input of a join must pass to match the other.
func (z *normalizer) inferredFor(cols scalar.ColSet, conds []*scalar.Expr, other *logical.Node) []*scalar.Expr {
	return slices.DeleteFunc(z.inferred(conds, other), func(e *scalar.Expr) bool { return !e.Cols().SubsetOf(cols) })
}

// mirrored restates conditions on a join's left rows for its right ones, through the equalities under which NULLs
// match, as those of INTERSECT and EXCEPT. A right row that fails them could match only left rows that are dropped.
func (z *normalizer) mirrored(conds, on []*scalar.Expr, left, right scalar.ColSet) (found []*scalar.Expr) {
	var from, to []scalar.ColID
	for i := 0; i < len(on) && len(conds) > 0; i++ {
		eq, ok := logical.EqualityBetween(on[i], left, right)
		if ok && eq.NullSafe && eq.Left.Col() != 0 && eq.Right.Col() != 0 && eq.Left.Type() == eq.Right.Type() {
			from, to = append(from, eq.Left.Col()), append(to, eq.Right.Col())
		}
	}
	for i := 0; i < len(conds) && from != nil && z.Enabled(inferConditions); i++ {
		if cond := conds[i]; z.within(cond, scalar.Cols(from...)) && !canFail(cond) && !logical.TellsApart(cond, left) {
			z.Fire(inferConditions)
			found, z.needsSimplify = append(found, z.restate(cond, from, to)), true
		}
	}
	return found
}

// appendApplied appends the spreadable conditions of the filters in n. Operators pass a column on or pad it with NULL,
// but never change it, so such a condition holds wherever an equality finds a value in the column.
func appendApplied(known []*scalar.Expr, n *logical.Node, budget int) ([]*scalar.Expr, int) {
	inputs := n.Inputs
	switch op := n.Op.(type) {
	case logical.Filter:
		known = appendSpreadable(known, op.Conds)
	case logical.Join, logical.Project, logical.Aggregate, logical.Window, logical.Limit, logical.PartitionLimit,
		logical.Fence:
	case logical.Apply:
		inputs = inputs[:1]
	case logical.With:
		inputs = inputs[1:]
	default:
		inputs = nil
	}
	for _, input := range inputs {
		if budget > 0 {
			known, budget = appendApplied(known, input, budget-1)
		}
	}
	return known, budget
}

func appendSpreadable(known, conds []*scalar.Expr) []*scalar.Expr {
	for _, cond := range conds {
		if cond.Traits()&^scalar.Stable == 0 && cond.Cols().Len() == 1 && onlyCompares(cond) {
			known = append(known, cond)
		}
	}
	return known
}

// onlyCompares reports whether e does nothing with a column but compare it with constants.
func onlyCompares(e *scalar.Expr) bool {
	switch op := e.Op(); {
	case op == scalar.OpAnd || op == scalar.OpOr || op == scalar.OpNot:
		return !slices.ContainsFunc(e.Args(), func(arg *scalar.Expr) bool { return !onlyCompares(arg) })
	case op.IsComparison() || op == scalar.OpIn || op == scalar.OpLike || function.Is(e, function.MemberName):
		return e.Arg(0).Col() != 0 && scalar.ColsOf(e.Args()[1:]...).Empty()
	}
	return false
}

// appendImplied appends what an OR implies for cols alone, if each of its branches says something of them:
//
//	(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)   implies   a.x IN (1, 3)
func (z *normalizer) appendImplied(conds []*scalar.Expr, or *scalar.Expr, cols scalar.ColSet) []*scalar.Expr {
	if or.Op() != scalar.OpOr || !or.Cols().Intersects(cols) {
		return conds
	}
	implied := implication(or, cols)
	if implied == nil || !z.Enabled(implyFromOr) {
		return conds
	}
	z.Fire(implyFromOr)
	z.over(nil, nil)
	return append(conds, z.conditions([]*scalar.Expr{implied})...)
}

// implication returns a condition on cols that is TRUE wherever e is, or nil.
func implication(e *scalar.Expr, cols scalar.ColSet) *scalar.Expr {
	switch {
	case !e.Cols().Intersects(cols):
		return nil
	case e.Cols().SubsetOf(cols) && !e.Traits().Has(scalar.Volatile|scalar.Pinned|scalar.Fallible):
		return e
	case e.Op() != scalar.OpAnd && e.Op() != scalar.OpOr:
		return nil
	}
	parts := make([]*scalar.Expr, 0, 8)
	for _, arg := range e.Args() {
		if part := implication(arg, cols); part != nil {
			parts = append(parts, part)
		} else if e.Op() == scalar.OpOr {
			return nil
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return connect(e.Op(), parts)
}
