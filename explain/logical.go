package explain

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Logical draws a logical plan as a tree. The plans of an operator's subqueries follow its inputs.
func Logical(q *logical.Query, o Options) string {
	s := &sheet{}
	tree := named(q.Columns, func(n *namer) *outline { return n.logical(q.Root) })
	drawTree(tree, func(t *outline) []*outline { return t.inputs }, func(t *outline, first, rest string) {
		s.add(nil, first, rest, t.label)
	})
	return s.render(o.Width)
}

// outline is a tree of labels.
type outline struct {
	label  string
	inputs []*outline
}

func (n *namer) logical(node *logical.Node) *outline {
	tree := &outline{label: n.label(node.Op)}
	for _, input := range node.Inputs {
		tree.inputs = append(tree.inputs, n.logical(input))
	}
	var visit func(e *scalar.Expr) *scalar.Expr
	visit = func(e *scalar.Expr) *scalar.Expr {
		if op := e.Op(); op == scalar.OpExists || op == scalar.OpAny || op == scalar.OpSubquery {
			if plan, ok := e.Relation().(*logical.Node); ok {
				tree.inputs = append(tree.inputs, &outline{"subquery", []*outline{n.logical(plan)}})
			}
		}
		return e.MapArgs(visit)
	}
	node.Op.Remap(logical.Mapper{ExprFunc: visit})
	return tree
}
