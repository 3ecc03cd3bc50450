package stats

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/weir/weir/scalar"
)

// The kinds in a file that are not those of scalar.
const (
	// mixedKinds heads a list in which each value has its own kind.
	mixedKinds = 254
	// longDecimal is a decimal that is written as text.
	longDecimal = 253
)

// maxShared is the most bytes that a text takes over from the one before it.
const maxShared = 15

// writer encodes the body of a file, which docs/statistics.md describes.
type writer struct {
	data    []byte
	domains map[*domain]int
}

func (w *writer) count(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

func (w *writer) float(x float64) {
	w.data = binary.LittleEndian.AppendUint64(w.data, math.Float64bits(x))
}

func (w *writer) text(s string) {
	w.count(len(s))
	w.data = append(w.data, s...)
}

func (w *writer) counts(list []float64) {
	for _, n := range list {
		w.count(int(n))
	}
}

func (w *writer) set(s *Set) {
	w.domains = map[*domain]int{}
	w.count(len(s.tables))
	for _, name := range s.Names() {
		w.text(name.Schema)
		w.text(name.Name)
		w.table(s.tables[name])
	}
}

func (w *writer) table(t *Table) {
	w.float(t.Rows)
	w.text(t.Verified)
	if t.sample == nil {
		w.count(0)
	} else {
		w.count(t.sample.rows)
		for _, weight := range t.sample.weights {
			w.float(weight)
		}
	}
	names := slices.Sorted(maps.Keys(t.Columns))
	w.count(len(names))
	positions := map[*Column]int{}
	for i, name := range names {
		w.text(name)
		w.column(t.Columns[name], t.sample != nil)
		positions[t.Columns[name]] = i
	}
	for _, name := range names {
		related := slices.DeleteFunc(slices.Clone(t.Columns[name].related), func(r relatedColumn) bool {
			_, ok := positions[r.other]
			return !ok
		})
		w.count(len(related))
		for _, r := range related {
			w.count(positions[r.other])
			w.float(r.values)
		}
	}
	w.count(len(t.keys))
	for _, key := range t.keys {
		w.key(key)
	}
}

func (w *writer) column(c *Column, hasSample bool) {
	w.count(int(c.kind))
	w.float(c.Distinct)
	w.float(c.NullFraction)
	w.frequencies(c.Frequent)
	w.values(c.Histogram)
	w.frequencies(c.Terms)
	if c.sampled == nil || !hasSample {
		w.count(0)
		return
	}
	if c.ordered {
		w.count(2)
	} else {
		w.count(1)
	}
	w.values(c.sampled.values)
	for _, word := range c.sampled.planes {
		w.data = binary.LittleEndian.AppendUint64(w.data, word)
	}
}

func (w *writer) frequencies(list []Frequency) {
	values := make([]scalar.Value, len(list))
	for i, f := range list {
		values[i] = f.Value
	}
	w.values(values)
	for _, f := range list {
		w.data = binary.LittleEndian.AppendUint32(w.data, math.Float32bits(float32(f.Fraction)))
	}
}

func (w *writer) key(k *joinKey) {
	w.count(len(k.columns))
	for _, name := range k.columns {
		w.text(name)
	}
	w.float(k.distinct)
	if k.domain == nil {
		w.count(0)
		return
	}
	number, known := w.domains[k.domain]
	if !known {
		number = len(w.domains) + 1
		w.domains[k.domain] = number
	}
	w.count(number)
	if !known {
		w.text(string(k.domain.parents))
		w.counts(k.domain.keys)
	}
	w.counts(k.rows)
	w.data = append(w.data, k.sampled...)
}

func kindInFile(v scalar.Value) int {
	if _, _, short := v.Decimal(); v.Kind() == scalar.KindDecimal && !short {
		return longDecimal
	}
	return int(v.Kind())
}

func (w *writer) values(list []scalar.Value) {
	w.count(len(list))
	if len(list) == 0 {
		return
	}
	kind := kindInFile(list[0])
	if slices.ContainsFunc(list, func(v scalar.Value) bool { return v.IsNull() || kindInFile(v) != kind }) {
		kind = mixedKinds
	}
	w.count(kind)
	var last scalar.Value
	for _, v := range list {
		if kind == mixedKinds {
			w.count(kindInFile(v))
			last = scalar.Null
		}
		w.value(v, last)
		last = v
	}
}

// value writes how v differs from the value before it.
func (w *writer) value(v, last scalar.Value) {
	switch kindInFile(v) {
	case int(scalar.KindUnknown):
	case int(scalar.KindText):
		text, before, shared := v.Text(), last.Text(), 0
		for shared < min(len(text), len(before), maxShared) && text[shared] == before[shared] {
			shared++
		}
		w.count((len(text)-shared)*(maxShared+1) + shared)
		w.data = append(w.data, text[shared:]...)
	case int(scalar.KindReal), int(scalar.KindDouble):
		w.float(v.Float())
	case int(scalar.KindInterval), longDecimal:
		w.text(v.String())
	case int(scalar.KindDecimal):
		_, scale, _ := v.Decimal()
		w.count(scale)
		fallthrough
	default:
		w.data = binary.AppendVarint(w.data, v.Int()-last.Int())
	}
}
