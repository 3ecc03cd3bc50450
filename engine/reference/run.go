package reference

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules/fulltext"
)

// open starts one evaluation of a node, on all workers.
func (s *scope) open(n *physical.Node) partitions {
	cols := n.Cols
	if producer, ok := n.Op.(physical.CTEProducer); ok {
		cols = producer.Cols
	}
	state, rows := stateOf(s.physical, n, cols), s.openOperator(n)
	rows = s.tracked(n, state, rows)
	return func(worker int) Rows {
		return s.inspected(n.Op.Name(), n.Props, cols, s.output(state, s.filtered(n, rows(worker))))
	}
}

// openOperator handles the operators that span workers, or open an input in a scope of their own.
func (s *scope) openOperator(n *physical.Node) partitions {
	again := func(worker int) func(*scope) Rows { return func(s *scope) Rows { return s.open(n.Inputs[1])(worker) } }
	switch op := n.Op.(type) {
	case physical.Values:
		return onFirst(s.values(op.Values))
	case physical.Series:
		return onFirst(s.series(op.Series))
	case physical.TableFunction:
		return onFirst(s.tableFunction(op.TableFunction))
	case physical.SampleScan:
		return onFirst(s.sample(stateOf(s.physical, n, n.Cols), op.Sample))
	case physical.Modify:
		return onFirst(s.modify(s.withSubqueries(n, op.Modify, op.Subqueries).(logical.Modify), s.open(n.Inputs[0])(0)))
	case physical.Lock:
		return onFirst(s.lock(s.withSubqueries(n, op.Lock, op.Subqueries).(logical.Lock), s.open(n.Inputs[0])(0)))
	case physical.Exchange:
		return s.exchange(op, s.open(n.Inputs[0]))
	case physical.Sequence:
		return s.sequence(n.Inputs[0], n.Inputs[1])
	case physical.PartitionwiseJoin:
		return s.partitionwiseJoin(n, op)
	case physical.PartitionwiseAggregate:
		return s.partitionwiseAggregate(n, op)
	case physical.Apply:
		left := s.open(n.Inputs[0])
		return func(worker int) Rows { return s.joinerOf(op.Join, n).apply(left(worker), again(worker)) }
	case physical.RecursiveUnion:
		anchor := s.open(n.Inputs[0])
		return func(worker int) Rows { return s.recursion(op.Recursive, anchor(worker), again(worker)) }
	}
	inputs := mapped(n.Inputs, s.open)
	if n.Publishes != 0 {
		s.publish(n, inputs)
	}
	return func(worker int) Rows {
		return s.onWorker(n, worker, mapped(inputs, func(input partitions) Rows { return input(worker) }))
	}
}

// onWorker runs an operator over one worker's partition of its inputs.
func (s *scope) onWorker(n *physical.Node, worker int, in []Rows) Rows {
	switch op := n.Op.(type) {
	case physical.TableScan:
		if n.Pruning != nil && op.Table.Partitioning != nil {
			return s.prunedScan(n, worker)
		}
		return s.tableScan(s.physical[n], op.Scan, worker)
	case physical.IndexScan:
		return s.indexScan(s.physical[n], op, worker)
	case physical.IndexRangeScan:
		return s.rangeScan(s.physical[n], op, worker)
	case physical.IndexSkipScan:
		return onFirst(s.skipScan(s.physical[n], op))(worker)
	case fulltext.ScoredTableScan:
		return s.scoredScan(s.physical[n], op.Scan, op.Reads(), worker)
	case fulltext.IndexScan:
		return s.fullTextScan(s.physical[n], op, worker)
	case physical.SourceScan:
		return s.sourceScan(s.physical[n], op, worker)
	case physical.SourceQuery:
		return onFirst(s.interpret(op.Root))(worker)
	case physical.CTEProducer:
		return in[0]
	case physical.CTEConsumer:
		return s.consume(op.Consumer, n.Cols, worker)
	case physical.WorkTableScan:
		return s.workTable(op.WorkTable, worker)
	case physical.Filter:
		return s.gated(in[0], op.Conds, n.Inputs[0].Cols)
	case physical.Project:
		return project(in[0], op.Project)
	case physical.UnionAll:
		return s.union(op.UnionAll, func(i int) Rows { return in[i] })
	case physical.Window:
		return window(in[0], op.Window)
	case physical.Sort:
		return partiallySorted(in[0], op.Order, op.Presorted)
	case physical.Limit:
		return s.limit(in[0], op.Limit)
	case physical.TopN:
		return s.publishingTopN(n, in[0], op.Limit)
	case physical.PartitionTopN:
		return partitionLimit(in[0], op.PartitionLimit)
	case physical.HashAggregate:
		return s.hashAggregate(in[0], op.Aggregate)
	case physical.StreamAggregate:
		if op.Keys.Empty() && op.Phase != logical.Local {
			return onFirst(s.streamAggregate(in[0], op.Aggregate))(worker)
		}
		return s.streamAggregate(in[0], op.Aggregate)
	case physical.TopNAggregate:
		return s.topN(filter(s.hashAggregate(in[0], op.Aggregate), op.Having), op.Limit)
	case physical.GroupingSets:
		return s.groupingSets(in[0], op.GroupingSets, worker)
	case physical.HashJoin:
		if op.BuildLeft {
			in[0] = blocking(in[0])
		}
		return s.joinerOf(op.Join, n).hash(in[0], in[1])
	case physical.MergeJoin:
		return s.joinerOf(op.Join, n).merge(in[0], in[1], op)
	case physical.NestedLoopJoin:
		return s.joinerOf(op.Join, n).nestedLoop(in[0], in[1])
	case physical.IndexLookupJoin:
		return s.lookupJoin(s.physical[n], op, in[0])
	case physical.IndexRangeJoin:
		return s.rangeJoin(s.physical[n], op, in[0])
	}
	return extended(&Step{Node: n, Worker: worker, Inputs: in, scope: s})
}

func (s *scope) joinerOf(op logical.Join, n *physical.Node) joiner {
	left, right := n.Inputs[0], n.Inputs[1]
	leftCols, rightCols := stateOf(s.physical, left, left.Cols).cols, stateOf(s.physical, right, right.Cols).cols
	return joiner{op, s, leftCols, rightCols, physical.Gates(op, right.Cols)}
}
