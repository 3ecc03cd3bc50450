package substrait

import (
	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/internal/tuning"
	"github.com/weir/weir/logical"
)

// Tune makes options plan for an engine that reads Substrait. That has no indexes and no lateral join, so the plan is
// one for an engine that scans columns and hashes its joins. It has no mark join either, which few engines read, and
// which DataFusion answers with FALSE where NULL is due. Options that have a cost model, or kinds of join, keep them.
func Tune(o *weir.Options) {
	tuning.Tune(o, cost.DuckDB(), append(tuning.Indexed(), "FirstGroupsOnly", "TopNAggregate")...)
	if o.Capabilities.Joins == nil {
		kinds := []logical.JoinKind{logical.InnerJoin, logical.LeftJoin, logical.FullJoin, logical.SemiJoin, logical.AntiJoin}
		o.Capabilities.Joins = map[string][]logical.JoinKind{"HashJoin": kinds, "NestedLoopJoin": kinds}
	}
}
