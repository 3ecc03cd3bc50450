package stats

import (
	"math"
	"slices"

	"github.com/weir/weir/scalar"
)

func (c *Column) frequentAt(i int) scalar.Value { return c.Frequent[i].Value }

func (c *Column) boundAt(i int) scalar.Value { return c.Histogram[i] }

func sumFractions(list []Frequency) float64 {
	sum := 0.0
	for i := range list {
		sum += list[i].Fraction
	}
	return sum
}

// rest returns the fraction of rows, and the number of values, that are neither NULL nor frequent.
func (c *Column) rest(distinct float64) (fraction, values float64) {
	return max(0, 1-c.NullFraction-sumFractions(c.Frequent)), max(0, distinct-float64(len(c.Frequent)))
}

// measure returns the fraction of rows and the number of values in a span, given how many values there are in all.
func (c *Column) measure(s span, distinct float64) (fraction, values float64) {
	if s.isEmpty() {
		return 0, 0
	}
	c = c.sortedBy(s.by)
	from, to := s.within(len(c.Frequent), c.frequentAt)
	fraction, values = sumFractions(c.Frequent[from:to]), float64(to-from)
	point := s.isPoint()
	if point && to > from {
		return fraction, 1
	}
	restFraction, restValues := c.rest(distinct)
	share := 1 / max(1, restValues)
	if !point {
		share = c.restShare(s, share)
	}
	return fraction + restFraction*share, values + restValues*share
}

// sortedBy returns the column with its lists in the order of a comparator.
func (c *Column) sortedBy(by comparator) *Column {
	if by == (comparator{}) {
		return c
	}
	sorted := *c
	sorted.Frequent, sorted.Histogram = slices.Clone(c.Frequent), slices.Clone(c.Histogram)
	slices.SortFunc(sorted.Frequent, func(a, b Frequency) int { return by.compare(a.Value, b.Value) })
	slices.SortFunc(sorted.Histogram, by.compare)
	return &sorted
}

// restShare returns the share of the histogram that a span covers, where one value has the share each.
func (c *Column) restShare(s span, each float64) float64 {
	if len(c.Histogram) < 2 {
		return s.guess()
	}
	from, to := 0.0, 1.0
	if !s.low.IsNull() {
		from = c.shareBelow(s.by, s.low, s.lowOpen, each)
	}
	if !s.high.IsNull() {
		to = c.shareBelow(s.by, s.high, !s.highOpen, each)
	}
	// A span that seems to hold nothing may hold what was added since, or what interpolation misses.
	least := 0.1 / float64(max(len(c.Histogram), maxBuckets))
	if c.boundAt(0).Kind() != scalar.KindText {
		least = min(least, each)
	}
	return max(to-from, least)
}

func (s span) guess() float64 {
	switch {
	case s.low.IsNull() && s.high.IsNull():
		return 1
	case s.low.IsNull() || s.high.IsNull():
		return defaultInequality
	}
	return defaultRange
}

func (c *Column) shareBelow(by comparator, v scalar.Value, orEqual bool, each float64) float64 {
	n := len(c.Histogram)
	i := by.countBelow(n, c.boundAt, v, orEqual)
	switch i {
	case 0:
		return 0
	case n:
		return 1
	}
	within := 0.5 // a comparator gives no distances
	if by == (comparator{}) {
		within = interpolate(c.Histogram[i-1], v, c.Histogram[i])
	}
	share := (float64(i-1) + within) / float64(n-1) * (1 - each)
	if orEqual {
		share += each
	}
	return share
}

// interpolate returns where v lies between low and high, from 0 to 1.
func interpolate(low, v, high scalar.Value) float64 {
	a, x, b := low.Float(), v.Float(), high.Float()
	if v.Kind() == scalar.KindText {
		l, h, shared := low.Text(), high.Text(), 0
		for shared < min(len(l), len(h)) && l[shared] == h[shared] {
			shared++
		}
		a, x, b = textPosition(l, shared), textPosition(v.Text(), shared), textPosition(h, shared)
	}
	if position := (x - a) / (b - a); position >= 0 && position <= 1 {
		return position
	}
	return 0.5
}

// textPosition reads the bytes from an offset on as the digits of a fraction.
func textPosition(s string, from int) float64 {
	position, unit := 0.0, 1.0
	for i := from; i < min(len(s), from+6); i++ {
		unit /= 256
		position += float64(s[i]) * unit
	}
	return position
}

// extent returns the span from the least value to the greatest, which is unbounded if they are unknown.
func (c *Column) extent() span {
	var s span
	if n := len(c.Histogram); n > 0 {
		s.low, s.high = c.Histogram[0], c.Histogram[n-1]
	} else if float64(len(c.Frequent)) < c.Distinct {
		return s
	}
	if n := len(c.Frequent); n > 0 {
		if first := c.frequentAt(0); first.Compare(s.low) < 0 {
			s.low = first
		}
		if last := c.frequentAt(n - 1); s.high.IsNull() || last.Compare(s.high) > 0 {
			s.high = last
		}
	}
	return s
}

// points calls visit with about limit values that stand for all but NULL, and the fraction of rows of each.
func (c *Column) points(limit int, visit func(v scalar.Value, fraction float64)) {
	for i, step := 0, len(c.Frequent)/limit+1; i < len(c.Frequent); i += step {
		group := c.Frequent[i:min(i+step, len(c.Frequent))]
		visit(group[len(group)/2].Value, sumFractions(group))
	}
	rest, _ := c.rest(0)
	n := min(limit, len(c.Histogram))
	for i := range n {
		visit(c.Histogram[(2*i+1)*len(c.Histogram)/(2*n)], rest/float64(n))
	}
}

// bell is a normal distribution, which is all that is known of the values of an aggregate.
type bell struct {
	mean, deviation float64
	// whole says that the values are integers.
	whole bool
}

func (c *Column) bell() (bell, bool) {
	var total, sum, squares float64
	c.points(16, func(v scalar.Value, fraction float64) {
		x := v.Float()
		total, sum, squares = total+fraction, sum+fraction*x, squares+fraction*x*x
	})
	mean := sum / total
	b := bell{mean: mean, deviation: math.Sqrt(max(0, squares/total-mean*mean))}
	return b, b.deviation > 0 && !math.IsInf(b.deviation, 0)
}

func (b bell) share(s span) float64 {
	below := func(v scalar.Value, orEqual bool) float64 {
		x := v.Float()
		if b.whole && orEqual {
			x += 0.5
		} else if b.whole {
			x -= 0.5
		}
		return math.Erfc((b.mean-x)/(b.deviation*math.Sqrt2)) / 2
	}
	from, to := 0.0, 1.0
	if !s.low.IsNull() {
		from = below(s.low, s.lowOpen)
	}
	if !s.high.IsNull() {
		to = below(s.high, !s.highOpen)
	}
	// Real tails are heavier than normal ones.
	return max(to-from, 1e-3)
}
