package logical

import (
	"sync/atomic"

	"github.com/weir/weir/scalar"
)

// Props are the logical properties of a relation: true of its rows, whatever plan computes them.
type Props struct {
	Cols    scalar.ColSet
	NotNull scalar.ColSet
	// Outer are the columns that it reads from the row of an enclosing Apply or expression.
	Outer scalar.ColSet
	// Producers are those that it could read, directly or by inlining a CTE.
	Producers ProducerSet
	// Traits are those of all its expressions.
	Traits scalar.Traits

	op     Operator
	inputs []*Props
	room   [2]*Props
	facts  atomic.Pointer[Facts]
}

// Derive returns the properties of op over inputs with the given ones.
func Derive(op Operator, inputs ...*Props) *Props {
	p := &Props{op: op}
	p.inputs = p.room[:0]
	for _, input := range inputs { //nolint:staticcheck // for one or two, a loop is faster than a copy
		p.inputs = append(p.inputs, input)
	}
	below := together(p.inputs)
	p.Outer = op.Reads().Union(below.outer).Minus(below.cols)
	p.Producers, p.Traits = below.producers, below.traits
	op.Derive(p, p.inputs)
	return p
}

type summary struct {
	cols, outer scalar.ColSet
	producers   ProducerSet
	traits      scalar.Traits
}

// together halves its list, which keeps a union of thousands of inputs near linear.
func together(inputs []*Props) summary {
	switch len(inputs) {
	case 0:
		return summary{}
	case 1:
		return summary{inputs[0].Cols, inputs[0].Outer, inputs[0].Producers, inputs[0].Traits}
	}
	a, b := together(inputs[:len(inputs)/2]), together(inputs[len(inputs)/2:])
	return summary{a.cols.Union(b.cols), a.outer.Union(b.outer), a.producers.Union(b.producers), a.traits | b.traits}
}

// Pass makes the output columns those of an input.
func (p *Props) Pass(input *Props) { p.Cols, p.NotNull = input.Cols, input.NotNull }

// Define adds an output column.
func (p *Props) Define(col scalar.ColID, notNull bool) {
	p.Cols = p.Cols.With(col)
	if notNull {
		p.NotNull = p.NotNull.With(col)
	}
}

// defineAll is Define for n columns, in linear time.
func (p *Props) defineAll(n int, column func(i int) (col scalar.ColID, notNull bool)) {
	var cols, filled scalar.ColSetBuilder
	for i := range n {
		col, notNull := column(i)
		cols.Add(col)
		if notNull {
			filled.Add(col)
		}
	}
	p.Cols, p.NotNull = p.Cols.Union(cols.Set()), p.NotNull.Union(filled.Set())
}

// Facts returns the keys, dependencies and row bounds. They cost more than the other properties, so they are derived
// on first use.
func (p *Props) Facts() *Facts {
	if f := p.facts.Load(); f != nil {
		return f
	}
	f := &Facts{MaxRows: NoBound, Arbitrary: true}
	if op, ok := p.op.(FactDeriver); ok {
		f.Arbitrary = false
		op.DeriveFacts(f, p, p.inputs)
	}
	for _, input := range p.inputs {
		f.Arbitrary = f.Arbitrary || input.Facts().Arbitrary
	}
	f.finish(p)
	p.facts.Store(f)
	return f
}

// Repeatable reports whether two evaluations give the same rows, so that the relation may be copied.
func (p *Props) Repeatable() bool {
	return !p.Traits.Has(scalar.Volatile|scalar.SideEffects|scalar.Arbitrary) && !p.Facts().Arbitrary
}
