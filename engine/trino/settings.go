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
			Doc("Trino: broadcast the build side of every join, unless the plan partitions a large one")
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
