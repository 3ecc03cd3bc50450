package cte

import (
	"cmp"
	"math"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
)

// sequence offers the body under each variant of the producer, and under none.
//
// Choices multiply across CTEs. Past a cap, each further CTE takes the choice that is cheapest for its producer and its
// consumers' reads alone.
var sequence = rules.Implement("Sequence", func(b *rules.Implementer, with rules.Match[logical.With]) {
	required, ok := implement.PassOn(b, with.Input(1))
	if !ok {
		return
	}
	s, body := collect(b.Context, with), rules.StreamEvenly(with.Input(1), required)
	choices, forced := s.hinted(b.Context, s.choices(b, with))
	for _, c := range choices {
		if math.IsInf(c.cost, 1) || b.Spent() && !forced && c.kind != fullKind {
			continue
		}
		if s.greedy && math.IsInf(b.Cost(body.Under(c.inForce)), 1) {
			continue
		}
		if c.kind == inlineKind {
			b.Offer(physical.Project{}, body)
		} else {
			b.Offer(physical.Sequence{}, rules.Drain(c.producer, physical.Required{}), body.Under(c.inForce))
		}
		if s.greedy {
			return
		}
	}
}).Offers("Sequence", "Project").Doc("Run one variant of a CTE's producer and then the body, or the body alone")

// maxCombinations caps how often a body is costed for different producers.
const maxCombinations = 16

// choice is one way to supply a CTE's consumers.
type choice struct {
	variant
	number   logical.Variant
	producer *group.Group
	inForce  logical.ProducerSet
	// cost is that of the producer and the consumers' reads.
	cost float64
}

// costing is a CTE's choices under given producers of the CTEs before it.
type costing struct {
	outer   logical.ProducerSet
	choices []choice
}

// choices returns the ways to supply the consumers, cheapest first.
func (s *shared) choices(b *rules.Implementer, with rules.Match[logical.With]) []choice {
	outer := b.Producers.Intersect(with.Input(0).Props.Producers)
	if i := slices.IndexFunc(s.costed, func(c costing) bool { return c.outer == outer }); i >= 0 {
		return s.costed[i].choices
	}
	all := []choice{s.choice(b, logical.Full, variant{kind: fullKind, rows: with.Input(0)})}
	for i, v := range s.variants {
		all = append(all, s.choice(b, logical.Variant(i+1), v))
	}
	if b.Enabled(inlineRule) && s.cte.Inlinable() {
		all = append(all, choice{variant: variant{kind: inlineKind}, cost: s.readCost(b, logical.ProducerSet{})})
	}
	slices.SortStableFunc(all, func(a, b choice) int { return cmp.Compare(a.cost, b.cost) })
	if s.anchor == nil {
		s.anchor = with.Input(0)
		rules.State[planning](b.Context).anchor(b.Context, s, len(all))
	}
	s.costed = append(s.costed, costing{outer, all})
	return all
}

func (p *planning) anchor(c *rules.Context, s *shared, choices int) {
	if len(p.anchored) == 0 {
		p.combinations = 1
		c.OnPlan(p.report)
	}
	p.anchored = append(p.anchored, s)
	limit := maxCombinations
	if c.Exhaustive {
		limit *= maxCombinations
	}
	s.greedy = p.combinations*choices > limit
	if !s.greedy {
		p.combinations *= choices
	}
}

func (s *shared) choice(b *rules.Implementer, number logical.Variant, v variant) choice {
	op := physical.CTEProducer{CTE: s.cte, Variant: number, Kind: v.kind.String(), Cols: s.stored}
	e, _ := b.Memo.Add(produce{op}, v.rows)
	e.Group.SetRows(v.rows.Rows())
	onlyThis := logical.ProducerSet{}.WithVariant(s.cte, number)
	c := choice{variant: v, number: number, producer: e.Group, inForce: onlyThis}
	c.cost = b.Cost(rules.Drain(c.producer, physical.Required{})) + s.readCost(b, c.inForce)
	return c
}

// readCost returns what the query's own readers pay under a producer, each where it needs the fewest rows.
func (s *shared) readCost(b *rules.Implementer, inForce logical.ProducerSet) (cost float64) {
	for _, r := range s.readers {
		if r.copied {
			continue
		}
		read := func(g *group.Group) float64 { return b.Cost(rules.Drain(g, physical.Required{}).Under(inForce)) }
		if len(r.sites) == 0 {
			cost += read(r.group)
			continue
		}
		narrowest, _ := r.narrowest(anySite)
		cheapest := read(narrowest.group)
		for i := 0; i < len(r.sites) && math.IsInf(cheapest, 1); i++ {
			cheapest = read(r.sites[i].group)
		}
		if math.IsInf(cheapest, 1) {
			cheapest = read(r.group) // the engine may be unable to run the limits that rules have moved here
		}
		cost += cheapest
	}
	return cost
}

// consumerRule reads a producer's rows, if that producer is in force.
var consumerRule = rules.Implement("CTEConsumer", func(b *rules.Implementer, read rules.Match[logical.Consumer]) {
	if b.Producers.Has(read.Op.CTE, read.Op.Variant) && b.Accepts(nil, physical.Distribution{}) {
		b.Offer(physical.CTEConsumer{Consumer: read.Op})
	}
}).Doc("Read a CTE's stored rows")
