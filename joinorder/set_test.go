package joinorder

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
)

func TestSetAgreesWithLists(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		list := rapid.SliceOfN(rapid.IntRange(0, 200), 0, 6)
		a, b := list.Draw(t, "a"), list.Draw(t, "b")
		var both, onlyA []int
		for _, r := range a {
			if slices.Contains(b, r) {
				both = append(both, r)
			} else {
				onlyA = append(onlyA, r)
			}
		}
		s, u := SetOf(a...), SetOf(b...)
		sorted := slices.Compact(slices.Sorted(slices.Values(a)))
		assert.Equal(t, sorted, slices.Collect(s.All()))
		assert.Equal(t, len(sorted), s.Len())
		assert.Equal(t, SetOf(slices.Concat(a, b)...), s.Union(u))
		assert.Equal(t, SetOf(both...), s.Intersect(u))
		assert.Equal(t, SetOf(onlyA...), s.Minus(u))
		assert.Equal(t, len(onlyA) == 0, s.SubsetOf(u))
		assert.Equal(t, len(both) > 0, s.Intersects(u))
		for r := range 260 {
			assert.Equal(t, slices.Contains(a, r), s.Has(r))
		}
	})
}
