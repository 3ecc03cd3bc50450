package join

import (
	"math"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// A table is what it costs to read an input or to look rows up in it. It is zero for an input that is no table.
type table struct {
	rows, read, filterEach float64
	// model.indexed[from:to] holds the leading columns of its indexes that joins may give a value.
	from, to int
}

type indexedColumn struct {
	// first marks the first column of an index.
	first bool
	// sources may give the column's value. It is empty if the table's filter does.
	sources joinorder.Set
	// fetched is how many rows agree on the index's columns up to this one.
	fetched float64
}

func (m *model) describe(c *rules.Context, input *group.Group) table {
	scan, conds, ok := implement.TableOf(input)
	if !ok {
		return table{}
	}
	t := table{rows: scan.Group().Rows(), from: len(m.indexed)}
	t.read, t.filterEach = implement.ReadCost(c, input)
	if c.Enabled(implement.IndexLookupJoin) && !input.Props.Traits.Has(scalar.Volatile) {
		for _, index := range scan.Op.Table.Indexes {
			m.describeIndex(scan, conds, index)
		}
	}
	t.to = len(m.indexed)
	return t
}

func (m *model) describeIndex(scan rules.Match[logical.Scan], conds []*scalar.Expr, index *catalog.Index) {
	var prefix scalar.ColSet
	for i, indexed := range index.Columns {
		id := scan.Op.Col(indexed.Ordinal)
		sources := m.cols[id].sources
		if id == 0 || index.Method != catalog.BTree || sources.Empty() && !hasConstant(conds, id, scan.Group().Props.Cols) {
			return
		}
		prefix = prefix.With(id)
		fetched := scan.Group().Rows() / max(scan.Group().Estimate().Distinct(prefix), 1)
		m.indexed = append(m.indexed, indexedColumn{i == 0, sources, fetched})
	}
}

// hasConstant reports whether a condition equates col with something that reads none of own.
func hasConstant(conds []*scalar.Expr, col scalar.ColID, own scalar.ColSet) bool {
	return slices.ContainsFunc(conds, func(cond *scalar.Expr) bool {
		return cond.Op() == scalar.OpEq && cond.Arg(0).Col() == col && !cond.Arg(1).Cols().Intersects(own)
	})
}

// lookup prices j as a search of relation r's best index for each row of outer, or returns +Inf if no index serves.
func (m *model) lookup(j joinorder.Join, outer *joinorder.Plan, r int) float64 {
	t := &m.tables[r]
	fetched, found := math.Inf(1), false
	var known, joined bool // of the index's columns so far: all have a value, and some takes it from outer
	for i := t.from; i < t.to; i++ {
		c := &m.indexed[i]
		if c.first {
			known, joined = true, false
		}
		given := c.sources.Intersects(outer.Relations)
		if known, joined = known && (given || c.sources.Empty()), joined || given; known && joined && c.fetched < fetched {
			fetched, found = c.fetched, true
		}
	}
	if !found {
		return fetched
	}
	if (j.Kind == joinorder.Inner || j.Kind == joinorder.Left) && outer.Rows > 0 && fetched*outer.Rows < j.Out.Rows {
		fetched = j.Out.Rows / outer.Rows
	}
	return m.profile.IndexLookups(outer.Rows, t.rows, fetched) + outer.Rows*fetched*t.filterEach + j.Out.Rows*m.profile.Emit
}
