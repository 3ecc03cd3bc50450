package sqlgen

import (
	"slices"

	"github.com/weir/weir/physical"
)

// Postgres is the dialect of PostgreSQL 16 and later.
var Postgres = &Dialect{
	name:     "PostgreSQL",
	settings: postgresSettings,
	native:   true,
	functions: spellings{
		"position": "strpos($*)", "trim": "btrim($*)", "substring": "pg_catalog.substring($*)", "overlay": "pg_catalog.overlay($*)",
		"current_date": "current_date", "current_timestamp": "current_timestamp", "localtime": "localtime", "localtimestamp": "localtimestamp",
		"limit": "$1", "generate_series": "generate_series($*)", "limit_need": limitNeed,
		"single_row":     singleRowByCast,
		"blanks_of_char": "CASE WHEN $1 IS NOT NULL THEN concat($1) END",
	},
	fence:        "OFFSET 0",
	barrier:      "OFFSET 0",
	materializes: true, changesRows: true, numbersParams: true, hasILike: true, ordersNaN: true,
}

// postgresSettings keeps the written join tree. PostgreSQL still picks each join's method, by its own estimates, so the
// methods that the plan does not use are turned off. An index lookup is written so that it can be nothing but a loop.
func postgresSettings(plan *physical.Plan) []Setting {
	// It is set off by estimated cost, which a method that is turned off inflates, and so does a probe.
	noJIT := Setting{Name: "jit", Value: "off"}
	if holdsRows(plan) {
		return nil
	}
	if leavesJoins(plan) {
		return []Setting{noJIT}
	}
	settings := []Setting{
		{Name: "join_collapse_limit", Value: "1"},
		{Name: "from_collapse_limit", Value: "1"},
		noJIT,
	}
	var loops, repeats, merges bool
	for n := range plan.Root.All() {
		switch n.Op.(type) {
		case physical.NestedLoopJoin:
			loops = loops || len(n.Required.Order) > 0 // a hash join would lose the order
			repeats = repeats || !isOneRead(n.Inputs[1])
		case physical.MergeJoin:
			merges = true
		}
	}
	// Where it expects one outer row, the server computes the inner side of a loop anew for each.
	if !loops || repeats {
		settings = append(settings, Setting{Name: "enable_nestloop", Value: "off"})
	}
	if !merges {
		settings = append(settings, Setting{Name: "enable_mergejoin", Value: "off"})
	}
	return settings
}

// isOneRead reports whether n has no join and no aggregate: one read, perhaps filtered, or sorted and cut short.
func isOneRead(n *physical.Node) bool {
	switch n.Op.(type) {
	case physical.Filter, physical.Project, physical.Limit, physical.TopN, physical.Sort:
		return isOneRead(n.Inputs[0])
	}
	return len(n.Inputs) == 0
}

// leavesJoins reports whether a rule has left the order and the methods of the plan's joins to PostgreSQL.
func leavesJoins(plan *physical.Plan) bool {
	return slices.ContainsFunc(plan.Settings, func(s physical.Setting) bool {
		return s.Name == "join_collapse_limit" && s.Value == unchanged
	})
}
