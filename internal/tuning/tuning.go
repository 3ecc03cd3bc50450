// Package tuning holds what the functions that tune an optimizer for an engine have in common.
package tuning

import (
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/rules"
)

// Tune gives options an engine's profile, unless they have a cost model, and switches off the rules that it lacks.
// An engine that runs SQL finds the rows that it changes or locks by itself.
func Tune(o *weir.Options, profile *cost.Profile, lacks ...string) {
	if o.CostModel == nil {
		o.CostModel = profile
	}
	if o.Rules == nil {
		o.Rules = weir.DefaultRules()
	}
	o.UnorderedHashJoins, o.Disable = true, slices.Clip(o.Disable)
	for _, name := range slices.Concat(lacks, beyondSQL, []string{"PlanTarget", "PlanLocked"}) {
		if slices.ContainsFunc(o.Rules, func(r *rules.Rule) bool { return r.Name() == name }) {
			o.Disable = append(o.Disable, name)
		}
	}
}

// beyondSQL lists the rules for what SQL cannot ask of an engine, which does that or not as it sees fit.
var beyondSQL = []string{"JoinFilter", "TopNFilter", "PartitionwiseJoin", "PartitionwiseAggregate"}

// Indexed lists the rules that need B-tree indexes, sorted inputs or a subquery that runs for each row. An engine that
// scans columns uses none of those.
func Indexed() []string {
	return []string{
		"IndexScan", "IndexSeek", "SplitIndexFilter", "IndexLookupJoin", "MergeJoin", "PartialSort",
		"MinMaxByIndex", "ProbeJoin", "LimitEachMatch", "SkipUnreached",
		"IndexRangeScan", "IndexRangeJoin", "IndexSkipScan", "ProbeEachGroup", "ProbeEachPartition",
		"LimitEachValue", "LimitEachArm", "OffsetInIndex",
	}
}
