package implement

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

var modifyRule = rules.Implement("Modify", func(b *rules.Implementer, m rules.Match[logical.Modify]) {
	if b.Accepts(nil, single) {
		rows := rules.Drain(m.Input(0), b.Single(m.Op.Order))
		b.Offer(physical.Modify{Modify: m.Op}, withSubqueries(b, rows, m.Expr)...)
	}
}).Doc("Change a table, after all of its input is read")

// lockRule sets its input a row goal, but no limit: it cannot tell how many rows it will skip.
var lockRule = rules.Implement("Lock", func(b *rules.Implementer, m rules.Match[logical.Lock]) {
	limit, input := m.Op.Limit, m.Input(0)
	if !b.Accepts(limit.Order, single) {
		return
	}
	rows := drain(input, single)
	if m.Op.Prepared {
		rows = rules.ReadFirst(b.Group.Rows()+limit.Offset.Guess(input.Rows()), input, b.Single(limit.Order))
	}
	b.Offer(physical.Lock{Lock: m.Op}, withSubqueries(b, rows, m.Expr)...)
}).Doc("Lock rows until there are enough")

// withSubqueries returns the inputs of a logical.Host.
func withSubqueries(b *rules.Implementer, rows rules.Input, host *group.Expr) []rules.Input {
	inputs := []rules.Input{rows}
	for _, subquery := range host.Inputs[1:] {
		times := 1.0
		if !subquery.Props.Outer.SubsetOf(host.Group.Props.Outer) {
			times = Evaluations(host.Group.Rows(), logical.NoBound)
		}
		inputs = append(inputs, rules.Repeat(times, subquery, b.Single(nil)))
	}
	return inputs
}

var sampleScan = rules.Implement("SampleScan", func(b *rules.Implementer, m rules.Match[logical.Sample]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.SampleScan{Sample: m.Op})
	}
}).Doc("Read a sample of a table")
