package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// push returns n filtered by conds, none of them volatile, with every condition as low as it can stand.
// Conditions from above follow those that are already there, which may be their guards.
//
// Some operator above discards the rows that have a NULL in one of the rejected columns, so n need not yield them.
func (z *normalizer) push(n *logical.Node, conds []*scalar.Expr, rejected scalar.ColSet) *logical.Node {
	z.poll()
	if (len(conds) > 0 || !rejected.Empty()) && z.effects(n) && !isInnerJoin(n) {
		return z.where(z.push(n, nil, scalar.ColSet{}), conds)
	}
	if len(n.Inputs) == 2 && !isInnerJoin(n) {
		rejected = z.rejecting(rejected, conds)
	}
	z.Conds, z.Rejected = conds, rejected
	n = z.rewrittenAbove(rules.Push, n)
	z.Conds, z.Rejected = nil, scalar.ColSet{}
	switch op := n.Op.(type) {
	case logical.Scan:
		return z.where(n, conds)
	case logical.Filter:
		stay, move := partition(op.Conds, isVolatile)
		return z.where(z.push(n.Inputs[0], concat(move, conds), rejected), stay)
	case logical.Project:
		return z.pushProject(n, op, conds, rejected)
	case logical.Join:
		if op.Kind == logical.InnerJoin {
			return z.pushInnerJoins(n, conds, rejected)
		}
		return z.pushJoin(n, op, conds, rejected)
	case logical.Fence:
		stay, move := partition(conds, canFail)
		return z.where(withInputs(n, z.push(n.Inputs[0], z.moving(move), z.rejecting(rejected, stay))), stay)
	case logical.Apply:
		return z.pushApply(n, op, conds, rejected)
	case logical.Aggregate:
		if !op.Keys.Empty() {
			return z.pushOnKeys(n, op.Keys, conds, rejected)
		}
	case logical.Window:
		return z.pushOnKeys(n, op.Partition, conds, rejected)
	case logical.PartitionLimit:
		return z.pushOnKeys(n, op.Partition, conds, rejected)
	case logical.GroupingSets:
		return z.pushGroupingSets(n, op, conds)
	case logical.UnionAll:
		return z.pushUnion(n, op, conds)
	case logical.Recursive:
		return z.pushRecursive(n, op, conds)
	case logical.With:
		cte := redefined(op.CTE, z.push(n.Inputs[0], nil, scalar.ColSet{}))
		z.track(cte).cte = cte
		return logical.New(logical.With{CTE: cte}, cte.Definition, z.push(n.Inputs[1], z.moving(conds), rejected))
	case logical.Consumer:
		if state := z.ctes[op.CTE.ID]; state != nil {
			op.CTE = state.cte
			n = logical.New(op)
		}
	case logical.Host:
		return z.where(z.pushWithinHost(n, op), conds)
	case logical.FilterPasser:
		return z.pushPasser(n, op, conds)
	}
	pushWithin := func(input *logical.Node) *logical.Node { return z.push(input, nil, scalar.ColSet{}) }
	return z.where(n.MapInputs(pushWithin), conds)
}

// moving records that conds pass an operator.
func (z *normalizer) moving(conds []*scalar.Expr) []*scalar.Expr {
	if len(conds) > 0 {
		z.Fire(pushFilter)
	}
	return conds
}

// rejecting adds the columns whose NULLs conds reject, if the plan has an outer join that could care.
func (z *normalizer) rejecting(rejected scalar.ColSet, conds []*scalar.Expr) scalar.ColSet {
	if !z.hasPadding {
		return rejected
	}
	return rejected.Union(logical.NullRejected(conds))
}

// within reports whether e reads nothing but cols and outer columns.
func (z *normalizer) within(e *scalar.Expr, cols scalar.ColSet) bool {
	return e.Cols().Minus(z.outer).SubsetOf(cols)
}

func (z *normalizer) pushProject(
	n *logical.Node, op logical.Project, conds []*scalar.Expr, rejected scalar.ColSet,
) *logical.Node {
	if !rejected.Empty() {
		for _, item := range op.Items {
			if rejected.Has(item.Col) {
				rejected = rejected.Union(item.Expr.StrictIn())
			}
		}
	}
	input := n.Inputs[0]
	if len(conds) == 0 {
		return withInputs(n, z.push(input, nil, rejected))
	}
	defs := define(op.Items)
	move, stay := partition(conds, func(cond *scalar.Expr) bool {
		if !cond.Cols().Intersects(defs.cols) {
			return true
		}
		size := maxGrowth - max(spendOnArgs(cond, maxGrowth), 0)
		return !holdsBack(z.Context, n, cond.Cols()) && affords(z.Context, size) && defs.canInline(cond)
	})
	if inlined := defs.inlineAll(z.moving(move)); !scalar.Same(inlined, move) {
		z.over(input, nil)
		move = z.conditions(inlined)
	}
	// With the filter gone from above it, the project may merge with another or leave a join tree.
	z.needsSimplify = z.needsSimplify || len(stay) == 0
	return z.where(withInputs(n, z.push(input, move, rejected)), stay)
}

// pushOnKeys passes the conditions that keep or drop whole groups.
func (z *normalizer) pushOnKeys(
	n *logical.Node, keys scalar.ColSet, conds []*scalar.Expr, rejected scalar.ColSet,
) *logical.Node {
	move, stay := partition(conds, func(cond *scalar.Expr) bool {
		return z.within(cond, keys) && !logical.TellsApart(cond, cond.Cols())
	})
	return z.where(withInputs(n, z.push(n.Inputs[0], z.moving(move), rejected.Intersect(keys))), stay)
}

func (z *normalizer) pushGroupingSets(n *logical.Node, op logical.GroupingSets, conds []*scalar.Expr) *logical.Node {
	var common scalar.ColSet
	for i, key := range op.Keys {
		if !slices.ContainsFunc(op.Sets, func(set scalar.ColSet) bool { return !set.Has(key) }) {
			common = common.With(op.Cols[i])
		}
	}
	move, stay := partition(conds, func(cond *scalar.Expr) bool {
		return !common.Empty() && z.within(cond, common) && !logical.TellsApart(cond, cond.Cols())
	})
	pushed := z.push(n.Inputs[0], z.restateAll(z.moving(move), op.Cols, op.Keys), scalar.ColSet{})
	return z.where(withInputs(n, pushed), stay)
}

func (z *normalizer) pushUnion(n *logical.Node, op logical.UnionAll, conds []*scalar.Expr) *logical.Node {
	// A long list is not copied into each of many arms.
	const maxCopies = 1 << 20
	fitsBudget := func(cond *scalar.Expr) bool { return spendOnArgs(cond, maxCopies/len(n.Inputs)) >= 0 }
	move, stay := partition(conds, fitsBudget)
	inputs := make([]*logical.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		inputs[i] = z.push(input, z.restateAll(z.moving(move), op.Cols, op.From[i]), scalar.ColSet{})
	}
	return z.where(withInputs(n, inputs...), stay)
}

func (z *normalizer) pushPasser(n *logical.Node, op logical.FilterPasser, conds []*scalar.Expr) *logical.Node {
	props := make([]*logical.Props, len(n.Inputs))
	for i, input := range n.Inputs {
		props[i] = input.Props()
	}
	inputs := make([]*logical.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		var move []*scalar.Expr
		move, conds = partition(conds, func(cond *scalar.Expr) bool {
			to, ok := op.PassFilter(cond, props)
			return ok && to == i
		})
		inputs[i] = z.push(input, z.moving(move), scalar.ColSet{})
	}
	return z.where(withInputs(n, inputs...), conds)
}
