package correlate

import (
	"math"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// probeJoin is the lookup join of an input that is more than a table. The join's conditions go down through its
// aggregates, windows, unions and joins, so that it computes only the rows that each outer row asks for.
//
//	few ⟕ Aggregate by k (t) on few.k = k  →  few Apply Aggregate by k (Filter k = few.k (t))
var probeJoin = rules.ImplementJoin("ProbeJoin", probing{}).Offers("Apply").
	Doc("Join by computing, for each row, only the part of a subquery that it matches")

type probing struct{}

func (probing) Price(c *rules.Context, s *rules.JoinShape) float64 {
	inner := s.Right.Input
	if inner == nil || s.Kind == logical.FullJoin || s.Right.Keys.Empty() || !isSubquery(inner) {
		return math.Inf(1)
	}
	lowest := s.Left.Cost + s.Left.Rows*seekPrice(c, inner, s.Right.Keys)
	if lowest >= s.Bound || !canProbe(c) {
		return math.Inf(1)
	}
	probe := probeByKeys(c, s.Kind, inner, s.Right.Keys)
	if probe == nil {
		return math.Inf(1)
	}
	times := implement.Evaluations(s.Left.Rows, logical.NoBound)
	op := physical.Apply{Apply: logical.Apply{Join: logical.Join{Kind: s.Kind}}}
	// One worker does it all, while a price is shared among them.
	own := c.Price(op, s.Out, s.Left.Flow, probe.Flow()) + times*c.Cost(rules.Drain(probe, physical.Required{}))
	return s.Left.Cost + own*float64(c.Workers)
}

func (p probing) Offer(b *rules.Implementer, join rules.Match[logical.Join]) {
	if join.Op.Kind != logical.FullJoin {
		p.offer(b, join.Op, join.Input(0), join.Input(1))
	}
	if join.Op.Kind == logical.InnerJoin {
		p.offer(b, join.Op, join.Input(1), join.Input(0))
	}
}

func (probing) offer(b *rules.Implementer, join logical.Join, outer, inner *group.Group) {
	// The enumerator looks up the inputs of an inner join one by one.
	if !isSubquery(inner) || join.Kind == logical.InnerJoin && inner.Exprs[0].Joins() || b.Spent() {
		return
	}
	seek := seekPrice(b.Context, inner, scalar.ColsOf(join.Conds...))
	if math.IsInf(seek, 1) || !canProbe(b.Context) {
		return
	}
	if !b.Thorough && b.RowGoal == 0 && outer.Rows()*seek >= wholePrice(b, inner) && !hasGate(join, inner) {
		b.Decline("searching an index for each row costs more than computing the whole input")
		return
	}
	if apply, probe := probeFor(b.Context, join, inner); probe != nil {
		implement.OfferApply(b, apply, outer, probe)
	}
}

// isSubquery reports whether g is more than a table, which a lookup join serves.
func isSubquery(g *group.Group) bool {
	first := unshared(g)
	if _, filters := first.Op.(logical.Filter); filters {
		first = first.Inputs[0].Exprs[0]
	}
	return len(first.Inputs) > 0
}

// wholePrice is what it costs to compute all of an input and store it.
func wholePrice(b *rules.Implementer, inner *group.Group) float64 {
	return b.Cost(rules.Drain(inner, physical.Required{}))*float64(b.Workers) +
		inner.Rows()*b.CostModel.Constants().HashBuild
}

// hasGate reports whether a condition may spare an outer row its probe.
func hasGate(join logical.Join, inner *group.Group) bool {
	return len(physical.Gates(join, inner.Props.Cols)) > 0
}
