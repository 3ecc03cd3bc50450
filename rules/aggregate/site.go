package aggregate

import (
	"cmp"
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// maxInputs bounds the joins that an aggregate is moved through, which takes cubic time at worst.
const maxInputs = 64

// sites returns the sets of inputs that the aggregate could stand on: just those that the calls read; with those that
// supply no key or filter, since they may drop rows; and all that are inner-joined.
func (p *pusher) sites() (sites []joinorder.Set) {
	measured := p.Owners(p.measured)
	if measured.Empty() {
		measured = joinorder.SetOf(p.largest())
	}
	if edge := p.Edge(measured.First()); edge != nil {
		if measured == edge.Right && edge.Op.Kind == logical.LeftJoin {
			return []joinorder.Set{measured}
		}
		return nil
	}
	grouped := p.Owners(p.grouped)
	keyless := func(i int) bool { return !p.grouped.Empty() && !grouped.Has(i) && !p.isPadded(i) }
	for _, wanted := range []func(int) bool{
		func(int) bool { return false },
		keyless,
		func(i int) bool {
			_, filters := rules.First[logical.Filter](p.Inputs[i])
			return keyless(i) || filters && !p.isPadded(i)
		},
		func(i int) bool { return p.Edge(i) == nil },
	} {
		site := p.connected(measured.First(), func(i int) bool { return measured.Has(i) || wanted(i) })
		if measured.SubsetOf(site) && site != p.All() && !slices.Contains(sites, site) {
			sites = append(sites, site)
		}
	}
	return sites
}

// largest returns the input with the most rows, of those whose columns the joins yield.
func (p *pusher) largest() (largest int) {
	for i, g := range p.Inputs {
		if (p.Edge(i) == nil || p.isPadded(i)) && g.Rows() > p.Inputs[largest].Rows() {
			largest = i
		}
	}
	return largest
}

func (p *pusher) isPadded(input int) bool {
	edge := p.Edge(input)
	return edge != nil && edge.Op.Kind == logical.LeftJoin
}

// connected returns the first input, and the allowed ones that conditions link it to.
func (p *pusher) connected(first int, allowed func(int) bool) joinorder.Set {
	inputs := joinorder.SetOf(first)
	for before := (joinorder.Set{}); inputs != before; {
		before = inputs
		for i := range p.All().Minus(inputs).All() {
			if allowed(i) && p.Linked(inputs, i) {
				inputs = inputs.With(i)
			}
		}
	}
	return inputs
}

// readAbove returns the expressions that are evaluated above a site, and the columns that classes link to other inputs.
func (p *pusher) readAbove(site joinorder.Set) (exprs []*scalar.Expr, equated scalar.ColSet) {
	padded := p.isPadded(site.First())
	for _, item := range p.computedKeys {
		exprs = append(exprs, item.Expr)
	}
	for _, pivot := range p.pivots {
		exprs = append(exprs, cmp.Or(pivot.cond, scalar.True))
	}
	for _, cond := range p.Conds {
		if padded || !cond.Needs.SubsetOf(site) {
			exprs = append(exprs, cond.Expr)
		}
	}
	for i := range p.Inputs {
		if edge := p.Edge(i); edge != nil && (padded || !site.Has(i)) {
			exprs = append(append(exprs, edge.Op.Conds...), cmp.Or(edge.Op.Test, scalar.True))
		}
	}
	for class := range p.Classes.Len() {
		if !p.Equated(class).SubsetOf(site) {
			equated = equated.Union(scalar.Cols(p.Classes.Members(class)...))
		}
	}
	return exprs, equated
}
