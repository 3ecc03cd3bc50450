// Package reuse holds the rules that keep a query from computing the same rows twice: aggregates over the same joins
// share one pass, and a table that is joined to itself is read once, as a window or by its extremes.
package reuse

import "github.com/weir/weir/rules"

// Rules returns the package's pass and rules. The pass must be the last that changes the plan.
func Rules() []*rules.Rule {
	return []*rules.Rule{findTwins, fuseAggregates, subqueryAsWindow, selfJoinAsWindow, existsByExtremes}
}
