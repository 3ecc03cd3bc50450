package catalog

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// UniqueIndexes returns all that keeps two rows from agreeing. A key that has no such index is given one.
func (t *Table) UniqueIndexes() (all []*Index) {
	for _, index := range slices.Concat(t.Indexes, t.SpecialIndexes) {
		if index.Unique {
			all = append(all, index)
		}
	}
	for _, key := range t.Declared().Keys {
		index := &Index{Unique: true}
		for _, ordinal := range key.Columns {
			index.Columns = append(index.Columns, IndexColumn{Ordinal: ordinal})
		}
		covers := func(other *Index) bool { return other.Where == nil && t.isOn(other, t.KeysOf(index)) }
		if !slices.ContainsFunc(all, covers) {
			all = append(all, index)
		}
	}
	return all
}

// Arbiters returns the unique indexes that ON CONFLICT (keys) WHERE where means. Both refer to columns as an index does.
func (t *Table) Arbiters(keys []*scalar.Expr, where *scalar.Expr) []*Index {
	var given []*scalar.Expr
	if where != nil {
		given = scalar.AppendConjuncts(nil, where)
	}
	return slices.DeleteFunc(t.UniqueIndexes(), func(index *Index) bool {
		return !t.isOn(index, keys) || index.Where != nil && !containsAll(given, scalar.AppendConjuncts(nil, index.Where))
	})
}

// KeysOf returns an expression for each column of an index.
func (t *Table) KeysOf(index *Index) []*scalar.Expr {
	keys := make([]*scalar.Expr, len(index.Columns))
	for i, c := range index.Columns {
		keys[i] = c.Expr
		if c.Expr == nil {
			keys[i] = scalar.Column(scalar.ColID(c.Ordinal+1), t.Columns[c.Ordinal].Type)
		}
	}
	return keys
}

func (t *Table) isOn(index *Index, keys []*scalar.Expr) bool {
	own := t.KeysOf(index)
	return containsAll(own, keys) && containsAll(keys, own)
}

func containsAll(list, wanted []*scalar.Expr) bool {
	return !slices.ContainsFunc(wanted, func(e *scalar.Expr) bool { return !slices.ContainsFunc(list, e.Equal) })
}
