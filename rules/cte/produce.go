package cte

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// producerRule stores a variant's rows wherever they lie.
var producerRule = rules.Implement("CTEProducer", func(b *rules.Implementer, m rules.Match[produce]) {
	b.Offer(m.Op.CTEProducer, rules.Drain(m.Input(0), physical.Required{}))
}).Doc("Store a CTE's rows")

// produce gives a producer a group of its own, for Sequence to take as an input.
type produce struct{ physical.CTEProducer }

func (produce) Name() string { return "Produce" }

func (produce) Derive(p *logical.Props, inputs []*logical.Props) { p.Pass(inputs[0]) }

func (p produce) Remap(m logical.Mapper) logical.Operator {
	p.Cols = m.Set(p.Cols)
	return p
}

func (p produce) Hash() scalar.Hash { return scalar.Hash(p.CTE.ID).Add(uint64(p.Variant)) }

func (p produce) Equal(other logical.Operator) bool { return other == logical.Operator(p) }
