package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

var removeDistinct = rules.Rewrite("RemoveDistinct", rules.Prune,
	func(w *rules.Rewriter, op logical.Aggregate, n *logical.Node) *logical.Node {
		input := n.Inputs[0]
		isNeeded := func(c logical.Call) bool {
			return !w.Live(scalar.Cols(c.Col)).Empty() || c.Traits().Has(scalar.SideEffects)
		}
		if !op.Keys.Empty() && !slices.ContainsFunc(op.Calls, isNeeded) &&
			(w.IgnoresDuplicates && areExact(w.Columns, w.Live(op.Keys)) || input.Props().Facts().IsKey(op.Keys)) {
			return input
		}
		if len(op.Calls) == 0 && !op.Keys.Empty() && op.Keys.SubsetOf(input.Props().Facts().Closure(scalar.ColSet{})) &&
			!hasEffects(n) {
			return logical.New(logical.Limit{Count: logical.Rows(1)}, logical.New(logical.Project{Pass: op.Keys}, input))
		}
		at := slices.IndexFunc(op.Calls, func(c logical.Call) bool {
			return c.Distinct && c.SeesNoDuplicates(op.Keys, input.Props())
		})
		if at < 0 {
			return nil
		}
		op.Calls = slices.Clone(op.Calls)
		op.Calls[at].Distinct = false
		return logical.New(op, input)
	}).Doc("Drops a DISTINCT that has no duplicates, that need not drop them, or that one row answers.")

// areExact reports whether rows that are equal in cols are identical there.
func areExact(columns *logical.Columns, cols scalar.ColSet) bool {
	for col := range cols.All() {
		if !isExact(columns.Get(col).Type()) {
			return false
		}
	}
	return true
}
