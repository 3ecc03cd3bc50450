package cost

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (p *Profile) indexScan(op physical.IndexScan, out Flow) float64 {
	each := p.indexRow(covers(op.Index, op.Scan), op.Clustered) + out.Width*p.ScanColumn
	return p.IndexLookups(descents(op.Seek), op.TableRows, 0) + out.Rows*each
}

func (p *Profile) rangeScan(op physical.IndexRangeScan, out Flow) float64 {
	searching, reading, _ := p.seeks(op.Seeks, op.TableRows, op.Filter)
	return searching + reading*min(out.Rows/max(op.Passing, 1), 1) + out.Rows*out.Width*p.ScanColumn
}

// skipScan charges many times over for each value. A search reads several pages where a scan reads one for hundreds of
// rows, and the number of values is the estimate that is most often too low.
func (p *Profile) skipScan(op physical.IndexSkipScan, values float64) float64 {
	const hedge = 16
	failing := max(op.Seek.Fetched-op.Passing, 0)
	examined := min(values*failing/max(op.Passing, 1)+p.Risk*failing, failing)
	each := p.indexRow(op.Seek.Covering, op.Seek.Clustered) + p.conditions(op.Filter)
	return hedge*p.IndexLookups(values+1, op.TableRows, 1) + examined*each
}

func (p *Profile) lookupJoin(op physical.IndexLookupJoin, lookups, rows float64) float64 {
	fetched := op.Fetched * lookups
	if op.Kind.KeepsRight() {
		fetched = max(fetched, rows) // skewed keys match more rows than the average one
	}
	each := p.indexRow(covers(op.Index, op.Scan), 0) + p.conditions(op.Filter)
	return p.IndexLookups(lookups*max(op.Partitions, 1), op.TableRows, 0) + fetched*each + rows*p.Emit
}

func (p *Profile) rangeJoin(op physical.IndexRangeJoin, lookups, rows float64) float64 {
	searching, reading, fetched := p.seeks(op.Seeks, op.TableRows, op.Filter)
	reading *= lookups
	if op.Kind.KeepsRight() && fetched*lookups < rows && fetched*lookups > 0 {
		reading *= rows / (fetched * lookups)
	}
	return lookups*max(op.Partitions, 1)*searching + reading + rows*p.Emit
}

// seeks prices finding the ranges of some seeks, and reading and filtering all their rows.
func (p *Profile) seeks(
	seeks []physical.Seek, tableRows float64, filter []*scalar.Expr,
) (searching, reading, rows float64) {
	for i := range seeks {
		s := &seeks[i]
		searching += p.IndexLookups(descents(s.Conds), tableRows, 0)
		reading, rows = reading+s.Fetched*p.indexRow(s.Covering, s.Clustered), rows+s.Fetched
	}
	if len(seeks) > 1 {
		reading += rows * p.HashProbe // to know a row again
	}
	return searching, reading + rows*p.conditions(filter), rows
}

// indexRow prices a row that is read through an index. One that lies beside the last is fetched as a scan would.
func (p *Profile) indexRow(covering bool, clustered float64) float64 {
	switch {
	case p.IndexEntry == 0:
		return p.IndexRow
	case covering:
		return min(p.IndexEntry, p.IndexRow)
	}
	return p.IndexRow - clustered*max(p.IndexRow-p.IndexEntry-p.ScanRow, 0)
}

func covers(index *catalog.Index, scan logical.Scan) bool {
	for _, ordinal := range scan.Ordinals {
		if !index.Stores(ordinal) {
			return false
		}
	}
	return true
}

// descents counts the ranges that conditions select: one for each combination of the values of their lists.
func descents(conds []*scalar.Expr) float64 {
	n := 1.0
	for _, cond := range conds {
		if cond.Op() == scalar.OpIn {
			n *= float64(len(cond.Args()) - 1)
		} else if function.Is(cond, function.MemberName) {
			n *= function.UsualLength
		}
	}
	return n
}
