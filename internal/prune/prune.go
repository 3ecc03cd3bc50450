// Package prune finds the partitions of a table that conditions leave, and the conditions that its checks contradict.
// The optimizer asks with what is known while it plans, and an engine again when it has the parameters.
package prune

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/scalar"
)

// Read is a scan of which only the rows that pass some conditions are wanted.
type Read struct {
	Table *catalog.Table
	// Cols[i] is the table's column at Ordinals[i], as in a logical.Scan.
	Cols     []scalar.ColID
	Ordinals []int
	Conds    []*scalar.Expr
	// Env, unless nil, has the parameters and the outer columns.
	Env scalar.Env
	// UnorderedText says that the engine does not sort text by its bytes.
	UnorderedText bool
}

// col returns the scan's name for a column of the table, or zero.
func (r Read) col(stored scalar.ColID) scalar.ColID {
	if i := slices.Index(r.Ordinals, int(stored)-1); i >= 0 {
		return r.Cols[i]
	}
	return 0
}

// IsFalse reports whether the conditions fail whatever the row is.
func (r Read) IsFalse() bool {
	nothing := ranges.Key{Expr: scalar.True, Row: scalar.Cols(r.Cols...), Env: r.Env}
	return nothing.Passing(r.Conds).IsEmpty()
}

// key restates an expression of the table over the scan's columns. Its Expr is nil if the scan lacks one of them.
func (r Read) key(stored *scalar.Expr) ranges.Key {
	key := ranges.Key{Row: scalar.Cols(r.Cols...), Env: r.Env, UnorderedText: r.UnorderedText}
	for col := range stored.Cols().All() {
		if r.col(col) == 0 {
			return key
		}
	}
	key.Expr = stored.Substitute(stored.Cols(), func(ref *scalar.Expr) *scalar.Expr {
		return scalar.Column(r.col(ref.Col()), ref.Type())
	})
	return key
}

// IsExcluded reports whether the table's checks leave no row that passes the conditions.
func (r Read) IsExcluded() bool {
	read := scalar.ColsOf(r.Conds...)
	for stored := range r.checkedCols().All() {
		if !read.Has(r.col(stored)) {
			continue
		}
		column := r.Table.Columns[stored-1]
		ref := scalar.Column(stored, column.Type)
		set := r.key(ref).Passing(r.Conds)
		set.Null = set.Null && !column.NotNull
		for _, check := range r.Table.Checks {
			key := ranges.Key{Expr: ref, Row: check.Cond.Cols(), UnorderedText: r.UnorderedText}
			set = set.Intersect(key.Checked(check.Cond), column.Type)
		}
		if set.IsEmpty() {
			return true
		}
	}
	return false
}

// checkedCols returns the columns that the table's checks read, as those name them.
func (r Read) checkedCols() (cols scalar.ColSet) {
	for _, check := range r.Table.Checks {
		cols = cols.Union(check.Cond.Cols())
	}
	return cols
}

// Checked returns the columns of the scan that the table's checks read.
func (r Read) Checked() (cols scalar.ColSet) {
	for stored := range r.checkedCols().All() {
		if col := r.col(stored); col != 0 {
			cols = cols.With(col)
		}
	}
	return cols
}

// Leaves returns the undivided partitions that may have rows, with ranges in ascending order. The table must have a
// Partitioning.
func (r Read) Leaves() []*catalog.Partition { return r.appendLeaves(nil, r.Table.Partitioning) }

func (r Read) appendLeaves(leaves []*catalog.Partition, p *catalog.Partitioning) []*catalog.Partition {
	parts, all := r.among(p, r.keys(p))
	if all {
		parts = p.Partitions()
	}
	for _, part := range parts {
		if part.Partitioning != nil {
			leaves = r.appendLeaves(leaves, part.Partitioning)
		} else {
			leaves = append(leaves, part)
		}
	}
	return leaves
}

func (r Read) keys(p *catalog.Partitioning) []ranges.Key {
	keys := make([]ranges.Key, len(p.Key))
	for i, stored := range p.Key {
		keys[i] = r.key(stored)
	}
	return keys
}

// manyLists is the size from which it is not worth going through the lists to leave out the one for NULL.
const manyLists = 64

// among returns the partitions of one level that may have rows, or says that all may, in less than linear time.
func (r Read) among(p *catalog.Partitioning, keys []ranges.Key) (parts []*catalog.Partition, all bool) {
	if !isComputable(p, keys) {
		return nil, true
	}
	sets := make([]ranges.Set, len(keys))
	for i, key := range keys {
		if key.Expr == nil {
			key.Expr = scalar.Const(scalar.Null, p.Key[i].Type()) // which no condition confines
		}
		sets[i] = key.Passing(r.Conds)
		if sets[i].IsEmpty() {
			return nil, false
		}
	}
	if p.Method == catalog.ByHash {
		return hashed(p, sets)
	}
	if sets[0].HasAnyValue() && (p.Method == catalog.ByRange || sets[0].Null || len(p.Bounded()) >= manyLists) {
		return nil, true
	}
	found := spanned(nil, p, nil, sets)
	if slices.ContainsFunc(sets, func(set ranges.Set) bool { return set.Null }) {
		found = append(found, p.Find(make([]scalar.Value, len(sets))))
	}
	return distinct(found), false
}

// isComputable reports whether Weir can tell which partition has a key.
func isComputable(p *catalog.Partitioning, keys []ranges.Key) bool {
	if p.Method != catalog.ByRange {
		return p.KnowsBounds() && (p.Method == catalog.ByList || p.Hash != nil)
	}
	return !slices.ContainsFunc(p.Key, func(e *scalar.Expr) bool {
		return !ranges.Key{Expr: e, UnorderedText: keys[0].UnorderedText}.Compares(scalar.OpLt)
	})
}

// maxKeys bounds the combinations of values that are looked up for a key of several columns.
const maxKeys = 4096

// spanned appends the ranges or lists with a key that starts with prefix, and goes on with values from the sets.
func spanned(found []*catalog.Partition, p *catalog.Partitioning, prefix []scalar.Value, sets []ranges.Set,
) []*catalog.Partition {
	bound := func(cut ranges.Cut) catalog.Bound {
		if cut.Value.IsNull() {
			return catalog.Bound{Values: prefix, After: cut.After}
		}
		return catalog.Bound{Values: append(slices.Clip(prefix), cut.Value), After: cut.After}
	}
	for _, span := range sets[0].Spans {
		if span.IsPoint() && len(sets) > 1 && combinations(sets) <= maxKeys {
			found = spanned(found, p, bound(span.From).Values, sets[1:])
		} else {
			found = p.Between(found, bound(span.From), bound(span.To))
		}
	}
	return found
}

func combinations(sets []ranges.Set) float64 {
	n := 1.0
	for _, set := range sets {
		n *= float64(len(set.Spans))
		if set.Null {
			n *= 2
		}
	}
	return n
}

// hashed returns the hash partitions of the keys that the sets allow, or all unless those can be listed.
func hashed(p *catalog.Partitioning, sets []ranges.Set) (parts []*catalog.Partition, all bool) {
	keys := [][]scalar.Value{nil}
	for _, set := range sets {
		isRange := func(span ranges.Span) bool { return !span.IsPoint() }
		if slices.ContainsFunc(set.Spans, isRange) || len(sets) > 1 && combinations(sets) > maxKeys {
			return nil, true
		}
		var longer [][]scalar.Value
		for _, key := range keys {
			for _, span := range set.Spans {
				longer = append(longer, append(slices.Clip(key), span.From.Value))
			}
			if set.Null {
				longer = append(longer, append(slices.Clip(key), scalar.Null))
			}
		}
		keys = longer
	}
	found := make([]*catalog.Partition, len(keys))
	for i, key := range keys {
		found[i] = p.Find(key)
	}
	return distinct(found), false
}

// distinct drops nil and what is repeated.
func distinct(parts []*catalog.Partition) []*catalog.Partition {
	seen := map[*catalog.Partition]bool{nil: true}
	return slices.DeleteFunc(parts, func(part *catalog.Partition) bool {
		repeated := seen[part]
		seen[part] = true
		return repeated
	})
}
