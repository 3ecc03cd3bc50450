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
	c.distinct = s.survivors(input, scalar.Cols(id), c.distinct)
	days := g.inputs[input].calendar
	if days != nil && c.isOrdered() && c.kept > days.used && days.facts.Intersects(s.set) {
		distinct := c.distinct
		c.narrow(days.used / c.kept)
		c.distinct = min(distinct, c.domain)
	}
	if class := g.classOf(id); class != nil {
		for m := range (presentMembers{members: class.members, set: s.set}).all {
			if m.input == input {
				continue
			}
			c.nulls = 0
			if !m.guessed {
				other := s.survivors(m.input, scalar.Cols(m.cols[0]), m.column.distinct)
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

// survivors returns how many of an input's distinct combinations of cols appear in the join. No more of its rows do
// than the join has, nor than its neighbours have values for.
func (s subgraph) survivors(input int, cols scalar.ColSet, distinct float64) float64 {
	r := s.graph.inputs[input]
	each := max(1, r.Rows()/distinct)
	// Rows of one combination that agree on a join column stay or go together, so they have fewer chances.
	together, apart := 1.0, 1.0
	keep := func(id scalar.ColID, fraction float64) {
		if chances := r.valuesPer(id, cols); fraction < 1 && chances < each {
			distinct = survivors(distinct, distinct*chances, fraction)
			together *= fraction
			each = max(1, each/chances*max(1, chances*fraction))
		} else {
			apart *= fraction
		}
	}
	for _, class := range r.classes {
		if own := class.memberOf(input); own.column != nil && !own.guessed {
			keep(own.cols[0], s.partnered(class, own))
		}
	}
	for i := range s.graph.outer {
		o := &s.graph.outer[i]
		if o.Op.Kind == logical.SemiJoin && len(o.keys) > 0 && r.has(o.keys[0]) && o.needs.SubsetOf(s.set) {
			keep(o.keys[0], o.matched)
		}
	}
	return survivors(distinct, distinct*each, min(apart, s.rows/(r.Rows()*together)))
}

// partnered returns the fraction of a member's values that the other members of its class have.
func (s subgraph) partnered(c *class, own *member) float64 {
	fraction := 1.0
	for m := range (presentMembers{members: c.members, set: s.set}).all {
		if m.input != own.input && !m.guessed {
			fraction = min(fraction, m.column.distinct/own.domain)
		}
	}
	return fraction
}

// valuesPer returns how many values a column has for each combination of cols, if that is known to be few.
func (r *relation) valuesPer(id scalar.ColID, cols scalar.ColSet) float64 {
	if cols.Has(id) {
		return 1
	}
	c, values := r.column(id), maxRows
	for other := range cols.All() {
		if by := r.column(other); by.scan == c.scan {
			values = min(values, c.values.valuesPer(by.values))
		}
	}
	return values
}

// groups counts the combinations of cols. They are no more than those of the foreign keys that lead to them.
func (s subgraph) groups(cols scalar.ColSet) float64 {
	count, referring := s.independentGroups(cols), cols
	for id := range cols.All() {
		if input := s.graph.owner(id); input >= 0 {
			if key := s.referrer(input); key != 0 {
				referring = referring.Without(id).With(key)
			}
		}
	}
	if referring != cols && count > 1 {
		count = min(count, s.independentGroups(referring))
	}
	return count
}

// referrer returns a column that is equated with an input's key and is not a key itself, or zero.
func (s subgraph) referrer(input int) scalar.ColID {
	r := s.graph.inputs[input]
	if table, _ := stored(r.relation); table == nil {
		return 0
	}
	for _, class := range r.classes {
		if own := class.memberOf(input); own.column != nil && own.column.isKey() {
			for m := range (presentMembers{members: class.members, set: s.set}).all {
				if !m.column.isKey() && !m.guessed {
					return m.cols[0]
				}
			}
		}
	}
	return 0
}

// independentGroups takes the columns of different inputs as independent.
func (s subgraph) independentGroups(cols scalar.ColSet) float64 {
	g, count := s.graph, 1.0
	for !cols.Empty() {
		first := cols.First()
		own, input := scalar.Cols(first), g.owner(first)
		if input >= 0 && g.inputs[input].props != nil {
			own = cols.Intersect(g.inputs[input].props.Cols)
		}
		apart := 1.0
		for id := range own.All() {
			c := s.estimateColumn(id)
			apart *= c.groups(s.rows)
		}
		if own.Len() > 1 {
			apart = min(apart, s.survivors(input, own, max(1, g.inputs[input].Distinct(own))))
		}
		count, cols = count*apart, cols.Minus(own)
	}
	return min(count, s.rows)
}
