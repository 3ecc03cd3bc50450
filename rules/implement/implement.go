// Package implement holds the rules that lower logical operators to physical ones, and the enforcers.
// Each is named for the operator that it offers.
package implement

import (
	"github.com/weir/weir/group"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// Rules returns the package's rules. Where two offers cost the same, the earlier rule wins.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		splitIndexFilter,
		tableScan, indexScan, indexSeek, indexRangeScan, valuesRule, seriesRule, functionRule, sampleScan,
		filterRule, projectRule, fence, unionAll, windowRule,
		indexLookupJoin, indexRangeJoin, hashJoin, mergeJoin, nestedLoopJoin, applyRule,
		hashAggregate, streamAggregate, groupingSets,
		topN, limitRule, topNAggregate, partitionTopN,
		recursiveUnion, workTableScan, modifyRule, lockRule,
		sortRule, partialSort, gather, mergeGather, hashExchange, broadcast,
	}
}

var (
	anything = physical.Required{}
	single   = physical.Distribution{Kind: physical.Single}
)

func hashed(cols []scalar.ColID) physical.Distribution {
	return physical.Distribution{Kind: physical.Hashed, Cols: cols}
}

// drain is an input that is read to its end, in any order.
func drain(g *group.Group, spread physical.Distribution) rules.Input {
	return rules.Drain(g, physical.Required{Distribution: spread})
}
