package stats

import (
	"cmp"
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
	random := rand.New(rand.NewPCG(seed, 0))
	picked, weights := stratify(importance, size/64, random)
	t.sample = &sample{rows: len(picked), weights: weights}
	for i := range weights {
		weights[i] *= t.Rows / float64(len(pool))
	}
	t.sample.prepare()
	rows := make([][]scalar.Value, len(picked))
	for i, at := range picked {
		rows[i] = pool[at]
	}
	for i, declared := range table.Columns {
		t.Columns[declared.Name].sampled = encodeColumn(rows, i)
	}
	t.relate(table, pool, random)
	t.markOrdered(table)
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

func encodeColumn(rows [][]scalar.Value, ordinal int) *sampledColumn {
	runs, _ := countValues(rows, ordinal, comparator{})
	c := &sampledColumn{values: make([]scalar.Value, len(runs))}
	for i, r := range runs {
		c.values[i] = r.value
	}
	words := wordsFor(len(rows))
	c.planes = make([]uint64, words*c.rankBits())
	for i, row := range rows {
		rank := comparator{}.countBelow(len(c.values), c.valueAt, row[ordinal], false)
		for bit := 0; rank>>bit != 0; bit++ {
			c.planes[bit*words+i/64] |= uint64(rank>>bit&1) << (i % 64)
		}
	}
	for i, v := range c.values {
		c.values[i] = shorten(v)
	}
	return c
}
