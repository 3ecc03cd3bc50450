package implement

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// TableScan reads every row.
var TableScan = rules.Implement("TableScan", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
	if len(b.Order) == 0 && b.Accepts(nil, Placement(b.Context, scan.Op)) {
		b.Offer(physical.TableScan{Scan: scan.Op})
	}
}).Doc("Read a whole table")

// Placement returns how the rows of a scan are spread over the workers.
func Placement(c *rules.Context, scan logical.Scan) physical.Distribution {
	if c.Workers == 1 || len(scan.Table.DistributedBy) == 0 {
		return physical.Distribution{}
	}
	var cols []scalar.ColID
	for _, ordinal := range scan.Table.DistributedBy {
		cols = append(cols, scan.Col(ordinal))
	}
	if slices.Contains(cols, 0) {
		return physical.Distribution{}
	}
	return physical.Distribution{Kind: physical.Hashed, Cols: cols}
}

// IndexScan reads every row in an index's order, which pays when a sort is saved or a limit stops it early.
var IndexScan = rules.Implement("IndexScan", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
	if len(b.Order) == 0 && !b.Thorough {
		return
	}
	for _, index := range scan.Op.Table.Indexes {
		if index.Method == catalog.BTree && scan.Op.Col(index.Columns[0].Ordinal) != 0 {
			offerIndex(b, physical.IndexScan{Scan: scan.Op, Index: index}, scan.Group())
		}
	}
}).Doc("Read a whole table in the order of an index")

// IndexSeek reads the range of an index that a filter selects.
var IndexSeek = rules.Implement("IndexSeek", func(b *rules.Implementer, filter rules.Match[logical.Filter]) {
	scan, ok := rules.First[logical.Scan](filter.Input(0))
	if !ok {
		return
	}
	for _, index := range scan.Op.Table.Indexes {
		if seek := seekable(scan, index, filter.Op.Conds); len(seek) == len(filter.Op.Conds) {
			offerIndex(b, physical.IndexScan{Scan: scan.Op, Index: index, Seek: seek}, scan.Group())
		}
	}
}).Offers("IndexScan").Doc("Read the range of an index that a filter selects")

// SplitIndexFilter sets apart the conditions that an index can answer, so that they get an estimate and a plan of their own.
//
//	Filter(a = 1 AND f(b), Scan)  →  Filter(f(b), Filter(a = 1, Scan))
var SplitIndexFilter = rules.Explore("SplitIndexFilter", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	scan, ok := rules.First[logical.Scan](filter.Input(0))
	if !ok || len(filter.Op.Conds) == 1 || !b.Enabled(IndexSeek) {
		return
	}
	for _, index := range scan.Op.Table.Indexes {
		if seek := seekable(scan, index, filter.Op.Conds); len(seek) > 0 && len(seek) < len(filter.Op.Conds) {
			rest := slices.DeleteFunc(slices.Clone(filter.Op.Conds), func(e *scalar.Expr) bool { return slices.Contains(seek, e) })
			b.Yield(logical.Filter{Conds: rest}, b.Add(logical.Filter{Conds: seek}, scan.Group()))
		}
	}
}).Doc("Set apart the conditions that an index can answer")

func offerIndex(b *rules.Implementer, scan physical.IndexScan, table *group.Group) {
	if !Placement(b.Context, scan.Scan).Satisfies(b.Distribution, b.Group.Props) {
		return
	}
	if len(b.Order) > 0 && !b.Group.Props.Satisfies(scan.Order(), b.Order) {
		if scan.Reverse = true; !b.Group.Props.Satisfies(scan.Order(), b.Order) {
			return
		}
	}
	b.Offer(scan, rules.Figure(table.Rows()))
}

// seekable returns the conditions that pick a range of the index: equalities on its leading columns, then an IN list or
// bounds on the next.
func seekable(scan rules.Match[logical.Scan], index *catalog.Index, conds []*scalar.Expr) (seek []*scalar.Expr) {
	if index.Method != catalog.BTree {
		return nil
	}
	own := scan.Group().Props.Cols
	for _, indexed := range index.Columns {
		col := scan.Op.Col(indexed.Ordinal)
		if col == 0 {
			break
		}
		find := func(ops ...scalar.Op) bool {
			i := slices.IndexFunc(conds, func(e *scalar.Expr) bool { return slices.Contains(ops, e.Op()) && bounds(e, col, own) })
			if i >= 0 {
				seek = append(seek, conds[i])
			}
			return i >= 0
		}
		if find(scalar.OpEq) {
			continue
		}
		if !find(scalar.OpIn) {
			if lower, upper := find(scalar.OpGt, scalar.OpGe), find(scalar.OpLt, scalar.OpLe); !lower && !upper {
				find(scalar.OpNot)
			}
		}
		break
	}
	return seek
}

// bounds reports whether cond compares col with values that are fixed for the whole scan, or is col IS NOT NULL.
func bounds(cond *scalar.Expr, col scalar.ColID, own scalar.ColSet) bool {
	if cond.Op() == scalar.OpNot {
		return cond.Arg(0).Op() == scalar.OpIsNull && cond.Arg(0).Arg(0).Col() == col
	}
	return cond.Arg(0).Col() == col && fixed(cond.Args()[1:], own)
}

func fixed(values []*scalar.Expr, own scalar.ColSet) bool {
	return !scalar.ColsOf(values...).Intersects(own) && !scalar.TraitsOf(values...).Has(scalar.Volatile)
}

// Values yields literal rows.
var Values = rules.Implement("Values", func(b *rules.Implementer, values rules.Match[logical.Values]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.Values{Values: values.Op})
	}
}).Doc("Yield literal rows")

// Series counts.
var Series = rules.Implement("Series", func(b *rules.Implementer, series rules.Match[logical.Series]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.Series{Series: series.Op})
	}
}).Doc("Yield the values of generate_series")
