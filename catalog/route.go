package catalog

import (
	"iter"
	"slices"
	"sort"

	"github.com/weir/weir/scalar"
)

// All yields every partition, each before those nested in it.
func (p *Partitioning) All() iter.Seq[*Partition] {
	return func(yield func(*Partition) bool) { p.walk(yield) }
}

func (p *Partitioning) walk(yield func(*Partition) bool) bool {
	return !slices.ContainsFunc(p.Partitions(), func(part *Partition) bool {
		return !yield(part) || part.Partitioning != nil && !part.Partitioning.walk(yield)
	})
}

// KeyOf computes the key of a row.
func (p *Partitioning) KeyOf(row scalar.Env) (key []scalar.Value, err error) {
	key = make([]scalar.Value, len(p.Key))
	for i := 0; i < len(key) && err == nil; i++ {
		key[i], err = scalar.Eval(p.Key[i], row)
	}
	return key, err
}

// Find returns the partition that takes the rows with a key, or nil. Without a Hash it makes one up, which places equal
// keys together, but not where the engine does.
func (p *Partitioning) Find(key []scalar.Value) *Partition {
	switch {
	case !p.KnowsBounds():
		return nil
	case p.Method == ByHash:
		return p.withHash(p.hash(key))
	case p.Method == ByList:
		if at, found := p.searchLists(key[0]); found {
			return p.listed[at].part
		}
	case !slices.ContainsFunc(key, scalar.Value.IsNull):
		place := Bound{Values: key}
		if at := p.endingAfter(place); at < len(p.parts) && p.parts[at].From.Compare(place, p.Key...) <= 0 {
			return p.parts[at]
		}
	}
	return p.fallback
}

func (p *Partitioning) hash(key []scalar.Value) uint64 {
	if p.Hash != nil {
		return p.Hash.Sum(key)
	}
	var h scalar.Hash
	for i, v := range key {
		h = h.Add(uint64(p.Key[i].Type().Hash(v)))
	}
	return uint64(h.Add(0) >> 32)
}

func (p *Partitioning) withHash(hash uint64) *Partition {
	for next := 0; next < len(p.parts); {
		modulus := p.parts[next].Modulus
		if at, found := p.searchHashes(modulus, hash%modulus); found {
			return p.parts[at]
		}
		next, _ = p.searchHashes(modulus+1, 0)
	}
	return nil
}

// Between appends the ranges or lists that have a key from one place to another, in ascending order of those keys, and
// then the default partition if they leave a gap. It leaves out the keys with a NULL.
func (p *Partitioning) Between(found []*Partition, from, to Bound) []*Partition {
	between := p.rangesBetween
	if p.Method == ByList {
		between = p.listsBetween
	}
	found, covered := between(found, from, to)
	if !covered && p.fallback != nil {
		return append(found, p.fallback)
	}
	return found
}

func (p *Partitioning) rangesBetween(found []*Partition, from, to Bound) (_ []*Partition, covered bool) {
	covered = true
	for _, part := range p.parts[p.endingAfter(from):] {
		if part.From.Compare(to, p.Key...) >= 0 {
			break
		}
		covered = covered && part.From.Compare(from, p.Key...) <= 0
		found, from = append(found, part), part.To
	}
	return found, covered && from.Compare(to, p.Key...) >= 0
}

func (p *Partitioning) listsBetween(found []*Partition, from, to Bound) (_ []*Partition, covered bool) {
	firstFrom := func(b Bound) int {
		return sort.Search(len(p.listed), func(i int) bool {
			v := p.listed[i].value
			return v.IsNull() || b.Compare(Bound{Values: []scalar.Value{v}}, p.Key...) <= 0
		})
	}
	within := p.listed[firstFrom(from):firstFrom(to)]
	for _, listed := range within {
		found = append(found, listed.part)
	}
	isOneValue := len(from.Values) == 1 && Bound{from.Values, true}.Compare(to, p.Key...) == 0
	return found, isOneValue && len(within) == 1
}

// Aligned reports whether equal keys lie in partitions at the same position of p and o. Nested ones do not count.
func (p *Partitioning) Aligned(o *Partitioning) bool {
	sameType := func(a, b *scalar.Expr) bool { return a.Type().Unsized() == b.Type().Unsized() }
	if p.Method != o.Method || p.Hash != o.Hash || !p.KnowsBounds() || !slices.EqualFunc(p.Key, o.Key, sameType) ||
		(p.fallback == nil) != (o.fallback == nil) {
		return false
	}
	sameValue := func(a, b scalar.Value) bool { return p.Key[0].Type().Compare(a, b) == 0 }
	return slices.EqualFunc(p.parts, o.parts, func(a, b *Partition) bool {
		return a.From.Compare(b.From, p.Key...) == 0 && a.To.Compare(b.To, p.Key...) == 0 &&
			slices.EqualFunc(a.Values, b.Values, sameValue) && a.Modulus == b.Modulus && a.Remainder == b.Remainder
	})
}
