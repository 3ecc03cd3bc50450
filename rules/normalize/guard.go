package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// This file writes down the guards that normalization would otherwise lose. Package logical says what they are.

func canFail(e *scalar.Expr) bool { return e.Traits().Has(scalar.Fallible) }

func hasFallibleConds(op logical.Operator) bool {
	switch op := op.(type) {
	case logical.Filter:
		return slices.ContainsFunc(op.Conds, canFail)
	case logical.Join:
		return slices.ContainsFunc(op.Conds, canFail)
	}
	return false
}

// joinsOnFallible reports whether n is a join on a column whose expression can fail, and may yet be put in its place.
func joinsOnFallible(n *logical.Node) bool {
	if !is[logical.Join](n) || !n.Props().Traits.Has(scalar.Fallible) {
		return false
	}
	return computesFallible(n.Inputs[0], n.Op.Reads()) || computesFallible(n.Inputs[1], n.Op.Reads())
}

// appliesFallible reports whether n runs a subquery that can fail. The search may yet decorrelate that, and needs its
// fences to do so.
func appliesFallible(n *logical.Node) bool {
	return is[logical.Apply](n) && n.Inputs[1].Props().Traits.Has(scalar.Fallible)
}

// computesFallible reports whether one of cols comes from an expression that can fail, in the joins at the top of n.
func computesFallible(n *logical.Node, cols scalar.ColSet) bool {
	if !n.Props().Traits.Has(scalar.Fallible) || !n.Props().Cols.Intersects(cols) {
		return false
	}
	switch op := n.Op.(type) {
	case logical.Join, logical.Filter:
	case logical.Project:
		for _, item := range op.Items {
			if !cols.Has(item.Col) {
				continue
			}
			if canFail(item.Expr) {
				return true
			}
			cols = cols.Union(item.Expr.Cols())
		}
	default:
		return false
	}
	return slices.ContainsFunc(n.Inputs, func(input *logical.Node) bool { return computesFallible(input, cols) })
}

func hasFallibleExpr(n *logical.Node) (fallible bool) {
	if n.Props().Traits.Has(scalar.Fallible) {
		eachExpr(n.Op, func(e *scalar.Expr) { fallible = fallible || canFail(e) })
	}
	return fallible
}

// fenced returns n under a fence, unless nothing in the query can fail. Pruning drops one that guards nothing.
func (z *normalizer) fenced(n *logical.Node) *logical.Node {
	if !z.canFail || is[logical.Fence](n) || is[logical.Scan](n) {
		return n
	}
	return logical.New(logical.Fence{}, n)
}

// holdsBack reports whether a condition on cols must stay above a project. With the project's expressions in it, it
// could fail on rows that the joins below drop; or, in a shared CTE, on any that the CTE drops.
func holdsBack(c *rules.Context, project *logical.Node, cols scalar.ColSet) bool {
	inSharedCTE, overJoins := c.Memo != nil, hidesJoin(project.Inputs[0])
	return slices.ContainsFunc(project.Op.(logical.Project).Items, func(item logical.Item) bool {
		return cols.Has(item.Col) && (inSharedCTE && canFail(item.Expr) || overJoins && item.Expr.IsRisky())
	})
}

// copyGates repeats a condition that reads no input beside each that it may guard, as in $1 <> 0 AND x > 6 / $1: alone
// it would go to the first input. It returns, for each condition, the one whose place it takes.
func (z *normalizer) copyGates(t *joinTree) (anchors []*scalar.Expr) {
	isGate := func(cond *scalar.Expr) bool { return cond.Cols().SubsetOf(z.outer) }
	if !slices.ContainsFunc(t.conds, canFail) || !slices.ContainsFunc(t.conds, isGate) {
		return t.conds
	}
	var conds, gates []*scalar.Expr
	for _, cond := range logical.InOrder(t.conds) {
		if _, last := t.span(cond); last > 0 && canFail(cond) {
			conds = append(conds, gates...)
		} else if isGate(cond) && !contains(gates, cond) {
			gates = append(gates, cond)
		}
		conds = append(conds, cond)
		for len(anchors) < len(conds) {
			anchors = append(anchors, cond)
		}
	}
	t.conds = conds
	return anchors
}

// deferLastStep takes a last step that can fail, such as the division of two counts, out of a subquery of one row at
// most. Above the join it is not computed unless an outer row asks for it.
func deferLastStep(n *logical.Node, result *scalar.Expr) (*logical.Node, *scalar.Expr) {
	op, ok := n.Op.(logical.Project)
	if !ok || !n.Props().Outer.Empty() || n.Props().Traits.Has(scalar.Volatile) {
		return n, result
	}
	defs, below := define(op.Items), n.Inputs[0].Props()
	if last := defs.inline(result); canFail(last) && (below.Facts().MinRows > 0 || nullWhenPadded(last, below.Cols)) {
		return n.Inputs[0], last
	}
	return n, result
}

// joinOnDemand joins a subquery to the input. One that can fail and reads no row of the input could run first, so it
// is guarded by there being such a row.
func (u *unnester) joinOnDemand(op logical.Join, n *logical.Node) {
	if !n.Props().Traits.Has(scalar.Fallible) || isCorrelated(u.input, n) || u.input.Props().Facts().MinRows > 0 {
		u.input = u.apply(op, u.input, n)
		return
	}
	var once *shared
	asking := u.askingRows()
	if asking.Props().Repeatable() {
		asking = logical.NewCopier(u.Columns, asking.Props().Outer).Node(asking)
	} else {
		once = u.share(u.input, "outer_rows")
		u.input, asking = u.readWhole(once), u.read(once, nil, nil)
	}
	count := logical.Call{Col: u.Columns.New("asking", scalar.BigInt), Func: scalar.Builtin("count")}
	firstRow := logical.New(logical.Limit{Count: logical.Rows(1)}, asking)
	gate := logical.New(logical.Aggregate{Calls: []logical.Call{count}}, firstRow)
	reached := scalar.Compare(scalar.OpGt, u.Columns.Ref(count.Col), logical.Rows(0).Expr())
	n = u.apply(logical.Join{}, gate, u.guardPlan(n, &guard{ref: reached}))
	u.input = u.apply(op, u.input, n)
	if once != nil {
		u.input = once.around(u.input)
	}
}

// askingRows returns the rows on which the expression that is being unnested may be evaluated. For a condition, they
// are those of the smallest part of the input that has its columns.
func (u *unnester) askingRows() *logical.Node {
	n := u.input
	var conds []*scalar.Expr
	has := func(input *logical.Node) bool { return u.reads.SubsetOf(input.Props().Cols) }
	for !u.reads.Empty() && (inTree(n) || is[logical.Project](n) || is[logical.Join](n) && has(n.Inputs[0])) {
		at := slices.IndexFunc(n.Inputs, has)
		if join, _ := n.Op.(logical.Join); at < 0 || join.Kind == logical.FullJoin {
			break
		}
		if op, ok := n.Op.(logical.Filter); ok {
			conds = concat(op.Conds, conds)
		}
		n = n.Inputs[at]
	}
	conds, _ = partition(conds, func(cond *scalar.Expr) bool {
		return cond.Cols().SubsetOf(n.Props().Cols) && !canFail(cond)
	})
	return filter(n, conds...)
}

// guard says for which rows a part of an expression is evaluated. A subquery there is joined to all rows, so each of
// its expressions that may fail is put under the guard:
//
//	CASE WHEN x <> 0 THEN (SELECT sum(y / x) FROM t) END
//	CASE WHEN x <> 0 THEN (SELECT sum(CASE WHEN x <> 0 THEN y / x END) FROM t) END
type guard struct {
	parent *guard
	// op is the conditional form, before the arguments that come first in it.
	op     scalar.Op
	before []*scalar.Expr
	// isResult says that the guarded argument is a THEN, whose condition is the last of before.
	isResult bool
	// ref reads the guard from the unnester's input, once it is needed.
	ref *scalar.Expr
}

func isConditional(op scalar.Op) bool {
	return op == scalar.OpCase || op == scalar.OpCoalesce || op == scalar.OpAnd || op == scalar.OpOr
}

// narrowed returns the guard of the i-th argument of an expression that stands under g, which may be nil.
func (g *guard) narrowed(op scalar.Op, args []*scalar.Expr, i int) *guard {
	if i == 0 || !isConditional(op) || !args[i].Traits().Has(scalar.Fallible|scalar.HasSubquery|scalar.Volatile) {
		return g
	}
	return &guard{parent: g, op: op, before: args[:i], isResult: op == scalar.OpCase && i%2 == 1}
}

// guardsSubquery reports whether the i-th argument decides if a subquery that can fail is reached.
func guardsSubquery(op scalar.Op, args []*scalar.Expr, i int) bool {
	return isConditional(op) && (op != scalar.OpCase || i%2 == 0) &&
		slices.ContainsFunc(args[i+1:], func(later *scalar.Expr) bool { return hasSubquery(later) && canFail(later) })
}

// hasVolatileGuard reports whether a volatile part of e decides if a subquery that can fail is reached.
func hasVolatileGuard(e *scalar.Expr) bool {
	if !hasSubquery(e) || !isVolatile(e) {
		return false
	}
	for i, arg := range e.Args() {
		if isVolatile(arg) && guardsSubquery(e.Op(), e.Args(), i) || hasVolatileGuard(arg) {
			return true
		}
	}
	return false
}

// decideOnce computes a volatile expression under its guard, so that the guards after it can read the same value.
func (u *unnester) decideOnce(e *scalar.Expr, g *guard) *scalar.Expr {
	if g != nil {
		e = when(g.condition(), e)
	}
	var col scalar.ColID
	u.input, col = u.compute(u.input, "decided", e)
	return u.Columns.Ref(col)
}

// condition returns an expression that is TRUE for the rows that reach the guarded part. No step of it is volatile:
// see decideOnce.
func (g *guard) condition() *scalar.Expr {
	var steps []*scalar.Expr
	for i, e := range g.before {
		switch {
		case g.op == scalar.OpCoalesce:
			steps = append(steps, scalar.IsNull(e))
		case g.op == scalar.OpAnd:
			steps = append(steps, notFalse(e))
		case g.isResult && i == len(g.before)-1:
			steps = append(steps, e)
		case g.op == scalar.OpOr || i%2 == 0:
			steps = append(steps, notTrue(e))
		}
	}
	if g.parent == nil {
		return scalar.And(steps...)
	}
	return both(g.parent.condition(), scalar.And(steps...))
}

func (u *unnester) guardExpr(e *scalar.Expr, g *guard) *scalar.Expr {
	switch op := e.Op(); {
	case !e.Traits().Has(scalar.Fallible):
		return e
	case op.IsComparison() || op == scalar.OpAnd:
		// Guarding the operands keeps an equality fit for a hash join.
		return e.MapArgs(func(arg *scalar.Expr) *scalar.Expr { return u.guardExpr(arg, g) })
	case g.ref == nil:
		var col scalar.ColID
		u.input, col = u.compute(u.input, "reached", g.condition())
		g.ref = u.Columns.Ref(col)
	}
	return when(g.ref, e)
}

func (u *unnester) guardPlan(n *logical.Node, g *guard) *logical.Node {
	if !n.Props().Traits.Has(scalar.Fallible) {
		return n
	}
	ctes := map[logical.ID]*logical.CTE{}
	var walk func(n *logical.Node) *logical.Node
	walk = func(n *logical.Node) *logical.Node {
		switch op := n.Op.(type) {
		case logical.With:
			cte := redefined(op.CTE, walk(n.Inputs[0]))
			ctes[cte.ID] = cte
			return logical.New(logical.With{CTE: cte}, cte.Definition, walk(n.Inputs[1]))
		case logical.Consumer:
			op.CTE = ctes[op.CTE.ID]
			if op.CTE != nil {
				return logical.New(op)
			}
		}
		op := n.Op.Remap(logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr { return u.guardExpr(e, g) }})
		return rebuild(n, op, scalar.Map(n.Inputs, walk)...)
	}
	return walk(n)
}
