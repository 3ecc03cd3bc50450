package scalar

// ColSetBuilder gathers a set in time that is linear in its parts, where each Union would copy all of it so far.
// The zero value is empty.
type ColSetBuilder struct {
	// small is the whole set until copying it costs too much. From then on, words has all past the first two words.
	small ColSet
	words []uint64
}

// Add adds a column.
func (b *ColSetBuilder) Add(c ColID) {
	if c < 128 {
		b.small = b.small.With(c)
		return
	}
	if index := int(c) / 64; index < len(b.words) {
		b.words[index] |= 1 << (uint(c) % 64)
		return
	}
	b.AddAll(ColSet{}.With(c))
}

// AddAll adds the columns of a set.
func (b *ColSetBuilder) AddAll(s ColSet) {
	b.small.lo, b.small.hi = b.small.lo|s.lo, b.small.hi|s.hi
	if s.more != "" {
		b.addBlocks(s.more)
	}
}

func (b *ColSetBuilder) addBlocks(blocks string) {
	const maxSmall = 6 * blockSize
	if b.words == nil {
		b.small.more = combine(b.small.more, blocks, union)
		if len(b.small.more) <= maxSmall || b.small.more == blocks {
			return
		}
		blocks, b.small.more = b.small.more, ""
	}
	last, _ := block(blocks[len(blocks)-blockSize:])
	if missing := int(last) + 1 - len(b.words); missing > 0 {
		b.words = append(b.words, make([]uint64, missing)...)
	}
	for ; blocks != ""; blocks = blocks[blockSize:] {
		index, word := block(blocks)
		b.words[index] |= word
	}
}

// HasAll reports whether every column of s has been added.
func (b *ColSetBuilder) HasAll(s ColSet) bool {
	return s.lo&^b.small.lo|s.hi&^b.small.hi == 0 && (s.more == "" || b.hasBlocks(s.more))
}

func (b *ColSetBuilder) hasBlocks(blocks string) bool {
	if b.words == nil {
		return covers(b.small.more, blocks)
	}
	for ; blocks != ""; blocks = blocks[blockSize:] {
		if index, word := block(blocks); int(index) >= len(b.words) || word&^b.words[index] != 0 {
			return false
		}
	}
	return true
}

// Set returns the columns so far.
func (b *ColSetBuilder) Set() ColSet {
	if b.words == nil {
		return b.small
	}
	out := make([]byte, 0, 16*blockSize)
	for index, word := range b.words {
		out = appendBlock(out, uint32(index), word)
	}
	return ColSet{b.small.lo, b.small.hi, string(out)}
}
