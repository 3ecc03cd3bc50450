// Package join holds the rules that choose the order of joins.
//
// Joins are not commuted and associated one at a time. ReorderJoins takes a whole tree of them as a graph, has
// package joinorder rank its orders by the prices of the join methods, and enters the few that are worth a search.
package join

import (
	"sync"

	"github.com/weir/weir/rules"
)

// Rules returns the package's rules, in the order in which they must run.
func Rules() []*rules.Rule {
	planners := &sync.Pool{New: func() any { return new(planner) }}
	return []*rules.Rule{
		semiJoinToInner, splitOr, reorderJoins(planners), pipelineJoins(planners), joinThenDistinct, splitNotIn,
	}
}
