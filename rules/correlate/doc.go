// Package correlate holds the rules that evaluate an input once for each row of another, where an index finds the few
// rows that each asks for. They undo decorrelation, and serve joins that were never correlated just as well.
package correlate

import "github.com/weir/weir/rules"

// Rules returns the package's rules.
func Rules() []*rules.Rule {
	return []*rules.Rule{probeJoin, aggregateByLookup, narrowApply, limitEachMatch}
}

var applyRule = rules.Switch("Apply")

// canProbe reports whether the engine can search an index for each row.
func canProbe(c *rules.Context) bool { return c.Has("IndexScan") && c.Enabled(applyRule) }
