package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

var pushIntoRecursion = rules.Switch("PushIntoRecursion").
	Doc("Moves a condition to a recursion's anchor, if the step passes its columns on unchanged.")

// pushRecursive filters the anchor by the conditions on columns that every row inherits from its anchor row.
func (z *normalizer) pushRecursive(n *logical.Node, op logical.Recursive, conds []*scalar.Expr) *logical.Node {
	var inherited scalar.ColSet
	if table, ok := rowSource(n.Inputs[1], op.CTE); ok && len(conds) > 0 && z.Enabled(pushIntoRecursion) {
		for k, col := range op.Union.Cols {
			if op.Union.From[1][k] == table.Cols[k] {
				inherited = inherited.With(col)
			}
		}
	}
	move, stay := partition(conds, func(cond *scalar.Expr) bool {
		return !inherited.Empty() && z.within(cond, inherited) && !canFail(cond) &&
			(!op.Distinct || !logical.TellsApart(cond, inherited))
	})
	if len(move) > 0 {
		z.Fire(pushIntoRecursion)
	}
	anchor := z.push(n.Inputs[0], z.restateAll(move, op.Union.Cols, op.Union.From[0]), scalar.ColSet{})
	return z.where(withInputs(n, anchor, z.push(n.Inputs[1], nil, scalar.ColSet{})), stay)
}

// rowSource returns the read of a work table if each row of the step comes from one row of that, whatever its others.
func rowSource(step *logical.Node, cte *logical.CTE) (logical.WorkTable, bool) {
	inputs := step.Inputs
	switch op := step.Op.(type) {
	case logical.WorkTable:
		return op, op.CTE.ID == cte.ID
	case logical.Filter, logical.Project, logical.Fence:
	case anyJoin:
		if kind := joinOf(op).Kind; kind == logical.FullJoin {
			inputs = nil
		} else if kind != logical.InnerJoin {
			inputs = inputs[:1]
		}
	default:
		inputs = nil
	}
	readsWorkTable := logical.Contains[logical.WorkTable]
	at := slices.IndexFunc(step.Inputs, readsWorkTable)
	if at < 0 || at >= len(inputs) || slices.ContainsFunc(step.Inputs[at+1:], readsWorkTable) {
		return logical.WorkTable{}, false
	}
	return rowSource(inputs[at], cte)
}
