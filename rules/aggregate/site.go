package aggregate

import (
	"cmp"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// maxInputs bounds the joins that an aggregate is moved through, which takes cubic time at worst.
const maxInputs = 64

// A site is a part of a tree of joins that has all the columns that the calls read.
type site struct {
	region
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

// A region is some inputs that are inner-joined on conds, in whatever order they were written.
type region struct {
	inputs []*group.Group
	conds  []*scalar.Expr
}

func writtenJoin(g *group.Group) (rules.Match[logical.Join], bool) {
	join, ok := rules.First[logical.Join](g)
	traits := scalar.TraitsOf(join.Op.Conds...) | scalar.TraitsOf(join.Op.Test)
	return join, ok && !join.Op.Ordered && join.Op.Kind != logical.FullJoin && !traits.Has(scalar.Volatile)
}

func (r *region) add(g *group.Group) {
	if join, ok := writtenJoin(g); ok && join.Op.Kind == logical.InnerJoin {
		r.add(join.Input(0))
		r.add(join.Input(1))
		r.conds = append(r.conds, join.Op.Conds...)
	} else {
		r.inputs = append(r.inputs, g)
	}
}

func (r region) cols() (cols scalar.ColSet) {
	for _, g := range r.inputs {
		cols = cols.Union(g.Props.Cols)
	}
	return cols
}

// steps returns the joins that add the inputs in turn to whatever else the conditions read, each with the
// conditions that it completes.
func (r region) steps() []step {
	steps, missing, pending := make([]step, len(r.inputs)), r.cols(), r.conds
	for i, g := range r.inputs {
		missing = missing.Minus(g.Props.Cols)
		steps[i].other = g
		steps[i].op.Conds, pending = partition(pending, func(cond *scalar.Expr) bool { return !cond.Cols().Intersects(missing) })
	}
	return steps
}

// join returns the group of the region. The join enumerator will order it.
func (r region) join(b *rules.Builder) *group.Group {
	g := r.inputs[0]
	if len(r.inputs) == 1 && len(r.conds) > 0 {
		return b.Add(logical.Filter{Conds: r.conds}, g)
	}
	for _, s := range (region{r.inputs[1:], r.conds}).steps() {
		g = b.Add(s.op, g, s.other)
	}
	return g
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
	at := site{region: region{inputs: []*group.Group{p.joins}}}
	for len(at.inputs) == 1 && len(at.conds) == 0 && len(at.above) < maxInputs {
		join, ok := writtenJoin(at.inputs[0])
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
	at.inputs, at.padded = []*group.Group{side}, at.padded || pads
	at.above = append(slices.Clip(at.above), step{join.Op, other, pads})
	return p.measured.SubsetOf(side.Props.Cols)
}

// passRegion moves a site to just those inputs of an inner join that the calls read, if they are connected. It also
// returns the wider site that keeps all inputs but the ones that supply keys, since those it keeps may filter.
func (p *pusher) passRegion(at *site) (wide *site, ok bool) {
	var all region
	if all.add(at.inputs[0]); len(all.inputs) > maxInputs {
		return nil, false
	}
	measured := func(g *group.Group) bool { return g.Props.Cols.Intersects(p.measured) }
	if p.measured.Empty() {
		largest := slices.MaxFunc(all.inputs, func(a, b *group.Group) int { return cmp.Compare(a.Rows(), b.Rows()) })
		measured = func(g *group.Group) bool { return g == largest }
	}
	outer := *at
	narrow := all.connected(measured, measured)
	ok = p.narrowTo(at, all, narrow)
	if !p.grouped.Empty() {
		kept := all.connected(measured, func(g *group.Group) bool { return measured(g) || !g.Props.Cols.Intersects(p.grouped) })
		if kept != narrow && p.narrowTo(&outer, all, kept) {
			wide = &outer
		}
	}
	return wide, ok
}

// connected returns, as bits, the first input that is a seed, and the allowed ones that conditions link it to.
func (r region) connected(seed, allowed func(*group.Group) bool) (inputs uint64) {
	first := slices.IndexFunc(r.inputs, seed)
	inputs, cols := 1<<first, r.inputs[first].Props.Cols
	for before := uint64(0); inputs != before; {
		before = inputs
		for i, g := range r.inputs {
			links := func(cond *scalar.Expr) bool {
				return cond.Cols().Intersects(cols) && cond.Cols().SubsetOf(cols.Union(g.Props.Cols)) && cond.Cols().Intersects(g.Props.Cols)
			}
			if inputs&(1<<i) == 0 && allowed(g) && slices.ContainsFunc(r.conds, links) {
				inputs, cols = inputs|1<<i, cols.Union(g.Props.Cols)
			}
		}
	}
	return inputs
}

// narrowTo moves a site to some of a region's inputs, if they are not all, and have the columns that the calls read.
func (p *pusher) narrowTo(at *site, all region, inputs uint64) bool {
	var inside, outside region
	for i, g := range all.inputs {
		if inputs&(1<<i) != 0 {
			inside.inputs = append(inside.inputs, g)
		} else {
			outside.inputs = append(outside.inputs, g)
		}
	}
	if len(outside.inputs) == 0 || !p.measured.SubsetOf(inside.cols()) {
		return false
	}
	others := outside.cols()
	outside.conds, inside.conds = partition(all.conds, func(cond *scalar.Expr) bool { return cond.Cols().Intersects(others) })
	steps := outside.steps()
	slices.Reverse(steps)
	at.region, at.above = inside, slices.Concat(at.above, steps)
	return true
}
