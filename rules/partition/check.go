package partition

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// excludeByCheck empties a read whose conditions no row can pass, and so drops the arms of a union that do not matter.
// A check passes where it is NULL: CHECK (a > 0) excludes a < 0, but not a IS NULL.
var excludeByCheck = rules.Rewrite("ExcludeByCheck", rules.Push,
	func(w *rules.Rewriter, scan logical.Scan, n *logical.Node) *logical.Node {
		if len(scan.Table.Checks) == 0 || !readOf(w.Context, scan, w.Conds).IsExcluded() {
			return nil
		}
		return logical.New(logical.Values{Cols: n.Props().Cols.Slice()})
	}).Doc("Replaces a read that contradicts a CHECK of its table by the empty relation.")
