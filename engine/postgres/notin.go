package postgres

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// maxHashedNotIn is well below the number of narrow rows that fit in PostgreSQL's default work_mem.
const maxHashedNotIn = 20_000

// avoidLargeNotIn is needed because PostgreSQL hashes the list of a NOT IN only if it fits in memory, and otherwise
// reads through it for each row.
var avoidLargeNotIn = rules.Explore("AvoidLargeNotIn", func(b *rules.Builder, join rules.Match[logical.Join]) {
	isSplit := func(e *group.Expr) bool { return e.From == join.Expr && e.Rule == "SplitNotIn" }
	if join.Op.Kind == logical.AntiJoin && slices.ContainsFunc(join.Group().Exprs, isSplit) &&
		join.Input(1).Rows() > maxHashedNotIn {
		b.Fire(rules.Switch("AvoidLargeNotIn"))
		b.Supersede()
	}
}).Doc("PostgreSQL: always split a NOT IN whose list may be too long to hash")
