// Package implement holds the rules that lower logical operators to physical ones, and the enforcers.
// Each is named for the operator that it offers.
package implement

import (
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

// Rules returns the package's rules. Where two offers cost the same, the earlier rule wins.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		SplitIndexFilter,
		TableScan, IndexScan, IndexSeek, Values, Series,
		Filter, Project, UnionAll, Window,
		IndexLookupJoin, HashJoin, MergeJoin, NestedLoopJoin, Apply,
		HashAggregate, StreamAggregate, GroupingSets,
		TopN, Limit, TopNAggregate, PartitionTopN,
		RecursiveUnion, WorkTableScan,
		Sort, PartialSort, Gather, MergeGather, HashExchange, Broadcast,
	}
}

var (
	anything = physical.Required{}
	single   = physical.Distribution{Kind: physical.Single}
)
