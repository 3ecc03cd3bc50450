// Package aggregate holds the rules that move the work of an aggregate: to each worker, below a join, or onto only the
// groups that a join will keep. Each adds an alternative, and only where its cost gives it a chance.
package aggregate

import "github.com/weir/weir/rules"

// Rules returns the package's rules.
func Rules() []*rules.Rule {
	return []*rules.Rule{belowJoin, eachSide, belowProject, rollUp, restrictRule, twoPhase}
}
