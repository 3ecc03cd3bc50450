package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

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
	// promised is set under CASE and COALESCE. SQL promises no order for AND and OR, so there only risks are guarded.
	promised bool
	// ref reads the guard from the unnester's input, once it is needed.
	ref *scalar.Expr
}

func isConditional(op scalar.Op) bool {
	return op == scalar.OpCase || op == scalar.OpCoalesce || op == scalar.OpAnd || op == scalar.OpOr
}

// narrowed returns the guard of the i-th argument of an expression that stands under g, which may be nil.
func (g *guard) narrowed(op scalar.Op, args []*scalar.Expr, i int) *guard {
	if i == 0 || !isConditional(op) || !args[i].Traits().Has(scalar.Fallible|scalar.HasSubquery) {
		return g
	}
	promised := op == scalar.OpCase || op == scalar.OpCoalesce || g != nil && g.promised
	return &guard{parent: g, op: op, before: args[:i], isResult: op == scalar.OpCase && i%2 == 1, promised: promised}
}

// condition returns an expression that is TRUE for the rows that reach the guarded part.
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
	// A second evaluation of a volatile step could disagree with the first, so the guard stops short of it.
	if i := slices.IndexFunc(steps, isVolatile); i >= 0 {
		steps = steps[:i]
	}
	if g.parent == nil {
		return scalar.And(steps...)
	}
	return both(g.parent.condition(), scalar.And(steps...))
}

func (u *unnester) guardExpr(e *scalar.Expr, g *guard) *scalar.Expr {
	switch op := e.Op(); {
	case !e.Traits().Has(scalar.Fallible) || !g.promised && !e.IsRisky():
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
			if op.CTE = ctes[op.CTE.ID]; op.CTE != nil {
				return logical.New(op)
			}
		}
		op := n.Op.Remap(logical.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr { return u.guardExpr(e, g) }})
		return rebuild(n, op, scalar.Map(n.Inputs, walk)...)
	}
	return walk(n)
}
