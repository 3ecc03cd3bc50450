package memo

import (
	"iter"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/scalar"
)

// table finds expressions by a hash. It is open-addressed, and at most half full.
type table struct {
	slots []slot
	size  int
}

type slot struct {
	hash scalar.Hash
	expr *group.Expr
}

func (t *table) reset() {
	const small = 128
	if len(t.slots) != small {
		t.slots = make([]slot, small)
	} else if t.size > 0 {
		clear(t.slots)
	}
	t.size = 0
}

// all yields the expressions with a hash, oldest first.
func (t *table) all(hash scalar.Hash) iter.Seq[*group.Expr] {
	return func(yield func(*group.Expr) bool) {
		for at := t.wrap(int(hash)); t.slots[at].expr != nil; at = t.wrap(at + 1) {
			if t.slots[at].hash == hash && !yield(t.slots[at].expr) {
				return
			}
		}
	}
}

func (t *table) wrap(at int) int { return at & (len(t.slots) - 1) }

func (t *table) add(hash scalar.Hash, e *group.Expr) {
	at := t.wrap(int(hash))
	for t.slots[at].expr != nil {
		at = t.wrap(at + 1)
	}
	t.slots[at] = slot{hash, e}
	t.size++
	if 2*t.size > len(t.slots) {
		t.grow()
	}
}

// grow moves each run of slots from its start, so that of equal expressions the oldest is still found first.
func (t *table) grow() {
	old := t.slots
	t.slots, t.size = make([]slot, 4*len(old)), 0
	gap := slices.IndexFunc(old, func(s slot) bool { return s.expr == nil })
	for i := range old {
		if s := old[(gap+i)%len(old)]; s.expr != nil {
			t.add(s.hash, s.expr)
		}
	}
}
