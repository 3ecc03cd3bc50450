package implement

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// placement is a way to bring every pair of matching rows to one worker.
type placement struct {
	left, right physical.Distribution
}

// placements appends the ways to run a join such that its output is spread as required.
func placements(list []placement, b *rules.Implementer, join logical.Join, left, right *group.Group) []placement {
	list = copartitionings(list, b, join, left, right)
	if b.Workers == 1 || join.Kind == logical.FullJoin || b.Distribution.Kind == physical.Single {
		return list
	}
	if spread, ok := passDistribution(b, left.Props.Cols); ok {
		list = append(list, placement{spread, physical.Distribution{Kind: physical.Replicated}})
	}
	return list
}

// copartitionings appends the placements that copy no row: both inputs on one worker, or both hashed on equated
// columns. An input that lies that way already needs no exchange, and the join is then co-located.
func copartitionings(list []placement, b *rules.Implementer, join logical.Join, left, right *group.Group) []placement {
	if b.Workers == 1 {
		return append(list, placement{})
	}
	var lefts, rights []scalar.ColID
	for _, cond := range join.Conds {
		key, ok := logical.EqualityBetween(cond, left.Props.Cols, right.Props.Cols)
		if ok && key.Left.Col() != 0 && key.Right.Col() != 0 {
			lefts, rights = append(lefts, key.Left.Col()), append(rights, key.Right.Col())
		}
	}
	want := b.Distribution
	if want.Kind == physical.Single || len(lefts) == 0 && single.Satisfies(want, b.Group.Props) {
		return append(list, placement{single, single})
	}
	if !b.Has("HashExchange") && single.Satisfies(want, b.Group.Props) {
		list = append(list, placement{single, single})
	}
	hashOn := func(l, r []scalar.ColID) {
		p := placement{hashed(l), hashed(r)}
		// A full join pads either side, so its output is hashed on neither.
		if want.Kind == physical.Anywhere || join.Kind != logical.FullJoin && p.left.Satisfies(want, b.Group.Props) {
			list = append(list, p)
		}
	}
	if len(lefts) > 0 {
		hashOn(lefts, rights)
	}
	if len(lefts) > 1 {
		for _, subset := range keySubsets(b, lefts, rights) {
			hashOn(pick(lefts, subset), pick(rights, subset))
		}
	}
	return list
}

// keySubsets returns, as positions among the keys, the lists of keys that the parent or a table is hashed on.
func keySubsets(b *rules.Implementer, lefts, rights []scalar.ColID) (subsets [][]int) {
	add := func(subset []int) {
		whole := len(subset) == len(lefts) && slices.IsSorted(subset)
		known := slices.ContainsFunc(subsets, func(old []int) bool { return slices.Equal(old, subset) })
		if len(subset) > 0 && !slices.Contains(subset, -1) && !whole && !known {
			subsets = append(subsets, subset)
		}
	}
	var wanted []int
	for _, col := range b.Distribution.Cols {
		wanted = append(wanted, slices.Index(lefts, b.Group.Props.EqualIn(col, scalar.Cols(lefts...))))
	}
	add(wanted)
	for _, keys := range [][]scalar.ColID{lefts, rights} {
		for _, key := range keys {
			add(tableKeys(b.Columns, b.Columns.Get(key), keys))
		}
	}
	return subsets
}

// tableKeys returns the position among keys of each column that the table of origin is distributed by.
func tableKeys(columns *logical.Columns, origin *logical.Column, keys []scalar.ColID) (positions []int) {
	if origin.Table == nil {
		return nil
	}
	for _, ordinal := range origin.Table.DistributedBy {
		positions = append(positions, slices.IndexFunc(keys, func(key scalar.ColID) bool {
			return columns.Get(key).Read == origin.Read && int(columns.Get(key).Ordinal) == ordinal
		}))
	}
	return positions
}

func pick(cols []scalar.ColID, positions []int) []scalar.ColID {
	picked := make([]scalar.ColID, len(positions))
	for i, at := range positions {
		picked[i] = cols[at]
	}
	return picked
}
