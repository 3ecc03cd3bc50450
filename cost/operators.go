package cost

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Cost implements Model.
func (p *Profile) Cost(op physical.Operator, size *Size) float64 {
	var in Flow
	if len(size.Inputs) > 0 {
		in = size.Inputs[0]
	}
	switch op := op.(type) {
	case physical.TableScan:
		if op.Table != nil && op.Table.Source != nil {
			return p.sourceScan(physical.SourceScan{Scan: op.Scan}, size.Flow, size.Rows)
		}
		return size.Rows * (p.ScanRow + size.Width*p.ScanColumn)
	case physical.SourceScan:
		price := p.sourceScan(op, size.Flow, op.Examined)
		if len(op.Limit.Order) > 0 {
			price += p.TopN(Flow{op.Ranked, size.Width}, size.Rows)
		}
		return price
	case physical.SourceQuery:
		return p.sourceQuery(op, size.Flow)
	case physical.IndexScan:
		return p.indexScan(op, size.Flow)
	case physical.IndexRangeScan:
		return p.rangeScan(op, size.Flow)
	case physical.IndexSkipScan:
		return p.skipScan(op, size.Rows)
	case physical.Filter:
		return in.Rows * p.conditions(op.Conds)
	case physical.Project:
		effort := 0
		for _, item := range op.Items {
			effort += item.Expr.Effort()
		}
		return in.Rows * float64(effort) * p.Expression
	case physical.HashJoin:
		probe, build := in, size.Inputs[1]
		if op.BuildLeft {
			probe, build = build, probe
		}
		if op.Passing > 0 {
			filtered := p.hashJoin(probe.Rows*op.Passing, build, size.Rows) + p.JoinFilter(probe.Rows, build.Rows)
			return filtered + op.Tested*p.LoopPair
		}
		return p.hashJoin(probe.Rows, build, size.Rows) + op.Tested*p.LoopPair
	case physical.PartitionwiseJoin:
		n := max(op.Partitions, 1)
		return n * (p.PartitionStart + p.hashJoin(in.Rows/n, size.Inputs[1].part(n), size.Rows/n))
	case physical.PartitionwiseAggregate:
		n := max(op.Partitions, 1)
		return n*(p.PartitionStart+p.grouping(op.Aggregate, size.part(n), in.Rows/n)) + size.Rows*p.Emit
	case physical.MergeJoin:
		return (in.Rows+size.Inputs[1].Rows)*2*p.Compare + size.Rows*p.Emit
	case physical.NestedLoopJoin:
		return p.nestedLoopJoin(in.Rows, size.Inputs[1], size.Rows)
	case physical.IndexLookupJoin:
		return p.lookupJoin(op, in.Rows, size.Rows)
	case physical.IndexRangeJoin:
		return p.rangeJoin(op, in.Rows, size.Rows)
	case physical.HashAggregate:
		return p.grouping(op.Aggregate, size.Flow, in.Rows) + size.Rows*p.Emit
	case physical.StreamAggregate:
		return in.Rows*float64(min(len(op.Sorted), 1))*p.Compare + p.calls(op.Calls, in.Rows) + size.Rows*p.Emit
	case physical.TopNAggregate:
		return p.grouping(op.Aggregate, Flow{op.Groups, size.Width}, in.Rows) + op.Groups*p.conditions(op.Having) +
			p.TopN(Flow{op.Passing, size.Width}, kept(op.Limit, size.Rows, op.Passing))
	case physical.GroupingSets:
		return p.groupingSets(op.GroupingSets, size.Flow, in.Rows) + size.Rows*p.Emit
	case physical.Window:
		return in.Rows * (p.Compare + p.StoreRow + 2*float64(len(op.Calls))*p.Expression)
	case physical.Sort:
		if op.Presorted > 0 {
			return p.Sort(in, op.Run)
		}
		return p.Sort(in, in.Rows)
	case physical.TopN:
		return p.TopN(in, kept(op.Limit, size.Rows, in.Rows))
	case physical.PartitionTopN:
		return p.hashTable(size.Flow, in.Rows) + in.Rows*p.Compare + p.Sort(size.Flow, float64(op.Count))
	case physical.Limit:
		return in.Rows * p.Expression
	case physical.Exchange:
		each := p.ExchangeRow + size.Width*p.CopyColumn + float64(min(len(op.Order), 1))*p.Compare
		return p.ExchangeStart + max(in.Rows, size.Rows)*each
	case physical.CTEProducer:
		return in.Rows * (p.StoreRow + float64(op.Cols.Len())*p.CopyColumn)
	case physical.CTEConsumer:
		return size.Rows * (p.LoadRow + size.Width*p.ScanColumn)
	case physical.Sequence, physical.UnionAll:
		return 0
	case Coster:
		return op.Cost(p, size)
	}
	rows := size.Rows
	for _, input := range size.Inputs {
		rows += input.Rows
	}
	return rows * p.Emit
}

// sourceScan prices a source's own work, and the delivery of its rows.
func (p *Profile) sourceScan(op physical.SourceScan, out Flow, examined float64) float64 {
	if !op.Answer.Columns {
		out.Width = float64(len(op.Table.Columns))
	}
	each := p.ScanRow + out.Width*p.ScanColumn + p.conditions(op.Conds) + max(op.Answer.RowCost, 0)
	return examined*each + out.Rows*(p.ExchangeRow+out.Width*p.CopyColumn)
}

// conditions prices a conjunction on one row.
func (p *Profile) conditions(conds []*scalar.Expr) (price float64) {
	for _, cond := range conds {
		switch cond.Op() {
		case scalar.OpOr:
			price += p.conditions(cond.Args()) + float64(len(cond.Args()))*p.Branch
		case scalar.OpAnd:
			price += p.conditions(cond.Args())
		default:
			price += p.Expression
		}
	}
	return price
}

func (p *Profile) grouping(op logical.Aggregate, groups Flow, rows float64) float64 {
	return p.hashTable(groups, rows) + rows*float64(max(op.Keys.Len()-1, 0))*p.GroupKey + p.calls(op.Calls, rows)
}

func (p *Profile) groupingSets(op logical.GroupingSets, groups Flow, rows float64) float64 {
	furtherKeys, all := 0, rows*float64(len(op.Sets))
	for _, set := range op.Sets {
		furtherKeys += max(set.Len()-1, 0)
	}
	return p.hashTable(groups, all) + rows*float64(furtherKeys)*p.GroupKey + p.calls(op.Calls, all)
}

func (p *Profile) calls(calls []logical.Call, rows float64) float64 {
	price := float64(len(calls)) * p.Expression
	for i := range calls {
		if calls[i].Distinct {
			price += p.HashBuild
		}
		if args := calls[i].Args; len(args) > 0 && args[0].Op() == scalar.OpCase {
			price += p.Branch + p.Expression
		}
		if calls[i].Filter != nil {
			price += p.Branch + p.conditions([]*scalar.Expr{calls[i].Filter})
		}
	}
	return rows * price
}

// kept is the size of a top-N's heap, which holds the skipped rows too.
func kept(limit logical.Limit, yielded, read float64) float64 {
	return max(yielded, limit.Count.Guess(read)) + limit.Offset.Guess(read)
}

// sourceQuery charges for the work that the source does, and then for delivering the result alone.
func (p *Profile) sourceQuery(op physical.SourceQuery, out Flow) float64 {
	extra := max(op.Answer.RowCost, 0)
	work := op.Examined*(p.ScanRow+extra) + op.Combined*(p.HashProbe+extra) + out.Rows*p.Emit
	return work + out.Rows*(p.ExchangeRow+out.Width*p.CopyColumn)
}
