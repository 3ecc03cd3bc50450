package join

import (
	"slices"

	"github.com/weir/weir/function"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

const (
	splitOrName = "SplitOr"
	// maxArms bounds the copies of the joins that are planned.
	maxArms = 8
)

// splitOr plans the joins once for each arm of an OR over several inputs, so that each can start from its own index or
// hash on its own equality. An arm leaves out the rows of those before it, so every row occurs as often as it did.
//
//	Filter a OR b (joins)  →  Filter a (joins) ∪ Filter b AND a IS NOT TRUE (joins)
var splitOr = rules.Explore(splitOrName, func(b *rules.Builder, m rules.Match[logical.Conditional]) {
	e, p := m.Expr, m.Group().Props
	if e != e.Group.Exprs[0] || e.Settled || e.Rule == splitOrName || e.Rule == pipelineName || !hasOr(e) {
		return
	}
	r := e.Region()
	at := slices.IndexFunc(r.Conds, func(c logical.Cond) bool { return isWorthSplitting(b, r, c) })
	if b.Unless(at >= 0, "no OR has an index or an equality for each arm") ||
		b.Unless(p.Repeatable() && p.Producers.Empty(), "the joins cannot be copied") ||
		!b.MayCopy(e.Group, len(r.Conds[at].Expr.Args())) {
		return
	}
	or, joins := r.Conds[at].Expr, e.Group.Tree()
	union := logical.UnionAll{Cols: p.Cols.Slice()}
	var arms []*group.Group
	var others []*scalar.Expr
	for _, arm := range or.Args() {
		copier := logical.NewCopier(b.Columns, p.Outer)
		tree := copier.Node(replaceCond(joins, or, append([]*scalar.Expr{arm}, others...)))
		from := scalar.Map(union.Cols, copier.Col)
		union.From = append(union.From, from)
		arms = append(arms, b.AddTree(normalize.Subtree(b.Context, tree, scalar.Cols(from...))))
		others = append(others, scalar.Not(scalar.New(scalar.OpIsTrue, scalar.Bool, arm)))
	}
	b.Yield(union, arms...)
}).Doc("Run an OR over several tables as a union of one join for each arm")

// hasOr reports whether e is the top of some joins with an OR among their conditions. It spares others their Region.
func hasOr(e *group.Expr) bool {
	if !e.Joins() {
		return false
	}
	isOr := func(cond *scalar.Expr) bool { return cond.Op() == scalar.OpOr }
	return slices.ContainsFunc(e.Op.(logical.Conditional).Conditions(), isOr) ||
		slices.ContainsFunc(e.Inputs, func(input *group.Group) bool { return hasOr(input.Exprs[0]) })
}

func isWorthSplitting(b *rules.Builder, r *group.Region, c logical.Cond) bool {
	or := c.Expr
	if or.Op() != scalar.OpOr || len(or.Args()) > maxArms || c.Needs.Len() < 2 || or.Traits().Has(scalar.Fallible) {
		return false
	}
	for _, arm := range or.Args() {
		finds := func(cond *scalar.Expr) bool { return findsRows(b, r, cond) }
		if !slices.ContainsFunc(scalar.AppendConjuncts(nil, arm), finds) {
			return false
		}
	}
	return true
}

// findsRows reports whether a condition that stood alone could be a join's key, a semi join or a seek.
func findsRows(b *rules.Builder, r *group.Region, cond *scalar.Expr) bool {
	switch op, inputs := cond.Op(), r.Owners(cond.Cols()); {
	case inputs.Empty():
		return true // it is decided before any row is read
	case op == scalar.OpColumn:
		edge := r.Edge(inputs.First())
		return edge != nil && edge.Op.Mark == cond.Col()
	case inputs.Len() > 1:
		return op == scalar.OpEq && !r.Owners(cond.Arg(0).Cols()).Intersects(r.Owners(cond.Arg(1).Cols()))
	case op.IsComparison() && op != scalar.OpNe || op == scalar.OpIn || op == scalar.OpLike || op == scalar.OpIsNull,
		function.Is(cond, function.MemberName):
		col := cond.Arg(0).Cols().First()
		return col != 0 && b.Has("IndexScan") && b.Columns.Get(col).IsIndexed()
	}
	return false
}

// replaceCond returns n with one condition of its inner joins and filters replaced by others. Another kind of join may
// have the same condition, where it means something else.
func replaceCond(n *logical.Node, old *scalar.Expr, with []*scalar.Expr) *logical.Node {
	op, ok := n.Op.(logical.Conditional)
	if !ok {
		return n
	}
	if isEdge(op) {
		return logical.New(op, replaceCond(n.Inputs[0], old, with), n.Inputs[1])
	}
	if !slices.Contains(op.Conditions(), old) {
		return n.MapInputs(func(input *logical.Node) *logical.Node { return replaceCond(input, old, with) })
	}
	return logical.New(op.Remap(logical.Mapper{ExprFunc: func(cond *scalar.Expr) *scalar.Expr {
		if cond == old {
			return scalar.And(with...)
		}
		return cond
	}}), n.Inputs...)
}

// isEdge reports whether op keeps its conditions and its right side out of a region.
func isEdge(op logical.Operator) bool {
	join, joins := op.(logical.Join)
	_, applies := op.(logical.Apply)
	return applies || joins && join.Kind != logical.InnerJoin
}
