package joinorder

import "math/bits"

const (
	chunkSize = 64
	minSlots  = 64
)

// A table holds one plan for each set of relations. Plans never move, and their memory is used again after reset.
type table struct {
	chunks []*[chunkSize]Plan
	len    int
	// slots finds one-word sets by open addressing, and is at most half full.
	slots []slot
	shift uint8
	wide  map[Set]*Plan
}

type slot struct {
	word uint64
	plan *Plan
}

func (t *table) reset() {
	t.len, t.wide = 0, nil
	t.resize(minSlots)
}

func (t *table) at(id int) *Plan { return &t.chunks[uint(id)/chunkSize][uint(id)%chunkSize] }

// slot returns the place of a one-word set, whose plan is nil if the table lacks it.
func (t *table) slot(word uint64) *slot {
	for i := word * 0x9e3779b97f4a7c15 >> (t.shift & 63); ; i = (i + 1) & uint64(len(t.slots)-1) {
		if s := &t.slots[i]; s.word == word || s.word == 0 {
			return s
		}
	}
}

func (t *table) find(relations Set) *Plan {
	if word, whole := relations.Word(); whole {
		return t.slot(word).plan
	}
	return t.wide[relations]
}

// add returns an empty plan for a set that the table lacks.
func (t *table) add(relations Set) *Plan {
	if t.len == len(t.chunks)*chunkSize {
		t.chunks = append(t.chunks, new([chunkSize]Plan))
	}
	if 2*t.len >= len(t.slots) {
		t.resize(4 * len(t.slots))
	}
	p := t.at(t.len)
	*p = Plan{Relations: relations, ID: t.len}
	t.len++
	if word, whole := relations.Word(); whole {
		*t.slot(word) = slot{word, p}
		return p
	}
	if t.wide == nil {
		t.wide = map[Set]*Plan{}
	}
	t.wide[relations] = p
	return p
}

func (t *table) resize(slots int) {
	t.slots = append(t.slots[:0], make([]slot, slots)...)
	t.shift = uint8(64 - bits.TrailingZeros(uint(slots)))
	for id := range t.len {
		p := t.at(id)
		if word, whole := p.Relations.Word(); whole {
			*t.slot(word) = slot{word, p}
		}
	}
}
