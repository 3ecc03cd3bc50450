package joinorder

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"strconv"
)

// Set is an immutable set of relations, which are numbered from zero. The zero value is empty, and == compares
// contents. Nothing allocates while all relations are below 64.
type Set struct {
	low uint64
	// high holds the later words, eight bytes each, and never ends in an empty one.
	high string
}

// SetOf returns the set of the given relations.
func SetOf(relations ...int) Set {
	var s Set
	for _, r := range relations {
		s = s.With(r)
	}
	return s
}

// SetOfWord returns the set whose relations are the one bits of word.
func SetOfWord(word uint64) Set { return Set{low: word} }

// Word returns relations 0 to 63 as bits, and whether they are the whole set.
func (s Set) Word() (word uint64, whole bool) { return s.low, s.high == "" }

// With returns the set with relation r added.
func (s Set) With(r int) Set {
	if r < 64 {
		s.low |= 1 << uint(r)
		return s
	}
	return s.withHigh(r - 64)
}

func (s Set) withHigh(r int) Set {
	b := append(make([]byte, 0, 128), s.high...)
	for len(b) <= r/8 {
		b = binary.LittleEndian.AppendUint64(b, 0)
	}
	b[r/8] |= 1 << (r % 8)
	return Set{s.low, string(b)}
}

// Has reports whether relation r is in the set.
func (s Set) Has(r int) bool {
	if r < 64 {
		return s.low&(1<<uint(r)) != 0
	}
	i := (r - 64) / 8
	return i < len(s.high) && s.high[i]&(1<<(r%8)) != 0
}

// Empty reports whether the set has no relation.
func (s Set) Empty() bool { return s.low == 0 && s.high == "" }

// Len returns the number of relations.
func (s Set) Len() int {
	n := bits.OnesCount64(s.low)
	for i := 0; i < len(s.high); i += 8 {
		n += bits.OnesCount64(wordAt(s.high, i))
	}
	return n
}

// Union returns the relations in either set.
func (s Set) Union(t Set) Set {
	if t.high != "" {
		s.high = combine(s.high, t.high, func(a, b uint64) uint64 { return a | b })
	}
	return Set{s.low | t.low, s.high}
}

// Intersect returns the relations in both sets.
func (s Set) Intersect(t Set) Set {
	if s.high != "" {
		s.high = combine(s.high, t.high, func(a, b uint64) uint64 { return a & b })
	}
	return Set{s.low & t.low, s.high}
}

// Minus returns the relations of s that are not in t.
func (s Set) Minus(t Set) Set {
	if s.high != "" {
		s.high = combine(s.high, t.high, func(a, b uint64) uint64 { return a &^ b })
	}
	return Set{s.low &^ t.low, s.high}
}

// SubsetOf reports whether t has every relation of s.
func (s Set) SubsetOf(t Set) bool {
	return s.low&^t.low == 0 && (s.high == "" || covers(t.high, s.high))
}

// Intersects reports whether the sets share a relation.
func (s Set) Intersects(t Set) bool {
	return s.low&t.low != 0 || s.high != "" && overlaps(s.high, t.high)
}

// First returns the lowest relation, or -1 for an empty set.
func (s Set) First() int {
	for r := range s.All() {
		return r
	}
	return -1
}

// All yields the relations in ascending order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for word, i := s.low, 0; ; word, i = wordAt(s.high, i), i+8 {
			for ; word != 0; word &= word - 1 {
				if !yield(8*i + bits.TrailingZeros64(word)) {
					return
				}
			}
			if i == len(s.high) {
				return
			}
		}
	}
}

// String returns the set as in {0,2,5}.
func (s Set) String() string {
	b := []byte{'{'}
	for r := range s.All() {
		if len(b) > 1 {
			b = append(b, ',')
		}
		b = strconv.AppendInt(b, int64(r), 10)
	}
	return string(append(b, '}'))
}

// wordAt returns the word at byte i, which is empty past the end.
func wordAt(words string, i int) uint64 {
	if i >= len(words) {
		return 0
	}
	return binary.LittleEndian.Uint64([]byte(words[i : i+8]))
}

func covers(big, small string) bool {
	for i := len(small) - 8; i >= 0; i -= 8 {
		if wordAt(small, i)&^wordAt(big, i) != 0 {
			return false
		}
	}
	return true
}

func overlaps(a, b string) bool {
	for i := min(len(a), len(b)) - 8; i >= 0; i -= 8 {
		if wordAt(a, i)&wordAt(b, i) != 0 {
			return true
		}
	}
	return false
}

// combine applies op word by word, and allocates only when the result is neither argument.
func combine(a, b string, op func(a, b uint64) uint64) string {
	out, end := make([]byte, 0, 128), 0
	for i := 0; i < max(len(a), len(b)); i += 8 {
		word := op(wordAt(a, i), wordAt(b, i))
		if out = binary.LittleEndian.AppendUint64(out, word); word != 0 {
			end = len(out)
		}
	}
	switch out = out[:end]; string(out) {
	case a:
		return a
	case b:
		return b
	}
	return string(out)
}
