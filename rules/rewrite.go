package rules

import (
	"reflect"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Walk is one of the three walks of normalization, which repeat while one leaves work for another.
type Walk uint8

// The walks.
const (
	// Simplify goes from the leaves up. A node's inputs and expressions have been simplified, and have no subqueries.
	Simplify Walk = iota
	// Push goes from the root down, and knows the conditions that stand above a node.
	Push
	// Prune goes from the root down, and knows which columns are read above a node.
	Prune
)

// Rewrite returns a rule that a walk calls on each node whose operator is a T. It returns nil, or a node that always
// wins over n and that the walk goes on with. That has the same rows, the columns that are Live, and no subquery or
// Sort.
func Rewrite[T logical.Operator](name string, walk Walk, apply func(w *Rewriter, op T, n *logical.Node) *logical.Node,
) *Rule {
	return &Rule{name: name, root: reflect.TypeFor[T](), register: func(r *Rule, with registry) {
		with.AddRewrite(r, r.root, walk, func(w *Rewriter, n *logical.Node) *logical.Node {
			return apply(w, n.Op.(T), n)
		})
	}}
}

// RewriteExpr returns a rule that Simplify calls on each expression that has arguments or a subquery, and one of the
// forms if any are given. Its parts are simplified. It returns nil, or a simpler expression with the value of e.
func RewriteExpr(name string, apply func(w *Rewriter, e *scalar.Expr) *scalar.Expr, forms ...scalar.Op) *Rule {
	return &Rule{name: name, register: func(r *Rule, with registry) { with.AddExprRewrite(r, forms, apply) }}
}

// Rewriter is what a walk knows of the place that it has reached. It must not be kept.
type Rewriter struct {
	*Context
	Walker
	// Conds are the conditions that Push applies to the node's rows. Some operator above discards the rows that have a
	// NULL in one of Rejected.
	Conds    []*scalar.Expr
	Rejected scalar.ColSet
	// IgnoresDuplicates is set by Prune where no operator above can tell how often a row occurs.
	IgnoresDuplicates bool
}

// Walker is what a walk does for a rewrite.
type Walker interface {
	// Fold simplifies a new expression whose arguments are simplified.
	Fold(e *scalar.Expr) *scalar.Expr
	// NeverNull reports whether e has a value in every row that the expression being simplified is evaluated on.
	NeverNull(e *scalar.Expr) bool
	// Live returns the columns among cols that may be read above the node. Only Prune leaves any out.
	Live(cols scalar.ColSet) scalar.ColSet
	// Again asks for another round of the walks, after a rewrite that leaves work below the node that it returns.
	Again()
}
