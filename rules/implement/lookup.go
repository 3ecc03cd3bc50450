package implement

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// IndexLookupJoin finds each row's matches through an index of the other input, if that is a table.
var IndexLookupJoin = rules.Implement("IndexLookupJoin", func(b *rules.Implementer, join rules.Match[logical.Join]) {
	if join.Op.Kind == logical.FullJoin {
		return
	}
	offerLookups(b, join.Op, join.Input(0), join.Input(1))
	if join.Op.Kind == logical.InnerJoin {
		offerLookups(b, join.Op, join.Input(1), join.Input(0))
	}
}).Doc("Join by searching an index for each row")

// TableOf returns the scan and the conditions on it, if g is a table or a filter of one.
func TableOf(g *group.Group) (scan rules.Match[logical.Scan], conds []*scalar.Expr, ok bool) {
	if filter, ok := rules.First[logical.Filter](g); ok {
		conds, g = filter.Op.Conds, filter.Input(0)
	}
	scan, ok = rules.First[logical.Scan](g)
	return scan, conds, ok
}

func offerLookups(b *rules.Implementer, join logical.Join, outer, inner *group.Group) {
	scan, filter, ok := TableOf(inner)
	// The filter would be evaluated again for each lookup.
	if !ok || inner.Props.Traits.Has(scalar.Volatile) {
		return
	}
	required, ok := PassOn(b, outer)
	if !ok {
		return
	}
	table := scan.Group()
	for _, index := range scan.Op.Table.Indexes {
		var room [4]*scalar.Expr
		keys, cols := lookupKeys(room[:0], scan, index, join.Conds, filter)
		if !scalar.ColsOf(keys...).Intersects(outer.Props.Cols) {
			continue
		}
		fetched := table.Rows() / max(table.Estimate().Distinct(cols), 1)
		if join.Kind.KeepsRight() && outer.Rows() > 0 {
			// Skewed keys match more rows than the average one.
			fetched = max(fetched, b.Group.Rows()/outer.Rows())
		}
		op := physical.IndexLookupJoin{Join: join, Scan: scan.Op, Index: index, Keys: append([]*scalar.Expr(nil), keys...), Filter: filter}
		b.Offer(op, rules.Stream(outer, required), rules.Figure(table.Rows()), rules.Figure(fetched))
	}
}

// lookupKeys appends the values that the conditions give the leading columns of an index, and returns those columns.
func lookupKeys(keys []*scalar.Expr, scan rules.Match[logical.Scan], index *catalog.Index, conds, filter []*scalar.Expr) ([]*scalar.Expr, scalar.ColSet) {
	var cols scalar.ColSet
	own := scan.Group().Props.Cols
	for _, indexed := range index.Columns {
		col := scan.Op.Col(indexed.Ordinal)
		if col == 0 || index.Method != catalog.BTree {
			break
		}
		value := valueOf(col, conds, own)
		if value == nil {
			value = valueOf(col, filter, own)
		}
		if value == nil {
			break
		}
		keys, cols = append(keys, value), cols.With(col)
	}
	return keys, cols
}

// valueOf returns what one of conds equates col with, if that does not depend on the table's own row.
func valueOf(col scalar.ColID, conds []*scalar.Expr, own scalar.ColSet) *scalar.Expr {
	for n, cond := range conds {
		// An earlier condition may be the guard of one that can fail.
		if cond.Op() != scalar.OpEq || n > 0 && cond.IsRisky() {
			continue
		}
		for i, arg := range cond.Args() {
			if other := cond.Args()[1-i : 2-i]; arg.Col() == col && fixed(other, own) {
				return other[0]
			}
		}
	}
	return nil
}
