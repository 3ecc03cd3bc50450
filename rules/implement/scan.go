package implement

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// TableOf returns the scan and the conditions on it, if g is a table or a filter of one.
func TableOf(g *group.Group) (scan rules.Match[logical.Scan], conds []*scalar.Expr, ok bool) {
	if filter, ok := rules.First[logical.Filter](g); ok {
		conds, g = filter.Op.Conds, filter.Input(0)
	}
	scan, ok = rules.First[logical.Scan](g)
	return scan, conds, ok
}

// FilteredRows estimates how many rows of g pass conds, and adds nothing to the memo.
func FilteredRows(c *rules.Context, g *group.Group, conds []*scalar.Expr) float64 {
	filter := logical.Filter{Conds: conds}
	return c.Memo.Estimation().Derive(filter, logical.Derive(filter, g.Props), []stats.Relation{g.Estimate()}).Rows()
}

// tableScan reads every row.
var tableScan = rules.Implement("TableScan", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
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
	return hashed(cols)
}

// indexScan reads every row in an index's order, which pays when a sort is saved or a limit stops it early.
var indexScan = rules.Implement("IndexScan", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
	if len(b.Order) == 0 && !b.Thorough {
		return
	}
	for _, index := range scan.Op.Table.Indexes {
		if index.Method == catalog.BTree && scan.Op.Col(index.Columns[0].Ordinal) != 0 {
			offerIndex(b, physical.IndexScan{Scan: scan.Op, Index: index}, scan.Group())
		}
	}
}).Doc("Read a whole table in the order of an index")

// indexSeek reads the range of an index that a filter selects.
var indexSeek = rules.Implement("IndexSeek", func(b *rules.Implementer, filter rules.Match[logical.Filter]) {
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

// splitIndexFilter sets apart the conditions that an index can answer, so that they get an estimate and a plan of their
// own.
//
//	Filter(a = 1 AND f(b), Scan)  →  Filter(f(b), Filter(a = 1, Scan))
var splitIndexFilter = rules.Explore("SplitIndexFilter", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	scan, ok := rules.First[logical.Scan](filter.Input(0))
	if !ok || len(filter.Op.Conds) == 1 || !b.Enabled(indexSeek) {
		return
	}
	for _, index := range scan.Op.Table.Indexes {
		if seek := seekable(scan, index, filter.Op.Conds); len(seek) > 0 && len(seek) < len(filter.Op.Conds) {
			sought := func(e *scalar.Expr) bool { return slices.Contains(seek, e) }
			rest := slices.DeleteFunc(slices.Clone(filter.Op.Conds), sought)
			b.Yield(logical.Filter{Conds: rest}, b.Add(logical.Filter{Conds: seek}, scan.Group()))
		}
	}
}).Doc("Set apart the conditions that an index can answer")

func offerIndex(b *rules.Implementer, scan physical.IndexScan, table *group.Group) {
	if !Placement(b.Context, scan.Scan).Satisfies(b.Distribution, b.Group.Props) {
		return
	}
	if len(b.Order) > 0 && !b.Group.Props.Satisfies(scan.Order(), b.Order) {
		scan.Reverse = true
		if !b.Group.Props.Satisfies(scan.Order(), b.Order) {
			return
		}
	}
	scan.TableRows = table.Rows()
	b.Offer(scan)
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
		if col == 0 || !scalar.ColsOf(conds...).Has(col) {
			break
		}
		with := func(ops ...scalar.Op) []*scalar.Expr {
			for i, cond := range conds {
				if slices.Contains(ops, cond.Op()) && bounds(cond, col, own) && !logical.Guarded(cond, conds[:i], own) {
					return conds[i : i+1 : i+1]
				}
			}
			return nil
		}
		if equality := with(scalar.OpEq); equality != nil {
			seek = append(seek, equality...)
			continue
		}
		last := with(scalar.OpIn)
		if last == nil {
			last = append(with(scalar.OpGt, scalar.OpGe), with(scalar.OpLt, scalar.OpLe)...)
		}
		if last == nil {
			last = with(scalar.OpNot)
		}
		return append(seek, last...)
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

// valuesRule yields literal rows.
var valuesRule = rules.Implement("Values", func(b *rules.Implementer, values rules.Match[logical.Values]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.Values{Values: values.Op})
	}
}).Doc("Yield literal rows")

// seriesRule counts.
var seriesRule = rules.Implement("Series", func(b *rules.Implementer, series rules.Match[logical.Series]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.Series{Series: series.Op})
	}
}).Doc("Yield the values of generate_series")
