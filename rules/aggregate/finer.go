package aggregate

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/scalar"
)

// rollUp aggregates once by all the keys of some grouping sets, and makes each set of those groups.
// That first aggregate may then move below joins like any other.
var rollUp = rules.Explore("RollUpGroupingSets", func(b *rules.Builder, sets rules.Match[logical.GroupingSets]) {
	op, input := sets.Op, sets.Input(0)
	keys := scalar.Cols(op.Keys...)
	if sets.Expr.Settled || keys.Empty() || b.Unless(partial.Splittable(op.Calls...), cannotSplit) {
		return
	}
	if b.Unless(b.Exhaustive || input.Estimate().Distinct(keys) < input.Rows(), mergesNothing) {
		return
	}
	phases := partial.SplitAll(b.Context, op.Calls)
	op.Calls = phases.Merge
	merged := b.AddSettled(op, b.Add(logical.Aggregate{Keys: keys, Calls: phases.Partial}, input))
	merged.SetRows(sets.Group().Rows())
	b.Yield(logical.Project{Pass: merged.Props.Cols.Intersect(sets.Group().Props.Cols), Items: phases.Finish}, merged)
}).Doc("Make grouping sets of the groups of their finest one")

// belowProject groups by the columns that costly keys are computed from, so that each is computed once for each value.
//
//	Aggregate count(*) by f(x) (t)  →  Aggregate sum(n) by f(x) (Aggregate count(*) n by x (t))
var belowProject = rules.Explore("AggregateBelowProject", func(b *rules.Builder, agg rules.Match[logical.Aggregate]) {
	project, ok := rules.First[logical.Project](agg.Input(0))
	if !ok || agg.Expr.Settled || !slices.ContainsFunc(project.Op.Items, isCostly) {
		return
	}
	input := project.Input(0)
	keys := agg.Op.Keys.Union(project.Op.Reads()).Intersect(input.Props.Cols)
	staysAbove := func(item logical.Item) bool {
		return !item.Expr.Traits().Has(scalar.Volatile) && !logical.TellsApart(item.Expr, keys)
	}
	if keys.Empty() || !(logical.Aggregate{Calls: agg.Op.Calls}).Reads().SubsetOf(input.Props.Cols) ||
		slices.ContainsFunc(project.Op.Items, func(item logical.Item) bool { return !staysAbove(item) }) ||
		b.Unless(partial.Splittable(agg.Op.Calls...), cannotSplit) ||
		b.Unless(b.Exhaustive || input.Estimate().Distinct(keys) < input.Rows(), mergesNothing) {
		return
	}
	phases := partial.SplitAll(b.Context, agg.Op.Calls)
	groups := b.Add(logical.Aggregate{Keys: keys, Calls: phases.Partial}, input)
	computed := b.Add(logical.Project{Pass: groups.Props.Cols, Items: project.Op.Items}, groups)
	yieldMerged(b, agg, phases, logical.Whole, computed)
}).Doc("Compute a costly grouping key once for each distinct value of its columns")

func isCostly(item logical.Item) bool { return item.Expr.Effort() > 1 }

const (
	cannotSplit   = "a call cannot be computed in parts"
	mergesNothing = "there would be as many groups as rows"
)
