package source

import (
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/rules"
)

// Tune gives options an engine's profile, unless they have a cost model, and switches off the rules that it lacks.
func Tune(o *weir.Options, profile *cost.Profile, lacks ...string) {
	if o.CostModel == nil {
		o.CostModel = profile
	}
	o.UnorderedHashJoins, o.Disable = true, slices.Clip(o.Disable)
	for _, name := range lacks {
		if o.Rules == nil || slices.ContainsFunc(o.Rules, func(r *rules.Rule) bool { return r.Name() == name }) {
			o.Disable = append(o.Disable, name)
		}
	}
}

// Indexed lists the rules that need B-tree indexes or sorted inputs, which an engine that scans columns does not use.
func Indexed() []string {
	return []string{"IndexScan", "IndexSeek", "SplitIndexFilter", "IndexLookupJoin", "MergeJoin", "PartialSort", "MinMaxByIndex", "AggregateByLookup"}
}
