package stats

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/weir/weir/scalar"
)

const (
	maxBins = 256
	// nullBin has the rows with a NULL in the key, and restBin the keys that were too light to be listed.
	nullBin = 1
	restBin = 2
	fewKeys = 32
)

// domain is the values of a join key, in all tables that have it, divided into bins. The keys of one bin have about the
// same number of rows in each table, so that a join is a sum over bins in which none is skewed.
type domain struct {
	// keys counts each bin's values.
	keys []float64
	// parents says from which earlier bin each was split off.
	parents []uint8
}

// joinKey is some columns of a table that joins are likely to equate.
type joinKey struct {
	columns []string
	// distinct counts the combinations without a NULL.
	distinct float64
	// domain is nil if all values are about equally frequent in every table. The rest is then unset too.
	domain *domain
	// rows counts the table's rows in each bin, and sampled is the bin of each row of its sample.
	rows    []float64
	sampled []uint8

	// whole is the spread of the unfiltered table, and weights is what the sample's rows in each bin stand for.
	whole   spread
	weights []float64
	// splits has the two parts of each split: the bin that was split off, and what remained of its parent.
	splits [][2]splitPart
}

// splitPart is the rows of a sample in one part of a domain.
type splitPart struct {
	weight float64
	// doubt is the number of rows that each sampled one stands for besides itself.
	doubt float64
}

// prepare works out what estimates need of a key beyond what is stored.
func (k *joinKey) prepare(s *sample) {
	n := len(k.rows)
	k.weights, k.splits = make([]float64, n), make([][2]splitPart, n)
	counts := make([]float64, n)
	for row, bin := range k.sampled {
		k.weights[bin] += s.weights[row/64]
		counts[bin]++
	}
	weights := slices.Clone(k.weights)
	part := func(bin int) splitPart {
		return splitPart{weights[bin], max(1e-3, weights[bin]/max(1, counts[bin])-1)}
	}
	for bin := n - 1; bin > 0; bin-- {
		parent := int(k.domain.parents[bin])
		k.splits[bin] = [2]splitPart{part(bin), part(parent)}
		weights[parent], counts[parent] = weights[parent]+weights[bin], counts[parent]+counts[bin]
	}
	k.whole = spread{key: k, keys: k.domain.keys, density: slices.Clone(k.rows)}
	k.whole.normalize()
}

// spread is how the rows of a filtered table fall into the bins of a key.
type spread struct {
	key *joinKey
	// keys counts the values in each bin that conditions on the key's own columns leave.
	keys []float64
	// density is the fraction of the rows that one such value has.
	density []float64
}

// normalize turns density from rows in each bin into what it should be.
func (s *spread) normalize() {
	total := 1e-300
	for _, rows := range s.density {
		total += rows
	}
	for bin, keys := range s.keys {
		if keys > 0 {
			s.density[bin] /= total * keys
		} else {
			s.density[bin] = 0
		}
	}
}

// rates sets, for each bin, the fraction of its rows that pass. Few sampled rows say little of one bin, so each split
// starts from the rate of the part that it divides, and departs from it as far as its own rows bear out.
func (k *joinKey) rates(out []float64, s *sample, passing bitmap) {
	var passed, remained [maxBins]float64
	k.addUp(&passed, s, passing)
	parents := k.domain.parents
	for bin := len(out) - 1; bin > 0; bin-- {
		remained[bin] = passed[parents[bin]]
		passed[parents[bin]] += passed[bin]
	}
	out[0] = max(passed[0]/s.total, 1e-9)
	for bin := 1; bin < len(out); bin++ {
		rate, parts := out[parents[bin]], &k.splits[bin]
		out[bin], out[parents[bin]] = parts[0].rate(passed[bin], rate), parts[1].rate(remained[bin], rate)
	}
}

func (p splitPart) rate(passed, prior float64) float64 {
	return prior * (max(passed, 0) + p.doubt) / (p.weight*prior + p.doubt)
}

// addUp sums the weights of the passing rows by bin, or subtracts those of the others where they are fewer.
func (k *joinKey) addUp(sums *[maxBins]float64, s *sample, passing bitmap) {
	flip, sign := uint64(0), 1.0
	if s.tally(passing).rows > s.rows/2 {
		flip, sign = ^flip, -1
		copy(sums[:], k.weights)
	}
	for i, word := range passing {
		bins, weight := k.sampled[i*64:], sign*s.weights[i]
		word ^= flip
		if len(bins) < 64 {
			word &= 1<<len(bins) - 1
		}
		for ; word != 0; word &= word - 1 {
			sums[bins[bits.TrailingZeros64(word)]] += weight
		}
	}
}

// stored returns the scan whose rows r has, and the filter that they have passed, if any. Otherwise the scan is nil.
func stored(r *relation) (*scan, *filter) {
	switch m := r.model.(type) {
	case *scan:
		return m, nil
	case *project:
		return stored(m.input)
	case *union:
		if len(m.inputs) == 1 {
			return stored(m.inputs[0])
		}
	case *filter:
		if s, ok := m.input.model.(*scan); ok {
			return s, m
		}
	}
	return nil, nil
}

// binnedKey returns the join key on some columns of a stored relation, if it has bins.
func binnedKey(r *relation, cols []scalar.ColID) *joinKey {
	s, _ := stored(r)
	if s == nil || s.sample() == nil || !s.table.skewed() {
		return nil
	}
	ordinals := make([]int, 0, 8)
	for _, id := range cols {
		c := r.column(id)
		if c.scan != s {
			return nil
		}
		ordinals = append(ordinals, c.ordinal)
	}
	if key := s.joinKey(ordinals); key != nil && key.domain != nil {
		return key
	}
	return nil
}

func (t *Table) skewed() bool {
	return slices.ContainsFunc(t.keys, func(k *joinKey) bool { return k.domain != nil })
}

func (m *member) spreadOverBins() *spread {
	if m.spread == nil {
		m.spread = &m.key.whole
		if s, f := stored(m.relation); f != nil {
			m.spread = f.spreadOver(m.key, s)
		}
	}
	return m.spread
}

func (f *filter) spreadOver(key *joinKey, s *scan) *spread {
	for _, known := range f.spreads {
		if known.key == key {
			return known
		}
	}
	out := &spread{key: key, keys: key.domain.keys, density: make([]float64, len(key.rows))}
	key.rates(out.density, s.sample(), f.passingRows(s))
	for bin, rows := range key.rows {
		out.density[bin] *= rows
	}
	f.narrowKeys(out, s)
	out.normalize()
	f.spreads = append(f.spreads, out)
	return out
}

// narrowKeys takes out the values that conditions on the key itself reject. Normalization copies such a condition to
// every table that is joined on the key, and it must count only once.
func (f *filter) narrowKeys(out *spread, s *scan) {
	var passing bitmap
	onKey := func(id scalar.ColID) bool {
		return slices.Contains(out.key.columns, s.op.Table.Columns[s.column(id).ordinal].Name)
	}
	for _, cond := range f.conds {
		if id := cond.Cols().First(); readsOnly(cond, id) && s.ranges(cond) <= maxRanges && onKey(id) {
			if passing == nil {
				passing = s.sample().all(f.est.scratch.get(len(s.sample().weights)))
			}
			s.keep(passing, cond, true)
		}
	}
	// What the passing rows cannot show thins out all bins alike.
	shown, thinning := passing != nil && s.sample().tally(passing).rows > 0, 1.0
	for i := range f.restrictions {
		if r := &f.restrictions[i]; onKey(r.col) && shown {
			thinning *= cmp.Or(r.evaluated, 1)
		} else if onKey(r.col) {
			thinning *= r.share
		}
	}
	if shown || thinning < 1 {
		out.keys = slices.Repeat([]float64{1}, len(out.keys))
		if shown {
			out.key.rates(out.keys, s.sample(), passing)
		}
		for bin, keys := range out.key.domain.keys {
			out.keys[bin] *= keys * thinning
		}
	}
	if passing != nil {
		f.est.scratch.put(passing)
	}
}

// logByBins sums, over the bins, the keys that all members may have times the share of each member's rows that one has.
func (p presentMembers) logByBins() float64 {
	var keysRoom, productRoom [maxBins]float64
	keys, product := keysRoom[:copy(keysRoom[:], p.only.keys)], productRoom[:0]
	for m := range p.all {
		s := m.spreadOverBins()
		if len(product) == 0 {
			product = append(product, s.density...)
		} else {
			for bin, density := range s.density[:len(product)] {
				product[bin] *= density
			}
		}
		if &s.keys[0] != &p.only.keys[0] {
			for bin, n := range s.keys[:len(keys)] {
				if n < keys[bin] {
					keys[bin] = n
				}
			}
		}
	}
	sum := 0.0
	for bin, n := range keys {
		sum += n * product[bin]
	}
	if sum == 0 && p.count() <= maxCached {
		return logOf(0)
	}
	// The product of very many members may leave the range of a float.
	if !(sum > 1e-290 && sum < maxRows) {
		return p.logByContainment()
	}
	return math.Log(sum)
}

// matchedByBins returns the fraction of probe's rows whose key is among the given number of rows that spread like
// build's.
func matchedByBins(probe, build *member, rows float64) float64 {
	p, b, matched := probe.spreadOverBins(), build.spreadOverBins(), 0.0
	for bin, keys := range build.key.domain.keys {
		stored := build.key.rows[bin] / keys
		if keys == 0 || stored == 0 {
			continue
		}
		// A key has its stored rows, or one with that chance, and each passes at the bin's rate.
		rate := min(1, rows*b.density[bin]/stored)
		others := max(0, stored-1) * rate
		found := min(1, stored) * (1 - (1-rate)/(1+others+others*others/2))
		matched += min(p.keys[bin], b.keys[bin]) * p.density[bin] * found
	}
	return min(1, matched)
}
