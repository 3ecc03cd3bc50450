package trino

import (
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/sqlgen"
)

var (
	finish         = source.Finish("FinishForTrino", chooseDistribution)
	broadcastJoins = rules.Switch("BroadcastJoins").
			Doc("Trino: broadcast the build side of every join, unless a large one is better partitioned")
	skipFilters = rules.Switch("SkipDynamicFilters").
			Doc("Trino: do without dynamic filters on tables in memory, where they would spare no exchange")
)

const (
	// smallBuild is the size of a build side that is too small to decide the distribution of all the others.
	smallBuild = 100_000
	// largestBroadcast is about the 100 MB up to which Trino itself would broadcast one.
	largestBroadcast = 1_000_000
)

// suitsBroadcast reports whether to broadcast every join is better than to partition every one.
func suitsBroadcast(plan *physical.Plan) bool {
	var largest, broadcast, partitioned float64
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.HashJoin); !ok {
			continue
		}
		probe, build := n.Inputs[0], n.Inputs[1]
		broadcast += build.Rows * float64(plan.Workers)
		partitioned += build.Rows + probe.Rows
		if build.Required.Distribution.Kind != physical.Replicated {
			largest = max(largest, build.Rows)
		}
	}
	return largest <= smallBuild || largest <= largestBroadcast && broadcast < partitioned
}

// chooseDistribution picks the one distribution that Trino gives all the joins of a query.
func chooseDistribution(c *rules.Context, plan *physical.Plan) {
	if !c.Enabled(broadcastJoins) || !suitsBroadcast(plan) {
		return
	}
	source.Set(c, broadcastJoins, plan, physical.Setting{
		Engine: sqlgen.Trino.String(), Name: "join_distribution_type", Value: "BROADCAST",
	})
	// This rule is on for the memory connector alone. Others skip files and blocks by a dynamic filter, but that one
	// tests each row, which takes longer than to probe a broadcast join with it.
	source.Set(c, skipFilters, plan, physical.Setting{
		Engine: sqlgen.Trino.String(), Name: "enable_dynamic_filtering", Value: "false",
	})
}
