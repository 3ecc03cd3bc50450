package normalize

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/hint"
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
	asWindow  = rules.Switch("SubqueryAsWindow")
)

// maxLeftToCost bounds the subqueries that stay, since each alternative is normalized with all those below it.
const maxLeftToCost = 16

// namesJoin reports whether a hint is checked against the joins that enter the memo. Decorrelating may remove some.
func namesJoin(h hint.Hint) bool {
	switch h.(type) {
	case hint.Join, hint.Leading:
		return true
	}
	return false
}

// leavesToCost reports whether the subquery should stay an Apply for now, and gives up on it if so.
func (d *decorrelator) leavesToCost() bool {
	if d.failed || d.mustDecorrelate || d.leftToCost >= maxLeftToCost || !d.Enabled(byCost) || !d.Enabled(applyRule) ||
		slices.ContainsFunc(d.Query.Hints, namesJoin) {
		return d.failed
	}
	if d.mayWinCorrelated() && !HasCTE(d.left) && !HasCTE(d.right) {
		d.failed = true
		d.leftToCost++
	}
	return d.failed
}

// mayWinCorrelated reports whether a limit or an index may spare the subquery most of its work, or a window do it.
func (d *decorrelator) mayWinCorrelated() bool {
	return d.Has("IndexScan") && (d.limits > 0 || d.hasCorrelated(d.right, d.readsIndexed)) ||
		d.Enabled(asWindow) && d.hasCorrelated(d.right, d.comparesWithItself)
}

// hasCorrelated reports whether a condition of n that reads the outer row passes a test.
func (d *decorrelator) hasCorrelated(n *logical.Node, test func(*scalar.Expr) bool) bool {
	if d.outerOf(n).Empty() {
		return false
	}
	if op, ok := n.Op.(logical.Conditional); ok &&
		slices.ContainsFunc(op.Conditions(), func(cond *scalar.Expr) bool { return d.correlated(cond) && test(cond) }) {
		return true
	}
	return slices.ContainsFunc(n.Inputs, func(input *logical.Node) bool { return d.hasCorrelated(input, test) })
}

func (d *decorrelator) readsIndexed(cond *scalar.Expr) bool {
	isIndexed := func(col scalar.ColID) bool { return d.Columns.Get(col).IsIndexed() }
	return slices.ContainsFunc(cond.Cols().Minus(d.outer).Slice(), isIndexed)
}

func (d *decorrelator) comparesWithItself(cond *scalar.Expr) bool {
	return cond.Op().IsRange() && isSameColumn(d.Columns, cond.Arg(0).Col(), cond.Arg(1).Col())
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
	// An engine that cannot search for each row would only decorrelate it in its own way.
	if m.Expr == apply && !b.Has("IndexScan") {
		b.Supersede()
	}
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
