// Package tutorial holds the code of docs/tutorial.md.
package tutorial

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// CountRows turns count(x) into count(*) where x is never NULL, since the two then skip no row.
var CountRows = rules.Rewrite("CountRows", rules.Simplify,
	func(_ *rules.Rewriter, op logical.Aggregate, n *logical.Node) *logical.Node {
		input := n.Inputs[0]
		at := slices.IndexFunc(op.Calls, func(call logical.Call) bool {
			isCount := call.Func.IsBuiltin() && call.Func.Name == "count"
			return isCount && !call.Distinct && len(call.Args) == 1 && input.Props().NotNull.Has(call.Args[0].Col())
		})
		if at < 0 {
			return nil
		}
		op.Calls = slices.Clone(op.Calls) // operators are shared, and never change
		op.Calls[at].Func, op.Calls[at].Args = scalar.Builtin("count"), nil
		return logical.New(op, input)
	}).Doc("Count rows in place of a column that is never NULL")
