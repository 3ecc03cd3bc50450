// Package reuse holds the rules that keep a query from computing the same rows twice: aggregates over the same joins
// share one pass, and a table that is joined to itself is read once, as a window or by its extremes. A
// materialized view answers the queries that it covers.
package reuse

import "github.com/weir/weir/rules"

// Rules returns the package's passes and rules. No later pass may change the plan.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		findRequests, findTwins, answerFromView, fuseAggregates, subqueryAsWindow, selfJoinAsWindow, groupAsWindow,
		neighbourAsWindow, antiJoinAsTopN, existsByExtremes,
	}
}
