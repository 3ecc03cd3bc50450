package stats

import (
	"cmp"
	"slices"

	"github.com/weir/weir/scalar"
)

// maxCompounds bounds the compound classes of a graph, of which there could be one for each pair of inputs.
const maxCompounds = 256

// addCompounds adds a compound class for each list of classes that two inputs share.
func (g *graph) addCompounds() {
	var lists [][]*class
	var shared []int
	for i := range g.inputs {
		classes := g.inputs[i].classes
		if len(classes) < 2 {
			continue
		}
		if shared == nil {
			shared = make([]int, len(g.inputs))
		}
		// An input with just the classes of the one before it shares nothing new.
		if i > 0 && slices.Equal(classes, g.inputs[i-1].classes) {
			continue
		}
		clear(shared)
		for _, c := range classes {
			for k := range c.members {
				other := c.members[k].input
				shared[other]++
				if other <= i || shared[other] != 2 || len(lists) == maxCompounds {
					continue
				}
				lacksOther := func(c *class) bool { return c.memberOf(other) == nil }
				list := slices.DeleteFunc(slices.Clone(classes), lacksOther)
				sameList := func(l []*class) bool { return slices.Equal(l, list) }
				if len(list) > 1 && !slices.ContainsFunc(lists, sameList) {
					lists = append(lists, list)
				}
			}
		}
	}
	slices.SortStableFunc(lists, func(a, b []*class) int { return cmp.Compare(len(a), len(b)) })
	first := len(g.classes)
	for i, list := range lists {
		c := g.newCompound(list)
		for k, smaller := range lists[:i] {
			if subset(smaller, list) {
				c.parts = append(c.parts, g.classes[first+k])
			}
		}
		g.classes = append(g.classes, c)
		g.link(c)
	}
	for _, c := range g.classes[first:] {
		for _, part := range c.parts {
			part.covered = part.covered || len(part.members) == len(c.members)
		}
	}
}

func (c *class) memberOf(input int) *member {
	for i := range c.members {
		if c.members[i].input == input {
			return &c.members[i]
		}
	}
	return nil
}

func (g *graph) newCompound(parts []*class) *class {
	c := &class{parts: slices.Clip(parts), members: make([]member, 0, 2)}
	for _, candidate := range parts[0].members {
		cols := make([]scalar.ColID, 0, len(parts))
		for _, part := range parts {
			if m := part.memberOf(candidate.input); m != nil {
				cols = append(cols, m.cols[0])
			}
		}
		if len(cols) == len(parts) && c.memberOf(candidate.input) == nil {
			c.members = append(c.members, g.newMember(cols))
		}
	}
	return c
}

// compoundDomain counts the combinations that the values of some columns are drawn from.
func compoundDomain(r *relation, cols []scalar.ColID) (domain float64, guessed bool) {
	origin := r.column(cols[0]).scan
	ordinals := make([]int, 0, 8)
	product, widest, kept := 1.0, 1.0, 1.0
	for _, id := range cols {
		c := r.column(id)
		product, widest, kept = product*c.domain, max(widest, c.domain), kept*c.kept
		ordinals = append(ordinals, c.ordinal)
		if c.scan != origin {
			origin = nil
		}
	}
	if origin == nil {
		return min(product, max(widest, r.Distinct(scalar.Cols(cols...)))), true
	}
	if origin.isKey(ordinals) {
		return max(1, origin.Rows()*kept, r.Distinct(scalar.Cols(cols...))), false
	}
	if key := origin.joinKey(ordinals); key != nil {
		return clamp(key.distinct*kept, 1, product), false
	}
	return clamp(origin.Rows()*kept, 1, product), true
}
