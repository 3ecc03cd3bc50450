package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) simplifyProject(n *logical.Node, op logical.Project) (*logical.Node, logical.Ordering) {
	input, order := z.simplify(n.Inputs[0])
	z.over(input, nil)
	now := logical.Project{Pass: z.mapper.Set(op.Pass).Union(order.Cols()), Items: mapItems(op.Items, z.expr)}
	if itemTraits(now.Items).Has(scalar.HasSubquery) {
		u := unnester{normalizer: z, input: input}
		now.Items = mapItems(now.Items, u.unnest)
		input = u.input
	}
	now = z.withoutRenames(now, input)
	if now.Pass == op.Pass && scalar.Same(now.Items, op.Items) && len(op.Items) > 0 {
		return withInputs(n, input), order
	}
	return z.project(now, input), order
}

// project returns op over input, or just input if op computes nothing.
func (z *normalizer) project(op logical.Project, input *logical.Node) *logical.Node {
	if len(op.Items) > 0 || !z.Enabled(removeRenames) {
		return logical.New(op, input)
	}
	z.Fire(removeRenames)
	return input
}

// withoutRenames takes the renames out of a project. Operators above learn of those from current.
func (z *normalizer) withoutRenames(op logical.Project, input *logical.Node) logical.Project {
	// A copy of an outer column is no rename: an outer join above may pad it.
	renames, items := partition(op.Items, func(item logical.Item) bool {
		from := item.Expr.Col()
		return from != 0 && item.Expr.Type() == z.Columns.Get(item.Col).Type() && input.Props().Cols.Has(from)
	})
	if len(renames) == 0 || !z.Enabled(removeRenames) {
		return op
	}
	z.Fire(removeRenames)
	originals := make([]scalar.ColID, 0, 32)
	for _, item := range renames {
		z.col(item.Col).renamed = item.Expr.Col()
		originals = append(originals, item.Expr.Col())
	}
	return logical.Project{Pass: op.Pass.Union(scalar.Cols(originals...)), Items: items}
}

// renaming returns the project that yields column from[i] as cols[i].
func renaming(columns *logical.Columns, cols, from []scalar.ColID) logical.Project {
	items := make([]logical.Item, len(cols))
	for i, col := range cols {
		items[i] = logical.Item{Col: col, Expr: columns.Ref(from[i])}
	}
	return logical.Project{Items: items}
}

var mergeProjects = rules.Rewrite("MergeProjects", rules.Simplify,
	func(_ *rules.Rewriter, op logical.Project, n *logical.Node) *logical.Node {
		below, ok := n.Inputs[0].Op.(logical.Project)
		if !ok || itemTraits(below.Items).Has(scalar.SideEffects) {
			return nil
		}
		defs := define(below.Items)
		tooLarge := func(item logical.Item) bool { return !defs.canInline(item.Expr) || defs.repeatsMuch(item.Expr) }
		if slices.ContainsFunc(op.Items, tooLarge) {
			return nil
		}
		passed, _ := partition(below.Items, func(item logical.Item) bool { return op.Pass.Has(item.Col) })
		mergedItems := concat(passed, mapItems(op.Items, defs.inline))
		merged := logical.Project{Pass: op.Pass.Minus(defs.cols), Items: mergedItems}
		return logical.New(merged, n.Inputs[0].Inputs[0])
	}).Doc("Merges adjacent projects, unless their expressions would grow too much.")

var pullUpProject = rules.Rewrite("PullUpProject", rules.Simplify,
	func(w *rules.Rewriter, op logical.Join, n *logical.Node) *logical.Node {
		left, items := liftProject(w, &op, n.Inputs[0], op.Kind == logical.FullJoin)
		right, more := liftProject(w, &op, n.Inputs[1], op.Kind == logical.LeftJoin || op.Kind == logical.FullJoin)
		if left == n.Inputs[0] && right == n.Inputs[1] {
			return nil
		}
		if op.Kind.KeepsRight() {
			items = concat(items, more)
		}
		if isOneRow(left) || isOneRow(right) {
			w.Again()
		}
		return extend(logical.New(op, left, right), items...)
	}).Doc("Lifts a project from between joins, so that they are ordered together.")

// liftable returns the project at the top of a join's input, if it may be computed above. That pays if it hides more
// joins, and is owed if it can fail: the join may drop the rows on which it would.
func liftable(input *logical.Node, padded bool) (logical.Project, bool) {
	project, ok := input.Op.(logical.Project)
	traits := itemTraits(project.Items)
	if !ok || !hidesJoin(input.Inputs[0]) && !traits.Has(scalar.Fallible) || traits.Has(scalar.Volatile) {
		return project, false
	}
	return project, !padded || !slices.ContainsFunc(project.Items, func(item logical.Item) bool {
		return !nullWhenPadded(item.Expr, input.Inputs[0].Props().Cols)
	})
}

func hidesJoin(n *logical.Node) bool {
	for is[logical.Filter](n) {
		n = n.Inputs[0]
	}
	return is[logical.Join](n) || isOneRow(n)
}

// liftProject takes the project off a join's input, if it can, and returns the items to compute above the join.
func liftProject(
	w *rules.Rewriter, op *logical.Join, input *logical.Node, padded bool,
) (*logical.Node, []logical.Item) {
	project, ok := liftable(input, padded)
	if !ok {
		return input, nil
	}
	defs, keepsKeys := define(project.Items), !hidesJoin(input.Inputs[0])
	if keepsKeys && op.Reads().Intersects(defs.cols) || holdsBack(w.Context, input, op.Reads()) ||
		!defs.canInlineAll(op.Conds) || !defs.canInline(op.Test) || !affords(w.Context, len(project.Items)) {
		return input, nil
	}
	op.Conds, op.Test = defs.inlineAll(op.Conds), defs.inline(op.Test)
	return input.Inputs[0], project.Items
}
