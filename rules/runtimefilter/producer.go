package runtimefilter

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// filterProducers has each CTE store only the rows that some consumer's filter lets pass. It goes from the leaves up,
// since a filter in one producer may reach a consumer of an earlier CTE.
func (p *placer) filterProducers(n *physical.Node) {
	if !p.onConsumers {
		return
	}
	for _, input := range n.Inputs {
		p.filterProducers(input)
	}
	if _, ok := n.Op.(physical.Sequence); ok && p.Enabled(filterProducer) {
		p.filterProducer(n.Inputs[0], n.Inputs[1])
	}
}

func (p *placer) filterProducer(producer, body *physical.Node) {
	f := filter{rowPrice: p.CostModel.Constants().FilterRow}
	id, repeated := producer.Op.(physical.CTEProducer).CTE.ID, repeatedIn(body)
	var tests []physical.FilterTest
	var saved float64
	for n := range body.All() {
		consumer, ok := n.Op.(physical.CTEConsumer)
		if !ok || consumer.CTE.ID != id {
			continue
		}
		at := slices.IndexFunc(n.Filters, func(own physical.RuntimeFilter) bool { return p.comesFirst(own, repeated) })
		if at < 0 {
			return
		}
		for _, test := range n.Filters[at].AnyOf {
			test.Cols = scalar.Map(test.Cols, func(col scalar.ColID) scalar.ColID { return storedAs(consumer, col) })
			tests = append(tests, test)
		}
		f.passing += p.shareLeft(n)
		saved += n.Cost * float64(p.Workers)
	}
	if tests == nil || f.passing >= 1 {
		return
	}
	f.test = tests[0]
	if len(tests) > 1 {
		f.others = tests[1:]
	}
	if input := producer.Inputs[0]; p.place(input, f, saved+p.workOn(producer, 0), 0) {
		p.Fire(filterProducer)
		producer.Rows = input.Rows
	}
}

func storedAs(consumer physical.CTEConsumer, col scalar.ColID) scalar.ColID {
	if col == 0 {
		return 0
	}
	return consumer.From[slices.Index(consumer.Cols, col)]
}

// repeatedIn returns the subplans that may be evaluated several times for one evaluation of n.
func repeatedIn(n *physical.Node) (repeated []*physical.Node) {
	for n := range n.All() {
		switch n.Op.(type) {
		case physical.Apply, physical.RecursiveUnion, logical.Host:
			repeated = append(repeated, n.Inputs[1:]...)
		}
	}
	return repeated
}

// comesFirst reports whether a filter can be made before a producer runs, and stays the same while its rows are read.
func (p *placer) comesFirst(f physical.RuntimeFilter, repeated []*physical.Node) bool {
	return !slices.ContainsFunc(f.AnyOf, func(test physical.FilterTest) bool {
		source := p.sources[test.Source-1]
		join, ok := source.Op.(physical.HashJoin)
		if !ok || slices.ContainsFunc(repeated, func(n *physical.Node) bool { return contains(n, source) }) {
			return true
		}
		_, build := join.Sides()
		return !p.standsAlone(source.Inputs[build], repeated)
	})
}

// standsAlone reports whether a subplan reads no CTE, and waits for no filter that does.
func (p *placer) standsAlone(root *physical.Node, repeated []*physical.Node) bool {
	for n := range root.All() {
		if _, ok := n.Op.(physical.CTEConsumer); ok {
			return false
		}
		for _, f := range n.Filters {
			isInside := len(f.AnyOf) == 1 && contains(root, p.sources[f.AnyOf[0].Source-1])
			if !isInside && (len(f.AnyOf) > 1 || !p.comesFirst(f, repeated)) {
				return false
			}
		}
	}
	return true
}

func contains(root, node *physical.Node) bool {
	for n := range root.All() {
		if n == node {
			return true
		}
	}
	return false
}
