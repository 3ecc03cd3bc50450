package gms

import (
	"github.com/weir/weir/cost"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

// operators are those that lowering knows.
var operators = []string{
	"TableScan", "IndexScan", "Values", "Filter", "Project", "Sort", "Limit", "TopN", "UnionAll", "Window",
	"NestedLoopJoin", "HashJoin", "IndexLookupJoin", "Apply", "HashAggregate", "StreamAggregate",
	"Sequence", "CTEProducer", "CTEConsumer", "RecursiveUnion", "WorkTableScan",
}

// The engine has no mark join, and its full join cannot use a hash table. Weir restates both.
var joinKinds = []logical.JoinKind{logical.InnerJoin, logical.LeftJoin, logical.SemiJoin, logical.AntiJoin}

var capabilities = physical.Capabilities{
	Joins: map[string][]logical.JoinKind{
		"NestedLoopJoin": joinKinds, "HashJoin": joinKinds, "IndexLookupJoin": joinKinds, "Apply": joinKinds,
	},
	Forms:     []physical.Form{physical.NullSafeHash, physical.BackwardScan},
	Functions: []string{"count", "sum", "min", "max", "any_value", "row_number", "rank", "dense_rank", "single_row"},
}

// disabled are the rules that turn an aggregate into a window function, which the engine computes in floats.
var disabled = []string{"SubqueryAsWindow", "SelfJoinAsWindow", "GroupAsWindow", "NeighbourAsWindow"}

// model prices the engine's operators.
type model struct {
	*cost.Profile
	statistics *statistics
}

func defaultModel(s *statistics) model {
	p := *cost.Default()
	// Conditions are interpreted, and each row is a slice of boxed values.
	p.Expression, p.Compare, p.LoopPair, p.Emit = 1, 1, 2, 2
	p.HashBuild, p.HashProbe, p.GroupProbe = 6, 4, 6
	return model{&p, s}
}

// A search of a memory table's index tests every row of the table. That of its primary key sorts them first.
const memorySearchRow = 8

// Cost implements cost.Model.
func (m model) Cost(op physical.Operator, size *cost.Size) float64 {
	price := m.Profile.Cost(op, size)
	switch op := op.(type) {
	case physical.IndexScan:
		if m.statistics.inMemory(op.Table) {
			price += op.TableRows * memorySearchRow
		}
	case physical.IndexLookupJoin:
		if m.statistics.inMemory(op.Scan.Table) {
			price += max(size.Inputs[0].Rows, 1) * op.TableRows * memorySearchRow
		}
	case physical.StreamAggregate:
		if !op.Keys.Empty() {
			// The engine hashes even sorted rows.
			price += m.Profile.Cost(physical.HashAggregate{Aggregate: op.Aggregate}, size)
		}
	}
	return price
}
