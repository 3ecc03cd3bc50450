package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/emirpasic/gods/trees/binaryheap"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/weir/weir/scalar"
)

// point is a value of a join key as the division into bins sees it.
type point struct {
	*KeyValue
	// features are the logarithm of its rows in each table, and its place in time.
	features []float64
	// weight is its share of the tables' rows.
	weight float64
}

// cell is the points of one bin, with the best way to split it.
type cell struct {
	bin       int
	points    []point
	feature   int
	threshold float64
	gain      float64
}

// divide makes the domain of some keys, by splitting in two, again and again, the bin whose values differ the most.
func divide(values []KeyValue, degrees []Degrees, keys []analyzedKey) {
	d := &domain{parents: make([]uint8, restBin+1, maxBins)}
	cells := binaryheap.NewWith(func(a, b any) int {
		x, y := a.(*cell), b.(*cell)
		return cmp.Or(cmp.Compare(y.gain, x.gain), cmp.Compare(x.bin, y.bin))
	})
	cells.Push(newCell(0, pointsOf(values, degrees)))
	for len(d.parents) < maxBins {
		top, _ := cells.Peek()
		c := top.(*cell)
		if c.gain <= 1e-12 {
			break
		}
		cells.Pop()
		n := c.partition()
		cells.Push(newCell(c.bin, c.points[:n]), newCell(len(d.parents), c.points[n:]))
		d.parents = append(d.parents, uint8(c.bin))
	}
	d.keys = make([]float64, len(d.parents))
	bins := make(map[scalar.Hash]uint8, len(values))
	for i := range keys {
		keys[i].domain, keys[i].bins, keys[i].rows = d, bins, make([]float64, len(d.keys))
	}
	for _, c := range cells.Values() {
		c.(*cell).count(keys)
	}
	countRest(values, degrees, keys)
	setPulls(keys)
}

func pointsOf(values []KeyValue, degrees []Degrees) []point {
	const absent = 0.3 // sets no rows about as far from one as one is from five
	width := len(degrees) + 1
	points, features := make([]point, len(values)), make([]float64, len(values)*width)
	var trends, weights []float64
	for i := range values {
		p := point{KeyValue: &values[i], features: features[i*width:][:width]}
		for k, rows := range p.Rows {
			p.features[k] = math.Log(rows + absent)
			p.weight += rows / max(1, degrees[k].Rows)
		}
		if at := slices.IndexFunc(p.Value, isOrdinal); at >= 0 {
			p.Trend = p.Value[at].Float()
		}
		points[i] = p
		if !math.IsNaN(p.Trend - p.Trend) {
			trends, weights = append(trends, p.Trend), append(weights, p.weight)
		}
	}
	mean, deviation := stat.PopMeanStdDev(trends, weights)
	for _, p := range points {
		if z := (p.Trend - mean) / deviation; !math.IsNaN(z - z) {
			p.features[width-1] = z
		}
	}
	return points
}

func isOrdinal(v scalar.Value) bool { return v.Kind() != scalar.KindText }

// newCell tries a split at the mean of each feature, and keeps the one that removes the most variance from all.
func newCell(bin int, points []point) *cell {
	c := &cell{bin: bin, points: points}
	if len(points) < 2 {
		return c
	}
	width, weight := len(points[0].features), 0.0
	mean, below := make([]float64, width), make([]float64, width)
	for _, p := range points {
		floats.AddScaled(mean, p.weight, p.features)
		weight += p.weight
	}
	floats.Scale(1/weight, mean)
	for feature, threshold := range mean {
		clear(below)
		n, share := 0, 0.0
		for i := range points {
			if p := &points[i]; p.features[feature] < threshold {
				floats.AddScaled(below, p.weight, p.features)
				n, share = n+1, share+p.weight
			}
		}
		if n == 0 || n == len(points) {
			continue
		}
		floats.AddScaled(below, -share, mean)
		if gain := floats.Dot(below, below) * weight / (share * (weight - share)); gain > c.gain {
			c.feature, c.threshold, c.gain = feature, threshold, gain
		}
	}
	return c
}

// partition moves the points below the threshold to the front, and returns how many they are.
func (c *cell) partition() int {
	n := 0
	for i, p := range c.points {
		if p.features[c.feature] < c.threshold {
			c.points[i], c.points[n] = c.points[n], p
			n++
		}
	}
	return n
}

func (c *cell) count(keys []analyzedKey) {
	keys[0].domain.keys[c.bin] = float64(len(c.points))
	for _, p := range c.points {
		var hash scalar.Hash
		for _, v := range p.Value {
			hash = hash.Add(uint64(v.Hash()))
		}
		keys[0].bins[hash] = uint8(c.bin)
		for i, rows := range p.Rows {
			keys[i].rows[c.bin] += rows
		}
	}
}

// countRest gives the rows and values that were not listed to a bin of their own.
func countRest(values []KeyValue, degrees []Degrees, keys []analyzedKey) {
	for i, d := range degrees {
		for _, v := range values {
			d.Values, d.Rows = d.Values-min(1, v.Rows[i]), d.Rows-v.Rows[i]
		}
		rest := &keys[i].domain.keys[restBin]
		keys[i].rows[restBin], *rest = max(0, d.Rows), max(*rest, d.Values)
	}
}

// setPulls adds up, for a value in each bin, its share of the rows of the other tables.
func setPulls(keys []analyzedKey) {
	for i := range keys {
		keys[i].pull = make([]float64, len(keys[i].rows))
		for k, other := range keys {
			for bin, rows := range other.rows {
				if k != i && rows > 0 {
					keys[i].pull[bin] += rows / max(1, other.filled) / max(1, other.domain.keys[bin])
				}
			}
		}
	}
}
