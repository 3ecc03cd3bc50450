package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A summary is a block with what one SELECT makes of its rows: perhaps groups, and then its outputs.
type summary struct {
	*block
	// grouping is nil, an Aggregate or GroupingSets, which has the keys and calls.
	grouping logical.Operator
	keys     []scalar.ColID
	calls    []logical.Call
	// having and outputs read the columns of the grouping, or without one those of the block.
	having  []*scalar.Expr
	outputs []logical.Item
}

// summaryOf takes n apart, as far down as it has that form. The outputs are the given columns.
func summaryOf(columns *logical.Columns, n *logical.Node, cols scalar.ColSet) *summary {
	s := new(summary)
	var top block
	if project, ok := n.Op.(logical.Project); ok {
		top.items, n = project.Items, n.Inputs[0]
	}
	for col := range cols.All() {
		s.outputs = append(s.outputs, logical.Item{Col: col, Expr: top.inlined(columns.Ref(col))})
	}
	groups := n
	having, filters := n.Op.(logical.Filter)
	if filters {
		groups = n.Inputs[0]
	}
	switch op := groups.Op.(type) {
	case logical.Aggregate:
		s.keys, s.calls = op.Keys.Slice(), op.Calls
	case logical.GroupingSets:
		s.keys, s.calls = op.Keys, op.Calls
	default:
		s.block = blockOf(n)
		return s
	}
	s.block, s.grouping, s.having = blockOf(groups.Inputs[0]), groups.Op, having.Conds
	return s
}

// over returns the summary's outputs, given the rows that they are computed from.
func (s *summary) over(rows *logical.Node, restate func(*scalar.Expr) *scalar.Expr) *logical.Node {
	var project logical.Project
	for _, out := range s.outputs {
		if e := restate(out.Expr); e.Col() == out.Col {
			project.Pass = project.Pass.With(out.Col)
		} else {
			project.Items = append(project.Items, logical.Item{Col: out.Col, Expr: e})
		}
	}
	return logical.New(project, rows)
}

// isOrdered reports whether a call takes its rows in an order.
func (s *summary) isOrdered() bool {
	return slices.ContainsFunc(s.calls, func(c logical.Call) bool { return len(c.Order) > 0 })
}

// mapCall returns a call with f applied to its arguments and its filter.
func mapCall(c logical.Call, f func(*scalar.Expr) *scalar.Expr) logical.Call {
	m := logical.Mapper{ExprFunc: f}
	c.Args, c.Filter = m.Exprs(c.Args), m.Expr(c.Filter)
	return c
}
