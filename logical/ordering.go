package logical

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// SortKey is one column of an ordering. Its zero direction is SQL's default: ascending, NULLs last.
type SortKey struct {
	Col              scalar.ColID
	Desc, NullsFirst bool
}

// Asc sorts by col ascending, NULLs last.
func Asc(col scalar.ColID) SortKey { return SortKey{Col: col} }

// Desc sorts by col descending, NULLs first.
func Desc(col scalar.ColID) SortKey { return SortKey{Col: col, Desc: true, NullsFirst: true} }

// Reverse returns the opposite order.
func (k SortKey) Reverse() SortKey { return SortKey{k.Col, !k.Desc, !k.NullsFirst} }

// Ordering is a list of sort keys. An empty one is any order.
type Ordering []SortKey

// Cols returns the columns of the keys.
func (o Ordering) Cols() scalar.ColSet {
	if len(o) == 1 {
		return scalar.ColSet{}.With(o[0].Col)
	}
	var cols scalar.ColSetBuilder
	for _, k := range o {
		cols.Add(k.Col)
	}
	return cols.Set()
}

// HasPrefix reports whether o begins with prefix.
func (o Ordering) HasPrefix(prefix Ordering) bool {
	return len(prefix) <= len(o) && slices.Equal(o[:len(prefix)], prefix)
}

// Hash returns a hash of the keys.
func (o Ordering) Hash() scalar.Hash {
	var h scalar.Hash
	for _, k := range o {
		h = h.AddCols(k.Col)
		if k.Desc {
			h++
		}
	}
	return h
}

// Reduce drops the keys that are constant or determined by earlier ones.
func (p *Props) Reduce(o Ordering) Ordering {
	if len(o) == 0 {
		return nil
	}
	facts := p.Facts()
	if len(facts.deps) > fewDependencies {
		facts = facts.within(o.Cols())
	}
	var seen scalar.ColSet
	kept := make(Ordering, 0, 8)
	for _, k := range o {
		if p.Cols.Has(k.Col) && !facts.Closure(seen).Has(k.Col) {
			kept, seen = append(kept, k), seen.With(k.Col)
		}
	}
	if o.HasPrefix(kept) {
		return o[:len(kept):len(kept)]
	}
	return append(Ordering(nil), kept...)
}

// sortedKeys returns how many leading keys of want hold for rows that are sorted by have.
func (p *Props) sortedKeys(have, want Ordering) int {
	if have.HasPrefix(want) {
		return len(want)
	}
	facts := p.Facts()
	var seen scalar.ColSet
	for i, k := range want {
		fixed := facts.Closure(seen)
		if fixed.Has(k.Col) {
			continue
		}
		for len(have) > 0 && fixed.Has(have[0].Col) {
			have = have[1:]
		}
		if len(have) == 0 || have[0].Desc != k.Desc || have[0].NullsFirst != k.NullsFirst && !p.NotNull.Has(k.Col) ||
			have[0].Col != k.Col && !facts.Equal(have[0].Col).Has(k.Col) {
			return i
		}
		seen, have = seen.With(k.Col), have[1:]
	}
	return len(want)
}

// Satisfies reports whether rows that are sorted by have are sorted by want.
func (p *Props) Satisfies(have, want Ordering) bool { return p.sortedKeys(have, want) == len(want) }

// OrderOn restates the longest prefix of o that it can in terms of cols, using columns that are equal here.
func (p *Props) OrderOn(o Ordering, cols scalar.ColSet) Ordering {
	if o.Cols().SubsetOf(cols) {
		return o
	}
	var restated Ordering
	for _, k := range o {
		k.Col = p.EqualIn(k.Col, cols)
		if k.Col == 0 {
			break
		}
		restated = append(restated, k)
	}
	return restated
}

// EqualIn returns a column of cols that has col's value here, or zero.
func (p *Props) EqualIn(col scalar.ColID, cols scalar.ColSet) scalar.ColID {
	if cols.Has(col) {
		return col
	}
	return p.Facts().Equal(col).Intersect(cols).First()
}
