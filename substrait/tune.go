package substrait

import (
	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/internal/tuning"
)

// Tune makes options plan for an engine that reads Substrait. That has no indexes and no lateral join, so the plan is
// one for an engine that scans columns and hashes its joins. Options that have a cost model keep it.
func Tune(o *weir.Options) {
	tuning.Tune(o, cost.DuckDB(), append(tuning.Indexed(), "FirstGroupsOnly", "TopNAggregate")...)
}
