// Package runtimefilter places the filters that a plan makes while it runs: of the keys that a hash join has stored, and
// of the bound that a top-N has reached.
//
//	HashJoin on sale.item = item.id publishes #1
//	├─ HashExchange
//	│  └─ TableScan sale filtered by #1(item)
//	└─ ...
//
// The search counts on a join's filter where it saves probes and the exchange below them. Here each filter is traced
// down the finished plan, as far as dropping rows can change no other row, and is put where it saves most.
package runtimefilter

import (
	"math"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

var (
	joinFilter = rules.Switch("JoinFilter").Offers("JoinFilter").
			Doc("Drop early the rows that cannot match the keys which a hash join has stored")
	topNFilter = rules.Switch("TopNFilter").Offers("TopNFilter").
			Doc("Drop early the rows that sort after the last one which a top-N holds")
	filterProducer = rules.Switch("JoinFilterInProducer").
			Doc("Store only the rows of a CTE that pass the join filter of some consumer, if each has one")
)

// Rules returns the package's rules.
func Rules() []*rules.Rule {
	return []*rules.Rule{rules.Pass("PlaceRuntimeFilters", begin), joinFilter, topNFilter, filterProducer}
}

func begin(c *rules.Context, _ *logical.Query) error {
	joins, topNs := c.Enabled(joinFilter), c.Enabled(topNFilter)
	if joins || topNs {
		c.OnPlan(func(plan *physical.Plan) {
			p := placer{Context: c, joins: joins, topNs: topNs}
			p.visit(plan.Root)
			if joins && len(p.sources) > 0 {
				p.relay(plan.Root)
			}
			p.filterProducers(plan.Root)
		})
	}
	return nil
}

// placer is at work on one plan.
type placer struct {
	*rules.Context
	joins, topNs bool
	// sources are the nodes that publish, in the order of their numbers.
	sources []*physical.Node
	// steps are the changes that the filter which is being traced would make.
	steps []step
	// onConsumers says that a consumer of a CTE has got a filter.
	onConsumers bool
}

// visit goes from the leaves up, so that each filter is weighed on the rows that those below it leave.
func (p *placer) visit(n *physical.Node) {
	// No filter saves more than the whole node costs.
	if n.Cost*float64(p.Workers) < p.CostModel.Constants().FilterStart {
		return
	}
	for _, input := range n.Inputs {
		p.visit(input)
	}
	switch op := n.Op.(type) {
	case physical.HashJoin:
		if p.joins {
			p.fromJoin(n, op, 1)
		}
	case physical.TopN:
		if p.topNs {
			p.fromTopN(n, op)
		}
	}
}

// relay goes from the root down, and weighs a join again if filters from above have thinned what it stores. So a
// filter on a dimension's table reaches the facts that are joined to that.
func (p *placer) relay(n *physical.Node) {
	if op, ok := n.Op.(physical.HashJoin); ok && n.Publishes == 0 {
		probe, build := op.Sides()
		// What has thinned both sides is most likely one filter on the join's key.
		if thinned := p.shareLeft(n.Inputs[build]) / p.shareLeft(n.Inputs[probe]); thinned < 1 {
			p.fromJoin(n, op, thinned)
		}
	}
	for _, input := range n.Inputs {
		p.relay(input)
	}
}

// shareLeft returns the part of a node's rows that the filters from above it leave.
func (p *placer) shareLeft(n *physical.Node) float64 { return min(max(n.Rows, 1)/p.unfiltered(n), 1) }

func (p *placer) estimate(n *physical.Node) stats.Relation {
	return p.Memo.Groups()[n.Group-1].Estimate()
}

// unfiltered returns the rows that the search has estimated for a node.
func (p *placer) unfiltered(n *physical.Node) float64 {
	return max(p.Memo.Groups()[n.Group-1].Rows(), 1)
}

// fromJoin is given the share of the estimated keys that the join is left to store.
func (p *placer) fromJoin(n *physical.Node, op physical.HashJoin, stored float64) {
	probeAt, buildAt := op.Sides()
	probe, build := n.Inputs[probeAt], n.Inputs[buildAt]
	if !implement.MayFilter(op, probe.Props, build.Props) {
		return
	}
	keys := op.FilterKeys(make([]physical.FilterKey, 0, 4), n.Inputs[0].Cols, n.Inputs[1].Cols)
	if len(keys) == 0 {
		return
	}
	groups := p.Memo.Groups()
	passing := func(keys []physical.FilterKey) float64 {
		return stored * implement.Passing(op, keys, groups[probe.Group-1], groups[build.Group-1], p.unfiltered(n))
	}
	f := filter{passing: passing(keys), rowPrice: p.CostModel.Constants().FilterRow}
	if f.passing > implement.MaxPassing {
		return
	}
	f.test = physical.FilterTest{Source: len(p.sources) + 1}
	for _, key := range keys {
		f.test.Cols = append(f.test.Cols, key.Probe)
	}
	all := append([]physical.FilterKey(nil), keys...)
	f.narrowed = func(cols []scalar.ColID) float64 { return passing(usedKeys(all, cols)) }
	f.values = build.Rows
	// The join's own saving is its probes: it yields the same rows.
	saved := p.CostModel.Constants().HashProbe * rowsRead(probe)
	p.publish(n, joinFilter, probe, f, saved, build.Rows*f.rowPrice)
}

func usedKeys(keys []physical.FilterKey, cols []scalar.ColID) (used []physical.FilterKey) {
	for i, key := range keys {
		if cols[i] != 0 {
			used = append(used, key)
		}
	}
	return used
}

// fromTopN takes the rows to come in random order. Those that enter the heap pass, and so do their ties.
func (p *placer) fromTopN(n *physical.Node, op physical.TopN) {
	input, key := n.Inputs[0], op.Order[0]
	rows := max(input.Rows, 1)
	kept := max(op.Need().Guess(rows), 1)
	if input.Props.Traits.Has(scalar.Volatile|scalar.SideEffects) || kept > rows*implement.MaxPassing {
		return
	}
	kept = max(kept, rows/max(p.estimate(input).Distinct(scalar.Cols(key.Col)), 1))
	f := filter{
		test:    physical.FilterTest{Source: len(p.sources) + 1, Cols: []scalar.ColID{key.Col}},
		passing: kept * (1 + math.Log(rows/kept)) / rows, rowPrice: p.CostModel.Constants().Expression, order: &key,
	}
	if f.passing <= implement.MaxPassing {
		p.publish(n, topNFilter, input, f, p.CostModel.Constants().Compare*rows, 0)
	}
}

// publish gives a source its filter, if that saves more than making it costs.
func (p *placer) publish(source *physical.Node, rule *rules.Rule, input *physical.Node, f filter, saved, making float64) {
	if p.place(input, f, saved, making+p.CostModel.Constants().FilterStart) {
		p.Fire(rule)
		p.sources = append(p.sources, source)
		source.Publishes = len(p.sources)
	}
}
