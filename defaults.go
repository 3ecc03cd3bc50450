package weir

import (
	"slices"

	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/access"
	"github.com/weir/weir/rules/aggregate"
	"github.com/weir/weir/rules/correlate"
	"github.com/weir/weir/rules/cte"
	"github.com/weir/weir/rules/fallback"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/rules/join"
	"github.com/weir/weir/rules/limit"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/rules/partition"
	"github.com/weir/weir/rules/reuse"
	"github.com/weir/weir/rules/runtimefilter"
	"github.com/weir/weir/rules/source"
)

// DefaultRules returns a new list of Weir's own passes and rules, in the order in which they run.
func DefaultRules() []*rules.Rule {
	return slices.Concat(
		fulltext.Rules(),
		normalize.Rules(),
		fallback.Rules(),
		join.Rules(),
		aggregate.Rules(),
		limit.Rules(),
		cte.Rules(),
		reuse.Rules(),
		source.Rules(),
		implement.Rules(),
		correlate.Rules(),
		access.Rules(),
		partition.Rules(),
		runtimefilter.Rules(),
	)
}
