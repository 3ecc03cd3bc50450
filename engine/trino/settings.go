package trino

import (
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/sqlgen"
)

var (
	finish         = source.Finish("FinishForTrino", chooseDistribution, chooseFilterSize)
	broadcastJoins = rules.Switch("BroadcastJoins").
			Doc("Trino: broadcast the build side of every join, unless the plan partitions a large one")
	largeFilters = rules.Switch("LargeDynamicFilters").
			Doc("Trino: raise the size up to which a join's keys filter the scans below it")
)

// maxBroadcastRows is the size of a build side that is too small to decide the distribution of all the others.
const maxBroadcastRows = 100_000

// chooseDistribution picks the one distribution that Trino gives all the joins of a query.
func chooseDistribution(c *rules.Context, plan *physical.Plan) {
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.HashJoin); !ok {
			continue
		}
		build := n.Inputs[1]
		if build.Required.Distribution.Kind != physical.Replicated && build.Rows > maxBroadcastRows {
			return
		}
	}
	source.Set(c, broadcastJoins, plan, physical.Setting{
		Engine: sqlgen.Trino.String(), Name: "join_distribution_type", Value: "BROADCAST",
	})
}

// largeFilterSetting has each of a join's threads keep ten times as many keys for its dynamic filter: 10,000 where it is
// broadcast, and 1,000 where it is partitioned.
const largeFilterSetting = "enable_large_dynamic_filters"

// chooseFilterSize asks for large filters if a join drops many rows, by keys that may be too many for a small filter.
func chooseFilterSize(c *rules.Context, plan *physical.Plan) {
	const fewest, most = 100, 200_000
	for n := range plan.Root.All() {
		join, ok := n.Op.(physical.HashJoin)
		if !ok || !join.DropsUnmatched() {
			continue
		}
		probe, build := join.Sides()
		keys := n.Inputs[build].Rows
		if keys > fewest && keys < most && n.Rows < implement.MaxPassing*n.Inputs[probe].Rows {
			source.Set(c, largeFilters, plan, physical.Setting{
				Engine: sqlgen.Trino.String(), Name: largeFilterSetting, Value: "true",
			})
			return
		}
	}
}
