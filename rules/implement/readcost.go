package implement

import (
	"github.com/weir/weir/cost"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// ReadCost foretells, without a search, what the cheapest read of a group that [TableOf] accepts will cost, and what
// its filter costs on one row. Join ordering weighs that against looking the rows up.
func ReadCost(c *rules.Context, g *group.Group) (total, filterEach float64) {
	scan, conds, _ := TableOf(g)
	table, profile := scan.Group(), c.CostModel.Constants()
	size := &rules.State[readSize](c).Size
	size.Flow, size.Inputs = cost.Flow{Rows: table.Rows(), Width: table.Width()}, append(size.Inputs[:0], cost.Flow{Rows: 1})
	total = profile.Cost(physical.TableScan{}, size)
	if len(conds) == 0 {
		return total, 0
	}
	filterEach = profile.Cost(physical.Filter{Filter: logical.Filter{Conds: conds}}, size)
	total += table.Rows() * filterEach
	for _, index := range scan.Op.Table.Indexes {
		if seek := seekable(scan, index, conds); len(seek) > 0 && c.Enabled(IndexSeek) {
			size.Figures = append(size.Figures[:0], table.Rows())
			var rest float64
			if size.Rows = g.Rows(); len(seek) < len(conds) {
				size.Rows = FilteredRows(c, table, seek)
				rest = size.Rows * filterEach
			}
			total = min(total, profile.Cost(physical.IndexScan{Seek: seek}, size)+rest)
		}
	}
	return total, filterEach
}

// readSize saves each call of ReadCost an allocation.
type readSize struct{ cost.Size }

// FilteredRows estimates how many rows of g pass conds, and adds nothing to the memo.
func FilteredRows(c *rules.Context, g *group.Group, conds []*scalar.Expr) float64 {
	filter := logical.Filter{Conds: conds}
	return c.Memo.Estimation().Derive(filter, logical.Derive(filter, g.Props), []stats.Relation{g.Estimate()}).Rows()
}
