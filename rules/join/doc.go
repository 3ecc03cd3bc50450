// Package join holds the rules that choose the order of joins.
//
// Joins are not commuted and associated one at a time. ReorderJoins takes a whole tree of them as a graph, has
// package joinorder rank its orders with the cost model's own formulas, and enters the few that are worth a search.
package join

import "github.com/weir/weir/rules"

// Rules returns the package's rules, in the order in which they must run.
func Rules() []*rules.Rule { return []*rules.Rule{semiJoinToInner, reorderJoins, joinThenDistinct} }
