package stats

import (
	"math"

	"github.com/weir/weir/joinorder"
)

// presentMembers are the members of a class that a set of inputs has.
type presentMembers struct {
	members []member
	set     joinorder.Set
	// only, unless nil, leaves out the members that are not binned in that domain.
	only *domain
}

func (p presentMembers) all(yield func(*member) bool) {
	for i := range p.members {
		m := &p.members[i]
		if p.set.Has(m.input) && (p.only == nil || m.key != nil && m.key.domain == p.only) && !yield(m) {
			return
		}
	}
}

func (p presentMembers) count() int {
	n := 0
	for range p.all {
		n++
	}
	return n
}

// logSelectivity returns the fraction of the members' cross product in which all are equal.
func (p presentMembers) logSelectivity() float64 {
	for m := range p.all {
		if m.key == nil {
			continue
		}
		binned := presentMembers{p.members, p.set, m.key.domain}
		switch n := binned.count(); {
		case n == p.count():
			return binned.logByBins()
		case n > 1:
			return binned.logByBins() + p.logByContainment() - binned.logByContainment()
		}
	}
	return p.logByContainment()
}

// logByContainment takes the values of a member with fewer to be among those of one with more. A member whose count is
// a guess is taken to refer to the largest known domain or, if there is none, to the smallest table.
func (p presentMembers) logByContainment() float64 {
	known, smallest, compound := -1.0, math.Inf(1), false
	for m := range p.all {
		compound = m.column == nil
		if !m.guessed {
			known = max(known, m.logDomain)
		}
		smallest = min(smallest, m.logDomain)
	}
	if known < 0 {
		known = smallest
		if compound {
			known = math.Inf(1)
		}
	}
	shared, partial := p.overlap()
	sum, least := 0.0, math.Inf(1)
	for m := range p.all {
		logDomain := min(m.logDomain, known)
		if partial {
			rows, values := m.within(shared)
			sum, logDomain = sum+logOf(rows), max(0, logDomain+logOf(values))
		}
		sum, least = sum+m.logPresent-logDomain, min(least, logDomain)
	}
	return sum + least
}

// overlap returns the range of values that all members have, and whether it leaves out much of any.
func (p presentMembers) overlap() (shared span, partial bool) {
	if len(p.members) > maxCached && p.count() > maxCached {
		return shared, false
	}
	widest := 0.0
	for m := range p.all {
		if m.column == nil || m.guessed || m.column.values == nil {
			return shared, false
		}
		extent := m.column.extent()
		if extent.low.IsNull() || extent.high.IsNull() {
			return shared, false
		}
		shared, widest = shared.intersect(extent), max(widest, extent.high.Float()-extent.low.Float())
	}
	return shared, shared.high.Float()-shared.low.Float() < 0.9*widest
}

// within returns the fractions of the member's rows and of its values that lie in a span. The rows that a filter has
// left of a key are taken to lie there as far as they fit: a query asks a calendar for days on which there are facts.
func (m *member) within(s span) (rows, values float64) {
	c := m.column
	rows, values = c.measure(s)
	rows, values = clamp(rows/(1-c.nulls), 1/c.domain, 1), clamp(values, 1, c.domain)/c.domain
	if kept := m.relation.Rows() / c.domain; kept < 1 && c.isKey() {
		rows = min(1, rows/kept)
	}
	return rows, values
}
