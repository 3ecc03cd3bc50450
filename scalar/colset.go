package scalar

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// ColID identifies a column throughout one query. Zero is no column.
type ColID int32

// ColSet is an immutable set of columns. The zero value is empty, and == compares contents.
type ColSet struct {
	lo, hi uint64
	// more holds the non-empty words past the first two as sorted (index, bits) blocks,
	// so that a small set in a huge query stays small.
	more string
}

const blockSize = 12

func block(s string) (index uint32, word uint64) {
	return binary.LittleEndian.Uint32([]byte(s[:4])), binary.LittleEndian.Uint64([]byte(s[4:blockSize]))
}

func appendBlock(b []byte, index uint32, word uint64) []byte {
	if word == 0 {
		return b
	}
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(b, index), word)
}

// Cols returns the set of the given columns.
func Cols(cols ...ColID) ColSet {
	var s ColSet
	var high []ColID
	for _, c := range cols {
		switch {
		case c < 64:
			s.lo |= 1 << uint(c)
		case c < 128:
			s.hi |= 1 << uint(c-64)
		default:
			if high == nil {
				high = make([]ColID, 0, 16)
			}
			high = append(high, c)
		}
	}
	if high != nil {
		s.more = encodeBlocks(high)
	}
	return s
}

func encodeBlocks(cols []ColID) string {
	slices.Sort(cols)
	b := make([]byte, 0, 8*blockSize)
	var index uint32
	var word uint64
	for _, c := range cols {
		if i := uint32(c) / 64; i != index {
			b, index, word = appendBlock(b, index, word), i, 0
		}
		word |= 1 << (uint(c) % 64)
	}
	return string(appendBlock(b, index, word))
}

// With returns the set with c added.
func (s ColSet) With(c ColID) ColSet {
	if c >= 64 {
		return s.withHigh(c)
	}
	s.lo |= 1 << uint(c)
	return s
}

func (s ColSet) withHigh(c ColID) ColSet {
	switch {
	case c < 128:
		s.hi |= 1 << uint(c-64)
	case !s.Has(c):
		var one [blockSize]byte
		s.more = combine(s.more, string(appendBlock(one[:0], uint32(c)/64, 1<<(uint(c)%64))), union)
	}
	return s
}

// Without returns the set with c removed.
func (s ColSet) Without(c ColID) ColSet { return s.Minus(ColSet{}.With(c)) }

// Has reports whether c is in the set.
func (s ColSet) Has(c ColID) bool {
	if c < 64 {
		return s.lo&(1<<uint(c)) != 0
	}
	return s.hasHigh(c)
}

func (s ColSet) hasHigh(c ColID) bool {
	if c < 128 {
		return s.hi&(1<<uint(c-64)) != 0
	}
	_, word := seek(s.more, uint32(c)/64)
	return word&(1<<(uint(c)%64)) != 0
}

// seek drops the blocks before index, and returns the rest with the word at index.
func seek(s string, index uint32) (string, uint64) {
	if s == "" {
		return "", 0
	}
	// Sets that are walked together mostly have the same blocks.
	if i, word := block(s); i == index {
		return s, word
	}
	lo, hi := 0, len(s)/blockSize
	for lo < hi {
		mid := (lo + hi) / 2
		switch i, word := block(s[mid*blockSize:]); {
		case i == index:
			return s[mid*blockSize:], word
		case i < index:
			lo = mid + 1
		default:
			hi = mid
		}
	}
	return s[lo*blockSize:], 0
}

// Empty reports whether the set has no column.
func (s ColSet) Empty() bool { return s.lo|s.hi == 0 && s.more == "" }

// Len returns the number of columns.
func (s ColSet) Len() int {
	n := bits.OnesCount64(s.lo) + bits.OnesCount64(s.hi)
	for m := s.more; m != ""; m = m[blockSize:] {
		_, word := block(m)
		n += bits.OnesCount64(word)
	}
	return n
}

// The common operations are just small enough to be inlined, and leave large sets to methods that are not.

// Union returns the columns in either set.
func (s ColSet) Union(t ColSet) ColSet {
	if t.more != "" {
		return s.largeUnion(t)
	}
	s.lo |= t.lo
	s.hi |= t.hi
	return s
}

//go:noinline
func (s ColSet) largeUnion(t ColSet) ColSet {
	return ColSet{s.lo | t.lo, s.hi | t.hi, combine(s.more, t.more, union)}
}

// Intersect returns the columns in both sets.
func (s ColSet) Intersect(t ColSet) ColSet {
	if s.more != "" {
		return s.largeIntersection(t)
	}
	s.lo &= t.lo
	s.hi &= t.hi
	return s
}

//go:noinline
func (s ColSet) largeIntersection(t ColSet) ColSet {
	return ColSet{s.lo & t.lo, s.hi & t.hi, combine(s.more, t.more, intersection)}
}

// Minus returns the columns of s that are not in t.
func (s ColSet) Minus(t ColSet) ColSet {
	if s.more != "" {
		return s.largeDifference(t)
	}
	s.lo &^= t.lo
	s.hi &^= t.hi
	return s
}

//go:noinline
func (s ColSet) largeDifference(t ColSet) ColSet {
	return ColSet{s.lo &^ t.lo, s.hi &^ t.hi, combine(s.more, t.more, difference)}
}

// SubsetOf reports whether t has every column of s.
func (s ColSet) SubsetOf(t ColSet) bool {
	return s.lo&^t.lo|s.hi&^t.hi == 0 && (s.more == "" || s.moreWithin(t))
}

//go:noinline
func (s ColSet) moreWithin(t ColSet) bool { return covers(t.more, s.more) }

// Intersects reports whether the sets share a column.
func (s ColSet) Intersects(t ColSet) bool {
	return s.lo&t.lo|s.hi&t.hi != 0 || s.more != "" && s.moreOverlaps(t)
}

//go:noinline
func (s ColSet) moreOverlaps(t ColSet) bool { return overlaps(s.more, t.more) }

func covers(big, small string) bool {
	if len(small) > len(big) {
		return false
	}
	for ; small != ""; small = small[blockSize:] {
		index, word := block(small)
		var other uint64
		if big, other = seek(big, index); word&^other != 0 {
			return false
		}
		big = big[blockSize:]
	}
	return true
}

func overlaps(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	for ; a != ""; a = a[blockSize:] {
		index, word := block(a)
		var other uint64
		if b, other = seek(b, index); word&other != 0 {
			return true
		}
	}
	return false
}

type setOp uint8

const (
	union setOp = iota
	intersection
	difference
)

// combine merges two block lists, and allocates only when the result is neither of them.
func combine(a, b string, op setOp) string {
	switch {
	case op == union && covers(a, b), op == intersection && covers(b, a), op == difference && !overlaps(a, b):
		return a
	case op == union && covers(b, a), op == intersection && covers(a, b):
		return b
	}
	if op != difference && len(a) < len(b) {
		a, b = b, a
	}
	// The blocks of a between those of b are copied in bulk, so that a small change to a large set is quick.
	out := make([]byte, 0, 64*blockSize)
	for ; b != ""; b = b[blockSize:] {
		index, other := block(b)
		rest, word := seek(a, index)
		if op != intersection {
			out = append(out, a[:len(a)-len(rest)]...)
		}
		a = rest
		if word != 0 {
			a = rest[blockSize:]
		}
		switch op {
		case union:
			word |= other
		case intersection:
			word &= other
		case difference:
			word &^= other
		}
		out = appendBlock(out, index, word)
	}
	if op == intersection {
		return string(out)
	}
	return string(out) + a
}

// All yields the columns in ascending order.
func (s ColSet) All() iter.Seq[ColID] {
	return func(yield func(ColID) bool) {
		index, word, more := uint32(0), s.lo, s.more
		for {
			for ; word != 0; word &= word - 1 {
				if !yield(ColID(int(index)*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
			switch {
			case index == 0:
				index, word = 1, s.hi
			case more == "":
				return
			default:
				index, word = block(more)
				more = more[blockSize:]
			}
		}
	}
}

// First returns the lowest column, or zero for an empty set.
func (s ColSet) First() ColID {
	for c := range s.All() {
		return c
	}
	return 0
}

// Slice returns the columns in ascending order.
func (s ColSet) Slice() []ColID {
	cols := make([]ColID, 0, s.Len())
	for c := range s.All() {
		cols = append(cols, c)
	}
	return cols
}

// Hash returns a hash of the contents.
func (s ColSet) Hash() Hash { return Hash(s.lo).Add(s.hi).AddString(s.more) }
