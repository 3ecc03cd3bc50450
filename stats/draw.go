package stats

import (
	"cmp"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

const (
	// evenSampleRows serve a table none of whose keys is skewed.
	evenSampleRows = 4096
	minSampleRows  = 512
	// sampleBytes is the space that one table's sample should fit in a file.
	sampleBytes = 200_000
)

// drawSample picks the table's sample from a pool of its rows, and returns where in the pool each row was.
// Rows are picked in proportion to their importance; nil makes all alike.
func (t *Table) drawSample(table *catalog.Table, pool [][]scalar.Value, importance []float64, seed uint64) []int {
	size := t.sampleSize()
	if importance == nil {
		size, importance = min(size, evenSampleRows), slices.Repeat([]float64{1}, len(pool))
	}
	picked, weights := stratify(importance, size/64, rand.New(rand.NewPCG(seed, 0)))
	t.sample = &sample{rows: len(picked), weights: weights}
	for i := range weights {
		weights[i] *= t.Rows / float64(len(pool))
	}
	t.sample.prepare()
	rows := make([][]scalar.Value, len(picked))
	for i, at := range picked {
		rows[i] = pool[at]
	}
	columns, ranks := make([]*Column, len(table.Columns)), make([][]uint16, len(table.Columns))
	for i, declared := range table.Columns {
		columns[i] = t.Columns[declared.Name]
		columns[i].sampled, ranks[i] = encodeColumn(rows, i)
	}
	relate(columns, ranks)
	return picked
}

func (s *sample) prepare() {
	var room [maxWords]uint64
	s.total = s.tally(s.all(room[:])).weight
}

// sampleSize returns the most rows whose ranks and values fit sampleBytes.
func (t *Table) sampleSize() int {
	size := maxSampleRows
	for ; size > minSampleRows; size -= minSampleRows {
		bytes := size * len(t.keys)
		for _, c := range t.Columns {
			values := min(int(c.Distinct), int(float64(size)*(1-c.NullFraction)))
			bytes += size*bits.Len(uint(values))/8 + values*c.valueBytes()
		}
		if bytes <= sampleBytes {
			break
		}
	}
	return size
}

// valueBytes guesses the space that a value takes in a sorted list.
func (c *Column) valueBytes() int {
	bytes := 0
	for _, bound := range c.Histogram {
		bytes += len(bound.Text())
	}
	return 2 + bytes*2/3/max(1, len(c.Histogram))
}

// stratify sorts the rows by importance and cuts them into strata of equal importance. From each it picks 64, evenly
// spaced but for chance, which therefore have one weight. The most important strata are taken whole.
func stratify(importance []float64, strata int, random *rand.Rand) (picked []int, weights []float64) {
	order, remaining := make([]int, len(importance)), 0.0
	for i := range order {
		order[i], remaining = i, remaining+importance[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	for ; len(order) > 0; strata-- {
		size, sum := 0, 0.0
		for most := len(order) - 64*(strata-1); size < len(order); size++ {
			if size >= 64 && (size >= most || strata > 1 && sum >= remaining/float64(strata)) {
				break
			}
			sum += importance[order[size]]
		}
		n := min(size, 64)
		for i := range n {
			at := (float64(i) + random.Float64()) * float64(size) / float64(n)
			picked = append(picked, order[min(int(at), size-1)])
		}
		weights, order, remaining = append(weights, float64(size)/float64(n)), order[size:], remaining-sum
	}
	return picked, weights
}

func encodeColumn(rows [][]scalar.Value, ordinal int) (*sampledColumn, []uint16) {
	runs, _ := countValues(rows, ordinal)
	c := &sampledColumn{values: make([]scalar.Value, len(runs))}
	for i, r := range runs {
		c.values[i] = r.value
	}
	words, ranks := wordsFor(len(rows)), make([]uint16, len(rows))
	c.planes = make([]uint64, words*c.rankBits())
	for i, row := range rows {
		rank := countBelow(len(c.values), c.valueAt, row[ordinal], false)
		ranks[i] = uint16(rank)
		for bit := 0; rank>>bit != 0; bit++ {
			c.planes[bit*words+i/64] |= uint64(rank>>bit&1) << (i % 64)
		}
	}
	for i, v := range c.values {
		c.values[i] = shorten(v)
	}
	return c, ranks
}

// relatedColumn says how many values a column has for each value of another, which has more.
type relatedColumn struct {
	other  *Column
	values float64
}

// maxRelated is the most columns of a table that are compared in pairs.
const maxRelated = 64

// relate finds the pairs of columns with far fewer combinations than chance would give them, as a city and its state.
func relate(columns []*Column, ranks [][]uint16) {
	order := make([]int, min(len(columns), maxRelated))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(columns[b].Distinct, columns[a].Distinct) })
	var seen []uint64
	for n, a := range order {
		rows, wide := float64(len(ranks[a])), len(columns[a].sampled.values)+1
		// Only values that recur in the sample show what goes with them.
		if float64(wide) > rows/2 {
			continue
		}
		for _, b := range order[n+1:] {
			narrow := len(columns[b].sampled.values) + 1
			seen = append(seen[:0], make([]uint64, wordsFor(wide*narrow))...)
			for row, rank := range ranks[a] {
				pair := int(rank)*narrow + int(ranks[b][row])
				seen[pair/64] |= 1 << (pair % 64)
			}
			pairs := 0
			for _, word := range seen {
				pairs += bits.OnesCount64(word)
			}
			values := max(1, float64(pairs)/float64(max(1, wide-1)))
			if byChance := -float64(narrow-1) * math.Expm1(-rows/float64(wide*narrow)); values < 0.7*byChance && float64(pairs) < rows/4 ||
				values < 1.05 && byChance > 1.3 {
				columns[b].related = append(columns[b].related, relatedColumn{columns[a], values})
			}
		}
	}
}

// valuesPer returns how many values c has for each of another column's, if that is known to be few. Either may be nil.
func (c *Column) valuesPer(other *Column) float64 {
	if c != nil {
		for _, r := range c.related {
			if r.other == other {
				return r.values
			}
		}
	}
	return maxRows
}
