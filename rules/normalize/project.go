package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) simplifyProject(n *logical.Node, op logical.Project) (*logical.Node, logical.Ordering) {
	input, order := z.simplify(n.Inputs[0])
	z.over(input, nil)
	now := logical.Project{Pass: z.mapper.Set(op.Pass).Union(order.Cols()), Items: mapItems(op.Items, z.expr)}
	if itemTraits(now.Items).Has(scalar.HasSubquery) {
		u := unnester{z, input}
		now.Items = mapItems(now.Items, u.unnest)
		input = u.input
	}
	if now, input = z.tidyProject(now, input); now.Pass == op.Pass && scalar.Same(now.Items, op.Items) && len(op.Items) > 0 {
		return z.emptyWithInput(withInputs(n, input)), order
	}
	return z.project(now, input), z.mapper.Order(order)
}

// project returns op over input, or just input if op computes nothing.
func (z *normalizer) project(op logical.Project, input *logical.Node) *logical.Node {
	if len(op.Items) == 0 && z.Fire(removeRenames) {
		return input
	}
	return z.emptyWithInput(logical.New(op, input))
}

// tidyProject merges op with a project below it, and takes its renames out. Operators above learn of those from current.
func (z *normalizer) tidyProject(op logical.Project, input *logical.Node) (logical.Project, *logical.Node) {
	op = z.withoutRenames(op, input)
	below, ok := input.Op.(logical.Project)
	if !ok || itemTraits(below.Items).Has(scalar.SideEffects) {
		return op, input
	}
	defs := define(below.Items)
	if slices.ContainsFunc(op.Items, func(item logical.Item) bool { return !defs.canInline(item.Expr) }) || !z.Fire(mergeProjects) {
		return op, input
	}
	input = input.Inputs[0]
	z.over(input, nil)
	passed, _ := partition(below.Items, func(item logical.Item) bool { return op.Pass.Has(item.Col) })
	items := mapItems(op.Items, func(e *scalar.Expr) *scalar.Expr { return z.inline(&defs, e) })
	return logical.Project{Pass: op.Pass.Minus(defs.cols), Items: concat(passed, items)}, input
}

// inline replaces computed columns in e by their definitions, and simplifies the result.
func (z *normalizer) inline(defs *definitions, e *scalar.Expr) *scalar.Expr {
	if inlined := defs.inline(e); inlined != e {
		return z.expr(inlined)
	}
	return e
}

func (z *normalizer) withoutRenames(op logical.Project, input *logical.Node) logical.Project {
	// A copy of an outer column is no rename: an outer join above may pad it.
	renames, items := partition(op.Items, func(item logical.Item) bool {
		from := item.Expr.Col()
		return from != 0 && item.Expr.Type() == z.Columns.Get(item.Col).Type() && input.Props().Cols.Has(from)
	})
	if len(renames) == 0 || !z.Fire(removeRenames) {
		return op
	}
	originals := make([]scalar.ColID, 0, 32)
	for _, item := range renames {
		z.col(item.Col).renamed = item.Expr.Col()
		originals = append(originals, item.Expr.Col())
	}
	return logical.Project{Pass: op.Pass.Union(scalar.Cols(originals...)), Items: items}
}

// liftable returns the project at the top of a join's input, if it hides more joins and may be computed above.
func liftable(input *logical.Node, padded bool) (logical.Project, bool) {
	project, ok := input.Op.(logical.Project)
	if !ok || !hidesJoin(input.Inputs[0]) || itemTraits(project.Items).Has(scalar.Volatile) {
		return project, false
	}
	return project, !padded || !slices.ContainsFunc(project.Items, func(item logical.Item) bool {
		return !nullWhenPadded(item.Expr, input.Inputs[0].Props().Cols)
	})
}

func hidesJoin(n *logical.Node) bool {
	switch n.Op.(type) {
	case logical.Join:
		return true
	case logical.Filter:
		return hidesJoin(n.Inputs[0])
	}
	return isOneRow(n)
}

// liftProject takes the project off a join's input, if it can, and returns the items to compute above the join.
func (z *normalizer) liftProject(op *logical.Join, input *logical.Node, padded bool) (*logical.Node, []logical.Item) {
	project, ok := liftable(input, padded)
	if !ok || !z.affords(len(project.Items)) {
		return input, nil
	}
	defs := define(project.Items)
	// In a condition an item could be evaluated before the joins below have dropped the rows on which it fails.
	read := op.Reads()
	risky := slices.ContainsFunc(project.Items, func(item logical.Item) bool { return read.Has(item.Col) && item.Expr.IsRisky() })
	if risky || !defs.canInlineAll(op.Conds) || !defs.canInline(op.Test) || !z.Fire(pullUpProject) {
		return input, nil
	}
	op.Conds, op.Test = defs.inlineAll(op.Conds), defs.inline(op.Test)
	z.unpushed = true
	return input.Inputs[0], project.Items
}
