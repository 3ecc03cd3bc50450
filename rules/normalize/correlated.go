package normalize

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// A subquery that is correlated by equalities always becomes a join, since ProbeJoin can make a subquery of that again.
// No rule undoes a join to the distinct outer values, or a numbering of rows. So where running such a subquery for each
// row may win, it stays an Apply, and is decorrelated in the memo.

const decorrelateByCostName = "DecorrelateByCost"

var (
	decorrelateByCost = rules.Explore(decorrelateByCostName, yieldDecorrelated).
				Doc("Lets cost choose between running a subquery for each row and joining it to the outer values.")

	// These stand for rules that are asked about by name.
	byCost    = rules.Switch(decorrelateByCostName)
	applyRule = rules.Switch("Apply")
)

// maxLeftToCost bounds the subqueries that stay, since each alternative is normalized with all those below it.
const maxLeftToCost = 16

// leavesToCost reports whether the subquery should stay an Apply for now, and gives up on it if so.
func (d *decorrelator) leavesToCost() bool {
	if d.failed || d.mustDecorrelate || d.leftToCost >= maxLeftToCost || !d.Enabled(byCost) || !d.Enabled(applyRule) {
		return d.failed
	}
	if (d.limits > 0 || d.Has("IndexScan") && d.maySeek(d.right)) && !HasCTE(d.left) && !HasCTE(d.right) {
		d.failed = true
		d.leftToCost++
	}
	return d.failed
}

// maySeek reports whether a condition of n compares an indexed column with the outer row.
func (d *decorrelator) maySeek(n *logical.Node) bool {
	if d.outerOf(n).Empty() {
		return false
	}
	var conds []*scalar.Expr
	if op, ok := n.Op.(logical.Conditional); ok {
		conds = op.Conditions()
	}
	for _, cond := range conds {
		for col := range cond.Cols().Minus(d.outer).All() {
			if d.correlated(cond) && d.Columns.Get(col).IsIndexed() {
				return true
			}
		}
	}
	return slices.ContainsFunc(n.Inputs, d.maySeek)
}

// yieldDecorrelated also takes a filter over the Apply along, which may make an inner join of it.
func yieldDecorrelated(b *rules.Builder, m rules.Match[logical.Conditional]) {
	apply := m.Expr
	if _, filters := m.Op.(logical.Filter); filters {
		apply = m.Input(0).Exprs[0]
	}
	if !isLeftToCost(apply) || m.Expr.Rule == decorrelateByCostName {
		return
	}
	inputs := make([]*logical.Node, len(m.Expr.Inputs))
	for i, input := range m.Expr.Inputs {
		inputs[i] = input.Tree()
	}
	written := logical.New(m.Op, inputs...)
	if HasCTE(written) {
		return
	}
	z := newNormalizer(b.Context, written)
	z.mustDecorrelate = true
	joined := z.subtree(written, m.Group().Props.Cols)
	if b.Unless(countApplies(joined) < countApplies(written), "the subquery cannot be decorrelated") {
		return
	}
	b.YieldGroup(b.AddTree(joined))
}

func isLeftToCost(e *group.Expr) bool {
	_, applies := e.Op.(logical.Apply)
	return applies && !e.Settled
}

func countApplies(n *logical.Node) (count int) {
	if is[logical.Apply](n) {
		count++
	}
	for _, input := range n.Inputs {
		count += countApplies(input)
	}
	return count
}
