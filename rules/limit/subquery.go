package limit

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// aggregateByLookup aggregates, for each of a few rows, just the group that it joins, found through an index. It undoes
// decorrelation, so the outer side must be sure to be small, as a limit makes it: an estimate is not enough.
//
//	few ⟕ Aggregate by k (t)  →  few Apply Aggregate by k (Filter k = few.k (t))
var aggregateByLookup = rules.Explore("AggregateByLookup", func(b *rules.Builder, join rules.Match[logical.Join]) {
	if join.Op.Kind == logical.FullJoin || !b.Has("IndexScan") || !b.Has("Apply") {
		return
	}
	lookUpGroups(b, join.Op, join.Input(0), join.Input(1))
	if join.Op.Kind == logical.InnerJoin {
		lookUpGroups(b, join.Op, join.Input(1), join.Input(0))
	}
}).Doc("Aggregate only the groups that a few rows look up through an index")

func lookUpGroups(b *rules.Builder, join logical.Join, outer, inner *group.Group) {
	groups := inner
	project, projected := rules.First[logical.Project](inner)
	if projected {
		groups = project.Input(0)
	}
	agg, ok := rules.First[logical.Aggregate](groups)
	if !ok || agg.Op.Phase != logical.Whole {
		return
	}
	scan, filter, ok := implement.TableOf(agg.Input(0))
	if !ok || b.Unless(outer.Props.Facts().MaxRows != logical.NoBound, "nothing bounds the other side's rows") ||
		b.Unless(outer.Rows() < groups.Rows(), "the other side has more rows than there are groups") {
		return
	}
	var sought []*scalar.Expr
	for _, cond := range join.Conds {
		key, ok := logical.EqualityBetween(cond, outer.Props.Cols, inner.Props.Cols)
		if ok && !key.NullSafe && agg.Op.Keys.Has(key.Right.Col()) {
			sought = append(sought, scalar.Eq(key.Right, key.Left))
		}
	}
	indexed := func(cond *scalar.Expr) bool { return implement.LeadsIndex(b.Columns.Get(cond.Arg(0).Col())) }
	if b.Unless(slices.ContainsFunc(sought, indexed), "no index leads with a joined key") || !inner.Props.Repeatable() {
		return
	}
	g := b.Add(agg.Op, b.Add(logical.Filter{Conds: append(sought, filter...)}, scan.Group()))
	if projected {
		g = b.Add(project.Op, g)
	}
	b.Yield(logical.Apply{Join: join}, outer, g)
}
