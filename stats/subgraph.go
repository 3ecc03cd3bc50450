package stats

import (
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// subgraph is the join of some inputs of a graph.
type subgraph struct {
	graph *graph
	set   joinorder.Set
	rows  float64
}

func (s subgraph) estimateColumn(id scalar.ColID) column {
	g := s.graph
	input := g.owner(id)
	if input < 0 {
		return s.mark(id)
	}
	c := *g.inputs[input].column(id)
	c.distinct = survivors(c.distinct, g.inputs[input].Rows(), s.surviving(input))
	if class := g.classOf(id); class != nil {
		for m := range (presentMembers{members: class.members, set: s.set}).all {
			if m.input == input {
				continue
			}
			if c.nulls = 0; !m.guessed {
				other := survivors(m.column.distinct, m.relation.Rows(), s.surviving(m.input))
				if c.guessed {
					c.distinct, c.guessed = other, false
				}
				c.distinct, c.domain = min(c.distinct, other), min(c.domain, m.domain)
			}
		}
	}
	for i := range g.outer {
		if o := &g.outer[i]; o.Right.Has(input) && o.needs.SubsetOf(s.set) {
			c.nulls += (1 - c.nulls) * o.padded
		}
	}
	return c
}

// mark estimates the column that a mark join adds.
func (s subgraph) mark(id scalar.ColID) column {
	matched := 0.5
	for i := range s.graph.outer {
		if o := &s.graph.outer[i]; o.Op.Mark == id {
			matched = min(o.matched, 1-minUnmatched)
		}
	}
	return columnOfConstants([]Frequency{{scalar.BoolValue(false), 1 - matched}, {scalar.BoolValue(true), matched}})
}

// surviving returns the fraction of an input's rows that appear in the join: no more than the join has rows, nor than
// its neighbours have values for.
func (s subgraph) surviving(input int) float64 {
	g := s.graph
	fraction := 1.0
	for _, class := range g.inputs[input].classes {
		own, least := class.memberOf(input), 1.0
		if own.column == nil || own.guessed {
			continue
		}
		for m := range (presentMembers{members: class.members, set: s.set}).all {
			if m.input != input && !m.guessed {
				least = min(least, m.column.distinct/own.domain)
			}
		}
		fraction *= least
	}
	for i := range g.outer {
		if o := &g.outer[i]; o.Op.Kind == logical.SemiJoin && o.needs.Has(input) && o.Left.Has(input) && o.needs.SubsetOf(s.set) {
			fraction *= o.matched
		}
	}
	return min(fraction, s.rows/g.inputs[input].Rows())
}

// groups counts the combinations of cols, taking those of different inputs as independent.
func (s subgraph) groups(cols scalar.ColSet) float64 {
	g, count := s.graph, 1.0
	for !cols.Empty() {
		first := cols.First()
		own, input := scalar.Cols(first), g.owner(first)
		if input >= 0 && g.inputs[input].props != nil {
			own = cols.Intersect(g.inputs[input].props.Cols)
		}
		if own.Len() == 1 {
			c := s.estimateColumn(first)
			count *= c.groups(s.rows)
		} else {
			r := g.inputs[input]
			count *= survivors(r.Distinct(own), r.Rows(), s.surviving(input))
		}
		cols = cols.Minus(own)
	}
	return min(count, s.rows)
}
