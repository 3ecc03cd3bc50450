package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) simplifyQuery(q *logical.Query) {
	z.needsSimplify, z.leftToCost = false, 0
	clear(z.ctes)
	root, order := z.simplify(q.Root)
	q.Root, q.Order = root, z.mapper.Order(q.Order)
	q.Output = scalar.Map(q.Output, func(out logical.Output) logical.Output {
		out.Col = z.current(out.Col)
		return out
	})
	if len(q.Order) == 0 {
		q.Order = order
	}
	z.asWritten, z.hasSubqueries = false, false
}

// simplify rewrites a subtree from the leaves up. It takes out each Sort, and returns the order in which the query's
// author expects the rows, for the operator above to adopt or ignore.
//
// Columns may be renamed on the way, so an operator's own columns are mapped after its inputs are simplified.
func (z *normalizer) simplify(n *logical.Node) (*logical.Node, logical.Ordering) {
	n, order := z.simplifyOperator(n)
	for {
		z.poll()
		after := z.ApplyRewrite(&z.Rewriter, rules.Simplify, n)
		if after == nil {
			return n, z.mapper.Order(order)
		}
		n, z.needsPush = z.refolded(after), z.needsPush || len(n.Inputs) > 1 || is[logical.Filter](after)
	}
}

// refolded simplifies the expressions at the top of what a rewrite has made.
func (z *normalizer) refolded(n *logical.Node) *logical.Node {
	switch op := n.Op.(type) {
	case logical.Filter:
		z.over(n.Inputs[0], nil)
		return filter(n.Inputs[0], z.conditions(op.Conds)...)
	case logical.Project:
		z.over(n.Inputs[0], nil)
		op.Items = mapItems(op.Items, z.expr)
		return z.project(z.withoutRenames(op, n.Inputs[0]), n.Inputs[0])
	case logical.UnionAll:
		return n
	}
	return z.remap(n, n.Inputs...)
}

func (z *normalizer) simplifyOperator(n *logical.Node) (*logical.Node, logical.Ordering) {
	switch op := n.Op.(type) {
	case logical.Scan, logical.WorkTable:
		return n, nil
	case logical.Filter:
		return z.simplifyFilter(n, op)
	case logical.Project:
		return z.simplifyProject(n, op)
	case logical.Sort:
		return z.unordered(n.Inputs[0]), z.mapper.Order(op.Order)
	case logical.Limit:
		return z.simplifyLimit(n)
	case logical.With:
		return z.simplifyWith(n, op)
	case logical.Consumer:
		return z.simplifyConsumer(n, op)
	case logical.Join:
		return z.simplifyJoin(n, op), nil
	case logical.Apply:
		return z.simplifyJoin(n, op.Join), nil
	case logical.UnionAll:
		return z.remap(n, scalar.Map(n.Inputs, z.unordered)...), nil
	case logical.Fence:
		input, order := z.simplify(n.Inputs[0])
		return z.fenced(input), order
	case logical.Aggregate:
		return z.simplifyAggregate(n, op), nil
	case logical.GroupingSets:
		return z.simplifyGroupingSets(n, op), nil
	case logical.Window:
		return z.simplifyWindow(n, op)
	case logical.PartitionLimit:
		return z.simplifyPartitionLimit(n, op), nil
	case logical.Modify:
		return z.simplifyModify(n, op), nil
	case logical.Lock:
		return z.simplifyLock(n, op)
	case logical.Recursive:
		z.recursions++
		defer func() { z.recursions-- }()
		return z.remap(n, scalar.Map(n.Inputs, z.unordered)...), nil
	}
	return z.remap(n, scalar.Map(n.Inputs, func(input *logical.Node) *logical.Node {
		return z.keepColumns(n.Op, input, z.unordered(input))
	})...), nil
}

func (z *normalizer) unordered(n *logical.Node) *logical.Node {
	n, _ = z.simplify(n)
	return n
}

// remap returns n's operator, with its expressions simplified and its subqueries joined, over simplified inputs.
func (z *normalizer) remap(n *logical.Node, inputs ...*logical.Node) *logical.Node {
	z.over(nil, nil)
	if len(inputs) == 1 {
		z.over(inputs[0], nil)
	}
	subqueries := z.subqueries
	n = rebuild(n, n.Op.Remap(z.mapper), inputs...)
	if z.subqueries == subqueries {
		return n
	}
	return z.unnestOperator(n)
}

// keepColumns gives the new input of an unknown operator just the columns of the old one.
func (z *normalizer) keepColumns(op logical.Operator, old, input *logical.Node) *logical.Node {
	if _, adapts := op.(logical.ColumnPruner); adapts || old.Props().Cols == input.Props().Cols {
		return input
	}
	project := logical.Project{Pass: old.Props().Cols.Intersect(input.Props().Cols)}
	for col := range old.Props().Cols.Minus(project.Pass).All() {
		project.Items = append(project.Items, logical.Item{Col: col, Expr: z.Columns.Ref(z.current(col))})
	}
	for _, item := range project.Items {
		z.col(item.Col).renamed = 0
	}
	return logical.New(project, input)
}

func (z *normalizer) simplifyFilter(n *logical.Node, op logical.Filter) (*logical.Node, logical.Ordering) {
	input, order := z.simplify(n.Inputs[0])
	z.over(input, nil)
	conds := z.conditions(op.Conds)
	switch {
	case slices.ContainsFunc(conds, hasSubquery):
		return z.unnestFilter(input, conds), order
	case is[logical.Filter](input) || len(conds) == 0 || !scalar.Same(conds, op.Conds):
		return filter(input, conds...), order
	}
	return withInputs(n, input), order
}
