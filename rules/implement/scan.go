package implement

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/seek"
	"github.com/weir/weir/scalar"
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
	return seek.Rows(c, g, conds)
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

var functionRule = rules.Implement("TableFunction", func(b *rules.Implementer, f rules.Match[logical.TableFunction]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.TableFunction{TableFunction: f.Op})
	}
}).Doc("Yield the values of set-returning functions")
