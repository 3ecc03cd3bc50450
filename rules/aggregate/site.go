package aggregate

import (
	"cmp"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/region"
	"github.com/weir/weir/scalar"
)

// maxInputs bounds the joins that an aggregate is moved through, which takes cubic time at worst.
const maxInputs = 64

// A site is a part of a tree of joins that has all the columns that the calls read.
type site struct {
	region.Region
	// above are the joins with the rest of the tree, outermost first.
	above []step
	// padded says that one of them is a left join with the site on its right.
	padded bool

	// The rest is set by assess.
	input  *group.Group
	keys   scalar.ColSet
	groups float64
	// final says that no aggregate is needed on top.
	final bool
}

// A step joins the site's side with another input, which is on the right unless it pads the site.
type step struct {
	op    logical.Join
	other *group.Group
	pads  bool
}

func writtenJoin(g *group.Group) (rules.Match[logical.Join], bool) {
	join, ok := rules.First[logical.Join](g)
	return join, ok && join.Op.Kind != logical.FullJoin && region.Movable(join.Op)
}

func flatten(r *region.Region, g *group.Group) {
	if join, ok := writtenJoin(g); ok && join.Op.Kind == logical.InnerJoin {
		flatten(r, join.Input(0))
		flatten(r, join.Input(1))
		r.Conds = append(r.Conds, join.Op.Conds...)
	} else {
		r.Inputs = append(r.Inputs, g)
	}
}

func partition[E any](list []E, first func(E) bool) (yes, no []E) {
	for _, e := range list {
		if first(e) {
			yes = append(yes, e)
		} else {
			no = append(no, e)
		}
	}
	return yes, no
}

// sites returns the places where the aggregate could stand.
func (p *pusher) sites() (sites []*site) {
	at := site{Region: region.Region{Inputs: []*group.Group{p.joins}}}
	for len(at.Inputs) == 1 && len(at.Conds) == 0 && len(at.above) < maxInputs {
		join, ok := writtenJoin(at.Inputs[0])
		if !ok {
			break
		}
		if join.Op.Kind != logical.InnerJoin {
			ok = p.passJoin(&at, join)
		} else {
			var wide *site
			if wide, ok = p.passRegion(&at); wide != nil {
				sites = append(sites, wide)
			}
		}
		if !ok {
			break
		}
		found := at
		sites = append(sites, &found)
	}
	return sites
}

// passJoin moves a site to one side of a join that is not inner.
func (p *pusher) passJoin(at *site, join rules.Match[logical.Join]) bool {
	side, other := join.Input(0), join.Input(1)
	pads := join.Op.Kind == logical.LeftJoin && p.measured.SubsetOf(other.Props.Cols) &&
		(!p.measured.Empty() || other.Rows() > side.Rows())
	if pads {
		side, other = other, side
	}
	at.Inputs, at.padded = []*group.Group{side}, at.padded || pads
	at.above = append(slices.Clip(at.above), step{join.Op, other, pads})
	return p.measured.SubsetOf(side.Props.Cols)
}

// passRegion moves a site to just those inputs of an inner join that the calls read, if they are connected. It also
// returns the wider site that keeps all inputs but the ones that supply keys, since those it keeps may filter.
func (p *pusher) passRegion(at *site) (wide *site, ok bool) {
	var all region.Region
	if flatten(&all, at.Inputs[0]); len(all.Inputs) > maxInputs {
		return nil, false
	}
	measured := func(g *group.Group) bool { return g.Props.Cols.Intersects(p.measured) }
	if p.measured.Empty() {
		largest := slices.MaxFunc(all.Inputs, func(a, b *group.Group) int { return cmp.Compare(a.Rows(), b.Rows()) })
		measured = func(g *group.Group) bool { return g == largest }
	}
	outer := *at
	narrow := connected(all, measured, measured)
	ok = p.narrowTo(at, all, narrow)
	if !p.grouped.Empty() {
		keyless := func(g *group.Group) bool { return measured(g) || !g.Props.Cols.Intersects(p.grouped) }
		kept := connected(all, measured, keyless)
		if kept == narrow { // then keep those that supply keys but filter too
			kept = connected(all, measured, func(g *group.Group) bool {
				_, filters := rules.First[logical.Filter](g)
				return filters || keyless(g)
			})
		}
		if kept != narrow && p.narrowTo(&outer, all, kept) {
			wide = &outer
		}
	}
	return wide, ok
}

// connected returns, as bits, the first input that is a seed, and the allowed ones that conditions link it to.
func connected(r region.Region, seed, allowed func(*group.Group) bool) (inputs uint64) {
	first := slices.IndexFunc(r.Inputs, seed)
	inputs, cols := 1<<first, r.Inputs[first].Props.Cols
	for before := uint64(0); inputs != before; {
		before = inputs
		for i, g := range r.Inputs {
			links := func(cond *scalar.Expr) bool {
				return cond.Cols().Intersects(cols) && cond.Cols().SubsetOf(cols.Union(g.Props.Cols)) && cond.Cols().Intersects(g.Props.Cols)
			}
			if inputs&(1<<i) == 0 && allowed(g) && slices.ContainsFunc(r.Conds, links) {
				inputs, cols = inputs|1<<i, cols.Union(g.Props.Cols)
			}
		}
	}
	return inputs
}

// narrowTo moves a site to some of a region's inputs, if they are not all, and have the columns that the calls read.
func (p *pusher) narrowTo(at *site, all region.Region, inputs uint64) bool {
	var inside, outside region.Region
	for i, g := range all.Inputs {
		if inputs&(1<<i) != 0 {
			inside.Inputs = append(inside.Inputs, g)
		} else {
			outside.Inputs = append(outside.Inputs, g)
		}
	}
	if len(outside.Inputs) == 0 || !p.measured.SubsetOf(inside.Cols()) {
		return false
	}
	others := outside.Cols()
	outside.Conds, inside.Conds = partition(all.Conds, func(cond *scalar.Expr) bool { return cond.Cols().Intersects(others) })
	at.Region, at.above = inside, slices.Clip(at.above)
	for i, join := range slices.Backward(outside.Joins()) {
		at.above = append(at.above, step{op: join, other: outside.Inputs[i]})
	}
	return true
}
