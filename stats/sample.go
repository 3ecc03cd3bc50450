package stats

import (
	"math/bits"

	"github.com/weir/weir/scalar"
)

const (
	maxSampleRows = 8192
	maxWords      = maxSampleRows / 64
)

// sample is some rows of a table, stored by column in the table's Columns.
type sample struct {
	rows int
	// weights says, for each 64 rows, how many of the table's each stands for.
	weights []float64
	total   float64
}

// bitmap has a bit for each row of a sample.
type bitmap []uint64

// sampledColumn holds a column of a sample as ranks, sliced by bit, so that a comparison tests 64 rows at a time.
type sampledColumn struct {
	// values are the distinct ones in ascending order, without NULL, whose rank is one past the last.
	values []scalar.Value
	// planes holds one bitmap for each bit of the ranks, the lowest first.
	planes []uint64
}

func wordsFor(rows int) int { return (rows + 63) / 64 }

// all fills room with every row of the sample.
func (s *sample) all(room []uint64) bitmap {
	b := bitmap(room[:len(s.weights)])
	for i := range b {
		b[i] = ^uint64(0)
	}
	b[len(b)-1] >>= (64 - s.rows%64) % 64
	return b
}

// tally is some rows of a sample: how many they are, and how many of the table's they stand for.
type tally struct {
	rows   int
	weight float64
}

func (s *sample) tally(b bitmap) tally {
	var t tally
	for i, word := range b {
		n := bits.OnesCount64(word)
		t.rows, t.weight = t.rows+n, t.weight+float64(n)*s.weights[i]
	}
	return t
}

func (c *sampledColumn) valueAt(i int) scalar.Value { return c.values[i] }

func (c *sampledColumn) rankBits() int { return bits.Len(uint(len(c.values))) }

func (c *sampledColumn) rank(row, words int) int {
	rank, shift := 0, uint(row%64)
	for i, bit := row/64, 0; i < len(c.planes); i, bit = i+words, bit+1 {
		rank |= int(c.planes[i]>>shift&1) << (bit & 63)
	}
	return rank
}

func (c *sampledColumn) value(row, words int) scalar.Value {
	if rank := c.rank(row, words); rank < len(c.values) {
		return c.values[rank]
	}
	return scalar.Null
}

// keepRanks clears the rows of b whose rank is not from from up to, but without, to.
func (c *sampledColumn) keepRanks(b bitmap, from, to int) {
	switch {
	case from >= to:
		clear(b)
	case to == from+1:
		c.keepRank(b, from)
	default:
		if from > 0 {
			c.keepSide(b, from, 0)
		}
		if to <= len(c.values) {
			c.keepSide(b, to, ^uint64(0))
		}
	}
}

func (c *sampledColumn) keepRank(b bitmap, rank int) {
	for bit := range c.rankBits() {
		flip := uint64(rank>>bit&1) - 1
		for i, word := range c.planes[bit*len(b):][:len(b)] {
			b[i] &= word ^ flip
		}
	}
}

// keepSide keeps the rows whose rank is at least the given one, which is not zero, or the others if flip is all ones.
func (c *sampledColumn) keepSide(b bitmap, rank int, flip uint64) {
	var room [maxWords]uint64
	atLeast, lowest := room[:len(b)], bits.TrailingZeros(uint(rank))
	copy(atLeast, c.planes[lowest*len(b):])
	for bit := lowest + 1; bit < c.rankBits(); bit++ {
		plane := c.planes[bit*len(b):][:len(atLeast)]
		if rank>>bit&1 == 1 {
			for i, word := range plane {
				atLeast[i] &= word
			}
		} else {
			for i, word := range plane {
				atLeast[i] |= word
			}
		}
	}
	for i, word := range atLeast {
		b[i] &= word ^ flip
	}
}

// union keeps the rows of b that any of n tests keeps.
func (b bitmap) union(n int, keep func(i int, b bitmap), scratch *bitmaps) {
	found, arm := scratch.get(len(b)), scratch.get(len(b))
	clear(found)
	for i := range n {
		copy(arm, b)
		keep(i, arm)
		for k, word := range arm {
			found[k] |= word
		}
	}
	copy(b, found)
	scratch.put(found, arm)
}

// bitmaps recycles the working space of one query.
type bitmaps []bitmap

func (s *bitmaps) get(words int) bitmap {
	n := len(*s)
	if n == 0 {
		return make(bitmap, words, maxWords)
	}
	b := (*s)[n-1]
	*s = (*s)[:n-1]
	return b[:words]
}

func (s *bitmaps) put(free ...bitmap) { *s = append(*s, free...) }
