package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/weir/weir/joinorder"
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

type equatedColumn struct {
	id     [1]scalar.ColID
	parent int
	size   int
	class  *class
}

func (g *graph) findEquated(id scalar.ColID) (int, bool) {
	return slices.BinarySearchFunc(g.equated, id, func(e equatedColumn, id scalar.ColID) int { return cmp.Compare(e.id[0], id) })
}

func (g *graph) classOf(id scalar.ColID) *class {
	if i, ok := g.findEquated(id); ok {
		return g.equated[i].class
	}
	return nil
}

func (g *graph) root(i int) *equatedColumn {
	for g.equated[i].parent != i {
		i = g.equated[i].parent
	}
	return &g.equated[i]
}

// addClasses groups the columns by union and find.
func (g *graph) addClasses(equalities [][2]scalar.ColID) {
	ids := make([]scalar.ColID, 0, 32)
	for _, pair := range equalities {
		ids = append(ids, pair[0], pair[1])
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	g.equated = make([]equatedColumn, len(ids))
	for i, id := range ids {
		g.equated[i] = equatedColumn{id: [1]scalar.ColID{id}, parent: i, size: 1}
	}
	count := len(ids)
	for _, pair := range equalities {
		i, _ := slices.BinarySearch(ids, pair[0])
		k, _ := slices.BinarySearch(ids, pair[1])
		if a, b := g.root(i), g.root(k); a != b {
			if a.size < b.size {
				a, b = b, a
			}
			b.parent, a.size, count = a.parent, a.size+b.size, count-1
		}
	}
	classes, members := make([]class, count), make([]member, len(ids))
	g.classes = make([]*class, 0, count+1)
	for i := range g.equated {
		root, e := g.root(i), &g.equated[i]
		if root.class == nil {
			root.class = &classes[len(g.classes)]
			root.class.members, members = members[:0:root.size], members[root.size:]
			g.classes = append(g.classes, root.class)
		}
		e.class = root.class
		e.class.members = append(e.class.members, g.newMember(e.id[:]))
	}
	g.linkClasses()
}

// linkClasses lists each input's classes, in one allocation.
func (g *graph) linkClasses() {
	counts := make([]int, len(g.inputs))
	for _, c := range g.classes {
		for i := range c.members {
			counts[c.members[i].input]++
		}
	}
	links := make([]*class, len(g.equated))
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
		if c.cache = c.room[:]; len(c.members) > 2 {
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
