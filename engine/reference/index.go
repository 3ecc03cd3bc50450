package reference

import (
	"cmp"
	"iter"

	"github.com/emirpasic/gods/trees/redblacktree"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// index is an index of any method, as a tree. It maps each place to the *[]int of its rows' positions in the table.
type index struct {
	*catalog.Index
	types keyTypes
	tree  *redblacktree.Tree
}

// place is a key of an index, or lies just before or after all the keys that start with its values.
type place struct {
	values []scalar.Value
	side   int
}

const before, after = -1, 1

// readColumnsOf has the columns read that an index is built from.
func (t *table) readColumnsOf(def *catalog.Index) {
	cols := scalar.ColsOf(def.Where)
	for _, c := range def.Columns {
		if cols = cols.Union(scalar.ColsOf(c.Expr)); c.Expr == nil {
			t.position(c.Ordinal)
		}
	}
	for col := range cols.All() {
		t.position(int(col) - 1)
	}
}

func (s *scope) buildIndex(t *table, of *catalog.Table, def *catalog.Index) *index {
	x := &index{Index: def}
	exprs := mapped(def.Columns, func(c catalog.IndexColumn) *scalar.Expr {
		if c.Expr != nil {
			return c.Expr
		}
		return scalar.Column(scalar.ColID(c.Ordinal+1), of.Columns[c.Ordinal].Type)
	})
	x.types = mapped(exprs, (*scalar.Expr).Type)
	for i, c := range def.Columns {
		if c.Pattern {
			x.types[i] = x.types[i].Collated(nil)
		}
	}
	x.tree = redblacktree.NewWith(func(a, b any) int { return x.compare(a.(place), b.(place)) })
	cols := mapped(t.ordinals, func(ordinal int) scalar.ColID { return scalar.ColID(ordinal + 1) })
	for i := range t.rows {
		row := &Row{cols: cols, values: t.rows[i].values, scope: s}
		if def.Where != nil && !row.eval(def.Where).Bool() {
			continue
		}
		key := place{values: row.evalAll(exprs)}
		if found, ok := x.tree.Get(key); ok {
			list := found.(*[]int)
			*list = append(*list, i)
		} else {
			x.tree.Put(key, &[]int{i})
		}
	}
	return x
}

func (x *index) compare(a, b place) int {
	for i, c := range x.Columns[:min(len(a.values), len(b.values))] {
		key := logical.SortKey{Desc: c.Desc, NullsFirst: c.NullsFirst}
		if order := compareKeys(key, x.types[i], a.values[i], b.values[i]); order != 0 {
			return order
		}
	}
	switch {
	case len(a.values) < len(b.values):
		return a.side
	case len(a.values) > len(b.values):
		return -b.side
	}
	return cmp.Compare(a.side, b.side)
}

// between yields the positions of the rows from one place to another, or back.
func (x *index) between(from, to place, reverse bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		nearest, step, past := x.tree.Ceiling, (*redblacktree.Iterator).Next, after
		if reverse {
			nearest, step, past, from, to = x.tree.Floor, (*redblacktree.Iterator).Prev, before, to, from
		}
		node, ok := nearest(from)
		if !ok {
			return
		}
		for it := x.tree.IteratorAt(node); ok && x.compare(it.Key().(place), to)*past <= 0; ok = step(&it) {
			rows := *it.Value().(*[]int)
			for i := range rows {
				if reverse {
					i = len(rows) - 1 - i
				}
				if !yield(rows[i]) {
					return
				}
			}
		}
	}
}
