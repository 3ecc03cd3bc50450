package stats

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// maxScale is the most digits that a decimal has after its point.
const maxScale = 16383

// reader decodes what a writer wrote. After its first error it yields zeros. It allocates for no more items than the
// rest of the data could hold.
type reader struct {
	data    []byte
	err     error
	domains []*domain
}

func (r *reader) check(ok bool, what string) bool {
	if !ok && r.err == nil {
		r.data, r.err = nil, fmt.Errorf("%w: %s is not valid", ErrDamaged, what)
	}
	return r.err == nil
}

func (r *reader) bytes(n int) []byte {
	if !r.check(n <= len(r.data), "a length") {
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) count(most int) int {
	n, size := binary.Uvarint(r.data)
	if !r.check(size > 0 && n <= uint64(most), "a count") {
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

// length reads the length of a list whose items take at least the given number of bytes.
func (r *reader) length(each int) int { return r.count(len(r.data) / each) }

func (r *reader) text() string { return string(r.bytes(r.length(1))) }

func (r *reader) word() uint64 {
	if b := r.bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

func (r *reader) float(low, high float64) float64 {
	x := math.Float64frombits(r.word())
	r.check(x >= low && x <= high, "a number")
	return x
}

func (r *reader) counts(n int) []float64 {
	list := make([]float64, n)
	for i := range list {
		list[i] = float64(r.count(math.MaxInt))
	}
	return list
}

func (r *reader) set() Set {
	s := Set{tables: map[catalog.Name]*Table{}}
	for n := r.length(14); n > 0 && r.err == nil; n-- {
		name := catalog.Name{Schema: r.text(), Name: r.text()}
		s.tables[name] = r.table()
	}
	return s
}

func (r *reader) table() *Table {
	t := &Table{Rows: r.float(0, maxRows), Verified: r.text(), Columns: map[string]*Column{}}
	if rows := r.count(maxSampleRows); rows > 0 {
		t.sample = &sample{rows: rows}
		for range wordsFor(rows) {
			t.sample.weights = append(t.sample.weights, r.float(1e-9, maxRows))
		}
		t.sample.prepare()
	}
	columns := make([]*Column, r.length(22))
	for i := 0; i < len(columns) && r.err == nil; i++ {
		name := r.text()
		columns[i] = r.column(t.sample)
		t.Columns[name] = columns[i]
	}
	for _, c := range columns {
		for n := r.count(maxRelated); n > 0 && r.err == nil; n-- {
			c.related = append(c.related, relatedColumn{columns[r.count(len(columns)-1)], r.float(1, maxRows)})
		}
	}
	for n := r.length(10); n > 0 && r.err == nil; n-- {
		t.keys = append(t.keys, r.key(t.sample))
	}
	return t
}

func (r *reader) column(s *sample) *Column {
	c := &Column{
		kind:         scalar.Kind(r.count(int(scalar.KindOpaque))),
		Distinct:     r.float(0, maxRows),
		NullFraction: r.float(0, 1),
	}
	c.Frequent, c.Histogram, c.Terms = r.frequencies(), r.values(), r.frequencies()
	form := r.count(2)
	if form == 0 || !r.check(s != nil, "a sample") {
		return c
	}
	c.sampled, c.ordered = &sampledColumn{values: r.values()}, form == 2
	planes := r.bytes(8 * len(s.weights) * c.sampled.rankBits())
	c.sampled.planes = make([]uint64, len(planes)/8)
	for i := range c.sampled.planes {
		c.sampled.planes[i] = binary.LittleEndian.Uint64(planes[8*i:])
	}
	return c
}

func (r *reader) frequencies() []Frequency {
	values := r.values()
	fractions := r.bytes(4 * len(values))
	if len(fractions) == 0 {
		return nil
	}
	list := make([]Frequency, len(values))
	for i, v := range values {
		list[i] = Frequency{v, float64(math.Float32frombits(binary.LittleEndian.Uint32(fractions[4*i:])))}
		r.check(list[i].Fraction >= 0 && list[i].Fraction <= 1, "a fraction")
	}
	return list
}

func (r *reader) key(s *sample) *joinKey {
	k := &joinKey{}
	for n := r.count(maxKeyColumns); n > 0; n-- {
		k.columns = append(k.columns, r.text())
	}
	k.distinct = r.float(0, maxRows)
	number := r.count(len(r.domains) + 1)
	if number == 0 || !r.check(s != nil, "a key") {
		return k
	}
	if number > len(r.domains) {
		r.domains = append(r.domains, r.domain())
	}
	k.domain = r.domains[number-1]
	k.rows, k.sampled = r.counts(len(k.domain.keys)), slices.Clone(r.bytes(s.rows))
	if r.err == nil && r.check(int(slices.Max(k.sampled)) < len(k.rows), "a bin") {
		k.prepare(s)
	}
	return k
}

func (r *reader) domain() *domain {
	d := &domain{parents: slices.Clone(r.bytes(r.count(maxBins)))}
	r.check(len(d.parents) > restBin, "a domain")
	for bin, parent := range d.parents {
		r.check(int(parent) < max(bin, 1), "a domain")
	}
	d.keys = r.counts(len(d.parents))
	return d
}

func (r *reader) values() []scalar.Value {
	n := r.length(1)
	if n == 0 {
		return nil
	}
	list, kind := make([]scalar.Value, n), r.count(mixedKinds)
	r.check(kind != int(scalar.KindUnknown), "a type")
	var last scalar.Value
	for i := 0; i < n && r.err == nil; i++ {
		if kind == mixedKinds {
			list[i] = r.value(r.count(longDecimal), scalar.Null)
		} else {
			list[i] = r.value(kind, last)
		}
		last = list[i]
	}
	return list
}

func (r *reader) value(kind int, last scalar.Value) scalar.Value {
	switch kind {
	case int(scalar.KindUnknown):
		return scalar.Null
	case int(scalar.KindText):
		both := r.count(math.MaxInt)
		shared, rest := both%(maxShared+1), r.bytes(both/(maxShared+1))
		if !r.check(shared <= len(last.Text()), "a text") {
			return scalar.Null
		}
		return scalar.TextValue(last.Text()[:shared] + string(rest))
	case int(scalar.KindReal):
		return scalar.RealValue(float32(math.Float64frombits(r.word())))
	case int(scalar.KindDouble):
		return scalar.DoubleValue(math.Float64frombits(r.word()))
	case int(scalar.KindInterval):
		return r.parse(scalar.Interval)
	case longDecimal:
		return r.parse(scalar.Decimal)
	case int(scalar.KindDecimal):
		scale := r.count(maxScale)
		return scalar.DecimalValue(r.integer(last), scale)
	}
	return r.integerOfKind(scalar.Kind(kind), r.integer(last))
}

func (r *reader) parse(t scalar.Type) scalar.Value {
	text := r.text()
	// An exponent would let a few bytes stand for a huge number.
	if !r.check(t != scalar.Decimal || !strings.ContainsAny(text, "eE"), "a decimal") {
		return scalar.Null
	}
	v, err := scalar.Parse(text, t)
	r.check(err == nil, "a value")
	return v
}

func (r *reader) integer(last scalar.Value) int64 {
	difference, size := binary.Varint(r.data)
	r.check(size > 0, "a value")
	r.bytes(size)
	return last.Int() + difference
}

func (r *reader) integerOfKind(kind scalar.Kind, n int64) scalar.Value {
	switch kind {
	case scalar.KindBool:
		return scalar.BoolValue(n != 0)
	case scalar.KindDate:
		return scalar.DateValue(n)
	case scalar.KindTime:
		return scalar.TimeValue(n)
	case scalar.KindTimestamp:
		return scalar.TimestampValue(n)
	case scalar.KindTimestampTZ:
		return scalar.TimestampTZValue(n)
	}
	r.check(kind == scalar.KindBigInt, "a type")
	return scalar.IntValue(n)
}
