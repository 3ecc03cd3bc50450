package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// maxCached is the most members of a class for which the factor of every subset is kept.
const maxCached = 10

// class is a set of columns that joins make equal. A compound class is several that the same inputs share, as the
// columns of one key do: its factor replaces the product of theirs.
type class struct {
	members []member
	// word has a bit for each input below 64 that has a member.
	word uint64
	// parts are the classes, simple or compound, that a compound one covers.
	parts []*class
	// covered says that a compound class has the same members, and so would only take this one's factor out again.
	covered bool
	// cache holds the factor for each subset of members, with zero for not yet known.
	cache      []float64
	room       [4]float64
	visit, met int
}

// member is a column of a class, or one input's columns of a compound class.
type member struct {
	input    int
	relation *relation
	cols     []scalar.ColID
	// column is the estimate of the only column, or nil.
	column *column
	// domain counts the values that the member's are drawn from, or bounds them if guessed is set.
	domain, logDomain float64
	guessed           bool
	// logPresent is the fraction of rows without a NULL.
	logPresent float64
	// key, unless nil, has the member's rows counted by bin. Their spread is worked out on first use.
	key    *joinKey
	spread *spread
}

func (g *graph) classOf(id scalar.ColID) *class {
	if i := g.equated.Of(id); i >= 0 {
		return g.classes[i]
	}
	return nil
}

func (g *graph) addClasses(equalities [][2]scalar.ColID) {
	g.equated = logical.ClassesOf(equalities)
	classes, columns := make([]class, g.equated.Len()), 0
	for i := range classes {
		columns += len(g.equated.Members(i))
	}
	members := make([]member, 0, columns)
	g.classes = make([]*class, 0, len(classes)+1)
	for i := range classes {
		cols := g.equated.Members(i)
		for k := range cols {
			members = append(members, g.newMember(cols[k:k+1]))
		}
		classes[i].members, g.classes = slices.Clip(members[len(members)-len(cols):]), append(g.classes, &classes[i])
		classes[i].boundGuesses()
	}
	g.linkClasses(columns)
}

// boundGuesses takes the members whose values are not counted to refer to the largest domain that is, as a foreign key
// does. That must hold in a set without that member too: a compound class divides by the factor of such a set.
func (c *class) boundGuesses() {
	var largest *member
	for i := range c.members {
		if m := &c.members[i]; !m.guessed && (largest == nil || m.domain > largest.domain) {
			largest = m
		}
	}
	for i := range c.members {
		if m := &c.members[i]; m.guessed && largest != nil {
			m.logDomain = min(m.logDomain, largest.logDomain)
		}
	}
}

// linkClasses lists each input's classes, in one allocation.
func (g *graph) linkClasses(columns int) {
	counts := make([]int, len(g.inputs))
	for _, c := range g.classes {
		for i := range c.members {
			counts[c.members[i].input]++
		}
	}
	links := make([]*class, columns)
	for i, n := range counts {
		g.inputs[i].classes, links = links[:0:n], links[n:]
	}
	for _, c := range g.classes {
		g.link(c)
	}
}

func (g *graph) link(c *class) {
	for i := range c.members {
		at := c.members[i].input
		if input := &g.inputs[at]; len(input.classes) == 0 || input.classes[len(input.classes)-1] != c {
			input.classes = append(input.classes, c)
		}
		c.word |= 1 << at
	}
}

// newMember describes columns of one input.
func (g *graph) newMember(cols []scalar.ColID) member {
	m := member{input: g.owner(cols[0]), cols: cols}
	m.relation = g.inputs[m.input].relation
	present := 1.0
	for _, id := range cols {
		present *= 1 - m.relation.column(id).nulls
	}
	if present < 1 {
		m.logPresent = logOf(present)
	}
	if len(cols) == 1 {
		m.column = m.relation.column(cols[0])
		m.domain, m.guessed = m.column.domain, m.column.guessed
	} else {
		m.domain, m.guessed = compoundDomain(m.relation, cols)
	}
	m.logDomain, m.key = math.Log(m.domain), binnedKey(m.relation, cols)
	// Bins do not tell which of them the few values are in that a filter picks by name.
	if m.key != nil && m.domain < min(fewKeys, m.key.distinct/2) {
		m.key = nil
	}
	return m
}

// logFactor returns what the class adds to the size of a set, beyond what its parts do.
func (c *class) logFactor(set joinorder.Set) float64 {
	if c.covered {
		return 0
	}
	if len(c.members) > maxCached {
		return c.computeFactor(set)
	}
	index := 0
	for i := range c.members {
		if set.Has(c.members[i].input) {
			index |= 1 << i
		}
	}
	if c.cache == nil {
		c.cache = c.room[:]
		if len(c.members) > 2 {
			c.cache = make([]float64, 1<<len(c.members))
		}
	}
	if c.cache[index] == 0 {
		c.cache[index] = cmp.Or(c.computeFactor(set), math.SmallestNonzeroFloat64)
	}
	return c.cache[index]
}

func (c *class) computeFactor(set joinorder.Set) float64 {
	present := presentMembers{members: c.members, set: set}
	sum := present.logSelectivity()
	if len(c.parts) > 0 {
		var inputs joinorder.Set
		for m := range present.all {
			inputs = inputs.With(m.input)
		}
		for _, part := range c.parts {
			sum -= part.logFactor(inputs)
		}
	}
	return sum
}
