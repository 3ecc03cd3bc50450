package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/weir/weir/scalar"
)

// PartitionMethod is how a key's value picks a partition.
type PartitionMethod uint8

// The methods.
const (
	ByRange PartitionMethod = iota
	ByList
	ByHash
)

func (m PartitionMethod) String() string { return [...]string{"range", "list", "hash"}[m] }

// Partitioning divides the rows of a table, or of one of its partitions, by a key. The zero value of all but Method and
// Key has no partitions yet; With adds them.
type Partitioning struct {
	Method PartitionMethod
	// Key refers to the table's column at ordinal i as scalar.ColID(i+1). A list has one expression.
	Key []*scalar.Expr
	// Hash is the function behind ByHash. Without one, only the engine can tell which partition has a key.
	Hash KeyHash

	// parts lacks the default partition. Ranges are in ascending order, and hashes by modulus and remainder.
	parts    []*Partition
	fallback *Partition
	// listed has the values of all the lists, in ascending order.
	listed []*listedValue
	leaves int
}

type listedValue struct {
	value scalar.Value
	part  *Partition
}

// KeyHash hashes the values of a partition key. Its values must be comparable with ==.
type KeyHash interface {
	Sum(key []scalar.Value) uint64
}

// Partition holds the rows whose key lies within its bound. It has the fields of one method, or is the Default.
type Partition struct {
	Name Name
	// From and To bound a range, which has no key with a NULL.
	From, To Bound
	// Values are those of a list. One may be NULL.
	Values []scalar.Value
	// A hash partition has the keys whose hash leaves Remainder when it is divided by Modulus.
	Modulus, Remainder uint64
	// Default takes the rows that no other range or list does.
	Default bool
	// Partitioning, unless nil, divides its rows further.
	Partitioning *Partitioning
}

// Bound is a place among the keys in ascending order: just before all those that start with Values, or just After them.
// So MINVALUE is the zero Bound, and (5, MAXVALUE) lies after the keys that start with 5.
type Bound struct {
	Values []scalar.Value
	After  bool
}

func (b Bound) side() int {
	if b.After {
		return 1
	}
	return -1
}

// Compare orders two places among the values of a key.
func (b Bound) Compare(o Bound, key ...*scalar.Expr) int {
	for i := range min(len(b.Values), len(o.Values)) {
		if order := key[i].Type().Compare(b.Values[i], o.Values[i]); order != 0 {
			return order
		}
	}
	switch {
	case len(b.Values) < len(o.Values):
		return b.side()
	case len(b.Values) > len(o.Values):
		return -o.side()
	}
	return cmp.Compare(b.side(), o.side())
}

// Leaves returns how many undivided partitions there are, nested ones included.
func (p *Partitioning) Leaves() int { return p.leaves }

// Leaves returns how many undivided partitions it stands for.
func (p *Partition) Leaves() int {
	if p.Partitioning == nil {
		return 1
	}
	return p.Partitioning.leaves
}

// Bounded returns all partitions but the default one, with ranges in ascending order. The list must not be changed.
func (p *Partitioning) Bounded() []*Partition { return p.parts }

// Default returns the default partition, or nil.
func (p *Partitioning) Default() *Partition { return p.fallback }

// Partitions returns a new list of the bounded partitions, and then the default one.
func (p *Partitioning) Partitions() []*Partition {
	all := slices.Clone(p.parts)
	if p.fallback != nil {
		all = append(all, p.fallback)
	}
	return all
}

// KnowsBounds reports whether Weir compares keys with bounds as the engine does. If not, Find has no answer.
func (p *Partitioning) KnowsBounds() bool {
	return !slices.ContainsFunc(p.Key, func(e *scalar.Expr) bool {
		t := e.Type()
		return p.Method == ByRange && !t.KnowsOrder() || t.Collation() != nil && !t.KnowsEquality()
	})
}

// With returns a copy that has more partitions. It fails if a bound is malformed, or overlaps another.
func (p *Partitioning) With(parts ...*Partition) (*Partitioning, error) {
	if len(p.Key) == 0 || p.Method == ByList && len(p.Key) > 1 {
		return nil, errors.New("a partition key needs a column, and that of a list just one")
	}
	more := *p
	more.parts = append(make([]*Partition, 0, len(p.parts)+len(parts)), p.parts...)
	more.listed = append(make([]*listedValue, 0, len(p.listed)+1), p.listed...)
	for _, part := range parts {
		if err := more.add(part); err != nil {
			return nil, fmt.Errorf("partition %q %w", part.Name, err)
		}
		more.leaves += part.Leaves()
	}
	return &more, nil
}

// Without returns a copy that lacks the partition with a name.
func (p *Partitioning) Without(name Name) *Partitioning {
	fewer := *p
	gone := p.Named(name)
	if gone == nil {
		return p
	}
	if gone.Default {
		fewer.fallback = nil
	}
	fewer.parts = slices.DeleteFunc(slices.Clone(p.parts), func(part *Partition) bool { return part == gone })
	fewer.listed = slices.DeleteFunc(slices.Clone(p.listed), func(v *listedValue) bool { return v.part == gone })
	fewer.leaves -= gone.Leaves()
	return &fewer
}

// Named returns the partition with a name, or nil. It does not look at nested ones.
func (p *Partitioning) Named(name Name) *Partition {
	if p.fallback != nil && p.fallback.Name == name {
		return p.fallback
	}
	if at := slices.IndexFunc(p.parts, func(part *Partition) bool { return part.Name == name }); at >= 0 {
		return p.parts[at]
	}
	return nil
}

func overlap(other *Partition) error { return fmt.Errorf("would overlap partition %q", other.Name) }

func (p *Partitioning) add(part *Partition) error {
	switch {
	case part.Default && p.Method == ByHash:
		return errors.New("cannot be the default one of a hash-partitioned table")
	case part.Default && p.fallback != nil:
		return overlap(p.fallback)
	case part.Default:
		p.fallback = part
		return nil
	case p.Method == ByRange:
		return p.addRange(part)
	case p.Method == ByList:
		return p.addList(part)
	}
	return p.addHash(part)
}

func (p *Partitioning) addRange(part *Partition) error {
	for _, b := range []Bound{part.From, part.To} {
		if len(b.Values) > len(p.Key) || slices.ContainsFunc(b.Values, scalar.Value.IsNull) {
			return errors.New("has a bound with a NULL, or with more values than the key")
		}
	}
	if !p.KnowsBounds() {
		p.parts = append(p.parts, part)
		return nil
	}
	if part.From.Compare(part.To, p.Key...) >= 0 {
		return errors.New("has an empty range")
	}
	at := p.endingAfter(part.From)
	if at < len(p.parts) && p.parts[at].From.Compare(part.To, p.Key...) < 0 {
		return overlap(p.parts[at])
	}
	p.parts = slices.Insert(p.parts, at, part)
	return nil
}

func (p *Partitioning) addList(part *Partition) error {
	if len(part.Values) == 0 {
		return errors.New("lists no value")
	}
	for _, v := range part.Values {
		at, found := p.searchLists(v)
		if !found {
			p.listed = slices.Insert(p.listed, at, &listedValue{v, part})
		} else if other := p.listed[at].part; other != part {
			return overlap(other)
		}
	}
	p.parts = append(p.parts, part)
	return nil
}

func (p *Partitioning) addHash(part *Partition) error {
	if part.Remainder >= part.Modulus {
		return errors.New("needs a remainder that is less than its modulus")
	}
	at, found := p.searchHashes(part.Modulus, part.Remainder)
	if found {
		return overlap(p.parts[at])
	}
	first, _ := p.searchHashes(part.Modulus, 0)
	end, _ := p.searchHashes(part.Modulus+1, 0)
	for _, other := range slices.Concat(p.parts[:first], p.parts[end:]) {
		small, large := min(part.Modulus, other.Modulus), max(part.Modulus, other.Modulus)
		if large%small != 0 {
			return fmt.Errorf("needs a modulus that is a factor or a multiple of that of partition %q", other.Name)
		}
		if part.Remainder%small == other.Remainder%small {
			return overlap(other)
		}
	}
	p.parts = slices.Insert(p.parts, at, part)
	return nil
}

// endingAfter returns the position of the first range that ends after a place.
func (p *Partitioning) endingAfter(b Bound) int {
	return sort.Search(len(p.parts), func(i int) bool { return p.parts[i].To.Compare(b, p.Key...) > 0 })
}

func (p *Partitioning) searchLists(v scalar.Value) (at int, found bool) {
	return slices.BinarySearchFunc(p.listed, v, func(listed *listedValue, v scalar.Value) int {
		return p.Key[0].Type().Compare(listed.value, v)
	})
}

func (p *Partitioning) searchHashes(modulus, remainder uint64) (at int, found bool) {
	return sort.Find(len(p.parts), func(i int) int {
		return cmp.Or(cmp.Compare(modulus, p.parts[i].Modulus), cmp.Compare(remainder, p.parts[i].Remainder))
	})
}
