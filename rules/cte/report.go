package cte

import (
	"math"
	"slices"
	"strconv"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// outcome is what a finished plan does with its CTEs.
type outcome struct {
	inForce logical.ProducerSet
	// shares has the reads that take their rows from a producer.
	shares map[logical.ID]bool
}

// report tells, in the plan, how each of the query's CTEs was planned.
func (p *planning) report(plan *physical.Plan) {
	o := outcome{shares: map[logical.ID]bool{}}
	for n := range plan.Root.All() {
		switch op := n.Op.(type) {
		case physical.CTEProducer:
			o.inForce = o.inForce.WithVariant(op.CTE, op.Variant)
		case physical.CTEConsumer:
			o.shares[op.Read] = true
		}
	}
	for _, s := range p.anchored {
		if s.cte.ID <= p.ownCTEs {
			entry := physical.CTEReport{CTE: s.cte, Consumers: s.consumers(o), Producers: s.producers(o)}
			plan.CTEs = append(plan.CTEs, entry)
		}
	}
}

// own returns the query's own readers, in the order of its text.
func (s *shared) own() []*reader {
	own := slices.DeleteFunc(slices.Clone(s.readers), func(r *reader) bool { return r.copied })
	slices.SortFunc(own, func(a, b *reader) int { return int(a.Read - b.Read) })
	return own
}

func (s *shared) consumers(o outcome) (reports []physical.ConsumerReport) {
	for _, r := range s.own() {
		report := physical.ConsumerReport{Consumer: r.Consumer, Inlined: s.cte.Inlinable() && !o.shares[r.Read]}
		if at, ok := r.narrowest(anySite); ok {
			report.Demand = at.demand
		}
		reports = append(reports, report)
	}
	return reports
}

func (s *shared) producers(o outcome) (reports []physical.ProducerReport) {
	outer := o.inForce.Intersect(s.anchor.Props.Producers)
	choices := s.costed[max(0, slices.IndexFunc(s.costed, func(c costing) bool { return c.outer == outer }))].choices
	produced := !o.inForce.Intersect(logical.ProducerSet{}.With(s.cte)).Empty()
	for k := range kinds {
		before := len(reports)
		for _, c := range choices {
			if c.kind == k {
				inUse := k == inlineKind && !produced || k != inlineKind && o.inForce.Has(s.cte, c.number)
				reports = append(reports, c.report(inUse))
			}
		}
		if len(reports) == before {
			reports = append(reports, physical.ProducerReport{Kind: k.String(), RuledOut: s.whyNot(k)})
		}
	}
	return reports
}

func (c choice) report(chosen bool) physical.ProducerReport {
	report := physical.ProducerReport{Kind: c.kind.String(), Demand: c.demand, Chosen: chosen}
	if math.IsInf(c.cost, 1) {
		report.RuledOut = "it needs more of an earlier CTE than that one's producer keeps, " +
			"or more copies than the budget allows"
		return report
	}
	report.Cost = c.cost
	if c.rows != nil {
		report.Rows = c.rows.Rows()
	}
	return report
}

func (s *shared) whyNot(k kind) string {
	why := s.explain(s.ruledOut[k])
	if k == inlineKind {
		why = whyShared(s.cte)
		if s.sharedByHint {
			why = "a hint asks for a producer"
		}
	}
	if why == "" {
		return "its rule is off, or the budget was spent"
	}
	return why
}

func (s *shared) explain(why obstacle) string {
	if why.reader == nil {
		return why.reason
	}
	name := "consumer " + strconv.Itoa(slices.Index(s.own(), why.reader)+1)
	if alias := why.reader.Alias; alias != "" && alias != s.cte.Name {
		name += " (" + alias + ")"
	}
	return name + " " + why.reason
}
