package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// fuseAggregates computes the aggregates over one set of joins in one pass, as a CTE. That groups by the keys of them
// all, and one with fewer keys merges the groups. Each one's own conditions become the FILTER of its calls, or else
// their columns become keys too, and it filters the groups.
//
//	sum(x) by k (Filter p (J)) … count(*) (Filter q (J))
//	With f = sum(x) FILTER p, count(*) FILTER p n, count(*) FILTER q m by k (J):  Filter n > 0 (f) … sum(m) (f)
var fuseAggregates = rules.Explore("FuseAggregates", func(b *rules.Builder, m rules.Match[logical.Operator]) {
	if len(m.Expr.Inputs) == 0 || m.Expr != m.Group().Exprs[0] {
		return
	}
	all := *rules.State[families](b.Context)
	at := slices.IndexFunc(all, func(f *family) bool { return f.site.Props() == m.Group().Props })
	if at < 0 {
		return
	}
	site, readers := all[at].site, map[*logical.Node]*logical.Node{}
	var ctes []*logical.CTE
	for _, f := range all {
		// Those further down must be fused here too, since their sites are about to be replaced.
		if path := f.twins[0].path; slices.Contains(path[:slices.Index(path, f.site)+1], site) {
			for _, fused := range f.weigh(b) {
				ctes = append(ctes, fused.enter(b.Context, readers))
			}
		}
	}
	if b.Unless(len(ctes) > 0, "one pass for all would cost more than one for each") {
		return
	}
	tree := replaced(site, readers)
	for _, cte := range ctes {
		tree = logical.New(logical.With{CTE: cte}, cte.Definition, tree)
	}
	b.YieldGroup(b.AddTree(tree))
}).Doc("Compute the aggregates over the same joins in one pass")

func replaced(n *logical.Node, by map[*logical.Node]*logical.Node) *logical.Node {
	if reader := by[n]; reader != nil {
		return reader
	}
	return n.MapInputs(func(input *logical.Node) *logical.Node { return replaced(input, by) })
}

// weigh returns the fusions that cost less than their twins do apart.
func (f *family) weigh(b *rules.Builder) []*fusion {
	if !f.weighed {
		f.weighed = true
		keys := func(t twin) []*scalar.Expr { return t.keys(b.Columns) }
		conds := func(t twin) []*scalar.Expr { return t.own }
		joins := func(t twin) []*scalar.Expr { return t.lookups() }
		f.fusions, _ = cheapest(b, f.cover, f.twins, joins, keys, conds)
	}
	return f.fusions
}

// cheapest returns the fusion of all the twins, or those of the ones that are alike in each trait in turn, or none, and
// what that saves.
func cheapest(b *rules.Builder, c *cover, twins []twin, traits ...func(twin) []*scalar.Expr) ([]*fusion, float64) {
	var best []*fusion
	most := 0.0
	for i, trait := range traits {
		sets := alikeIn(twins, trait)
		if len(sets) == 1 {
			continue
		}
		for _, set := range slices.DeleteFunc(sets, func(set []twin) bool { return len(set) == 1 }) {
			fused, saving := cheapest(b, c, set, traits[i+1:]...)
			best, most = append(best, fused...), most+saving
		}
		break
	}
	isNarrower := func(t twin) bool { return !sameConds(t.own, twins[0].own) }
	for _, style := range []style{byFilters, byKeys} {
		if style == byKeys && !slices.ContainsFunc(twins, isNarrower) {
			break
		}
		if fused := newFusion(b, c, twins, style); fused != nil {
			if saving := fused.saving(b); saving > most || b.Exhaustive && best == nil {
				best, most = []*fusion{fused}, saving
			}
		}
	}
	return best, most
}

func alikeIn(twins []twin, trait func(twin) []*scalar.Expr) (sets [][]twin) {
	var traits [][]*scalar.Expr
	for _, t := range twins {
		own := trait(t)
		at := slices.IndexFunc(traits, func(other []*scalar.Expr) bool { return sameConds(other, own) })
		if at < 0 {
			at, traits, sets = len(sets), append(traits, own), append(sets, nil)
		}
		sets[at] = append(sets[at], t)
	}
	return sets
}

// keys returns those of the aggregate, over the columns of the cover.
func (t twin) keys(columns *logical.Columns) (keys []*scalar.Expr) {
	for col := range t.Op.(logical.Aggregate).Keys.All() {
		keys = append(keys, t.restate(columns.Ref(col)))
	}
	return keys
}
