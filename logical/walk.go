package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// Walk visits every operator and expression in and below root, those of subqueries too. What the binder shares, it
// visits once.
func Walk(root *Node, onOperator func(Operator), onExpr func(*scalar.Expr)) {
	nodes, seen := []*Node{root}, map[*scalar.Expr]bool{}
	var visit func(e *scalar.Expr) *scalar.Expr
	visit = func(e *scalar.Expr) *scalar.Expr {
		if len(e.Args()) > 0 {
			if seen[e] {
				return e
			}
			seen[e] = true
		}
		onExpr(e)
		if op := e.Op(); op == scalar.OpExists || op == scalar.OpAny || op == scalar.OpSubquery {
			nodes = append(nodes, e.Relation().(*Node))
		}
		return e.MapArgs(visit)
	}
	for i := 0; i < len(nodes); i++ {
		onOperator(nodes[i].Op)
		nodes[i].Op.Remap(Mapper{ExprFunc: visit})
		nodes = append(nodes, nodes[i].Inputs...)
	}
}

// Contains reports whether n or a node below it is a T. It does not look into subqueries.
func Contains[T Operator](n *Node) bool {
	_, is := n.Op.(T)
	return is || slices.ContainsFunc(n.Inputs, Contains[T])
}

// EachFunc visits the function of each call in and below root: scalar, aggregate, window or set-returning.
func EachFunc(root *Node, visit func(*scalar.Func)) {
	Walk(root, func(op Operator) {
		var calls []Call
		switch op := op.(type) {
		case Aggregate:
			calls = op.Calls
		case GroupingSets:
			calls = op.Calls
		case TableFunction:
			for _, call := range op.Calls {
				visit(call.Func)
			}
		case Window:
			for _, call := range op.Calls {
				calls = append(calls, call.Call)
			}
		}
		for _, call := range calls {
			visit(call.Func)
		}
	}, func(e *scalar.Expr) {
		if e.Op() == scalar.OpCall {
			visit(e.Func())
		}
	})
}
