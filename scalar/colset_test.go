package scalar_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/scalar"
)

type colModel map[scalar.ColID]bool

func (m colModel) filter(keep func(scalar.ColID) bool) colModel {
	kept := maps.Clone(m)
	maps.DeleteFunc(kept, func(c scalar.ColID, _ bool) bool { return !keep(c) })
	return kept
}

func (m colModel) with(cols ...scalar.ColID) colModel {
	grown := maps.Clone(m)
	for _, c := range cols {
		grown[c] = true
	}
	return grown
}

func (m colModel) check(t *rapid.T, s scalar.ColSet) {
	want := slices.Sorted(maps.Keys(m))
	require.True(t, slices.Equal(want, s.Slice()), "want %v, got %v", want, s.Slice())
	require.Equal(t, len(m), s.Len())
	require.Equal(t, len(m) == 0, s.Empty())
	require.Equal(t, append(want, 0)[0], s.First())
	require.True(t, s == scalar.Cols(want...), "equal sets must be ==")
}

func TestColSetMatchesMap(t *testing.T) {
	col := rapid.Map(rapid.OneOf(rapid.IntRange(1, 200), rapid.IntRange(120, 135), rapid.IntRange(1, 5000)),
		func(n int) scalar.ColID { return scalar.ColID(n) })
	seeded.Check(t, func(t *rapid.T) {
		set, model := scalar.ColSet{}, colModel{}
		for range 20 {
			cols, c := rapid.SliceOfN(col, 0, 60).Draw(t, "cols"), col.Draw(t, "col")
			for _, old := range set.Slice() {
				if old%3 != c%3 || c%2 == 0 {
					cols = append(cols, old)
				}
			}
			cols = cols[:rapid.IntRange(0, len(cols)).Draw(t, "kept")]
			other, otherModel := scalar.Cols(cols...), colModel{}.with(cols...)
			both := model.filter(func(c scalar.ColID) bool { return otherModel[c] })
			rest := model.filter(func(c scalar.ColID) bool { return !otherModel[c] })

			both.check(t, set.Intersect(other))
			rest.check(t, set.Minus(other))
			model.with(cols...).check(t, set.Union(other))
			model.with(c).check(t, set.With(c))
			model.filter(func(k scalar.ColID) bool { return k != c }).check(t, set.With(c).Without(c))
			require.Equal(t, model[c], set.Has(c))
			require.Equal(t, len(both) > 0, set.Intersects(other))
			require.Equal(t, len(rest) == 0, set.SubsetOf(other))
			require.Equal(t, len(both) == len(otherModel), other.SubsetOf(set))
			var built scalar.ColSetBuilder
			built.AddAll(set)
			require.Equal(t, len(both) == len(otherModel), built.HasAll(other))
			for _, added := range cols {
				built.Add(added)
				built.AddAll(scalar.Cols(c))
			}
			built.Add(c)
			model.with(cols...).with(c).check(t, built.Set())
			require.True(t, built.HasAll(other))
			require.Equal(t, model[c+1] || otherModel[c+1], built.HasAll(scalar.Cols(c+1)))
			set, model = other, otherModel
		}
	})
}
