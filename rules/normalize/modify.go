package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// A Modify or a Lock comes with the conditions that pick its rows. Moved into its input, they are planned like those of
// any query. An engine that runs SQL keeps them where they are: when another transaction has changed a row, it tests
// the new version again, which it can do only for a table that the statement itself names.
var (
	planTarget = rules.Switch("PlanTarget").
			Doc("Finds the rows of an UPDATE, DELETE or MERGE by a query, which is planned like any other.")
	planLocked = rules.Switch("PlanLocked").
			Doc("Filters and sorts the rows of a FOR UPDATE below the lock, where they are planned like any others.")
)

func (z *normalizer) simplifyModify(n *logical.Node, op logical.Modify) *logical.Node {
	inputs := slices.Clone(n.Inputs)
	if op.Pairs() && z.Enabled(planTarget) {
		z.Fire(planTarget)
		op, inputs[0] = z.joinTarget(op, inputs[0])
	}
	detached, subqueries, relations := z.detach(op)
	op = detached.(logical.Modify)
	op.Subqueries = concat(op.Subqueries, subqueries)
	input, order := z.simplify(inputs[0])
	if op.Verb == logical.Inserts && len(op.Order) == 0 {
		op.Order = order
	}
	return z.hosting(op, input, concat(inputs[1:], relations))
}

// joinTarget returns an input that has the target's rows, and the operator that takes them from there.
func (z *normalizer) joinTarget(op logical.Modify, source *logical.Node) (logical.Modify, *logical.Node) {
	target, join := logical.New(op.Target), logical.Join{Conds: op.On}
	op.Row = op.Target.Col(op.Target.Table.RowID())
	op.On, op.Target.Cols, op.Target.Ordinals = nil, nil, nil
	if op.Has(logical.OnlyInTarget) {
		source, op.Source = z.compute(source, "in_source", scalar.True)
	}
	switch onlySource, onlyTarget := op.Has(logical.OnlyInSource), op.Has(logical.OnlyInTarget); {
	case onlySource && onlyTarget:
		join.Kind = logical.FullJoin
	case onlySource:
		join.Kind, target, source = logical.LeftJoin, source, target
	case onlyTarget:
		join.Kind = logical.LeftJoin
	case isOneRow(source):
		return z.computeSubqueries(op, filter(target, join.Conds...))
	}
	return z.computeSubqueries(op, logical.New(join, target, source))
}

// computeSubqueries moves those of an UPDATE's values into its input, where they may become joins.
func (z *normalizer) computeSubqueries(op logical.Modify, input *logical.Node) (logical.Modify, *logical.Node) {
	if op.Verb != logical.Updates {
		return op, input
	}
	action := op.Actions[0]
	action.Set = slices.Clone(action.Set)
	for i, set := range action.Set {
		if hasSubquery(set.Value) {
			var col scalar.ColID
			input, col = z.compute(input, "new_"+op.Target.Table.Columns[set.Ordinals[0]].Name, set.Value)
			action.Set[i].Value = z.Columns.Ref(col)
		}
	}
	op.Actions = []logical.Action{action}
	return op, input
}

func (z *normalizer) simplifyLock(n *logical.Node, op logical.Lock) (*logical.Node, logical.Ordering) {
	input := n.Inputs[0]
	if !op.Prepared && z.Enabled(planLocked) {
		z.Fire(planLocked)
		input = extend(filter(input, op.Where...), op.Keys...)
		op.Where, op.Keys, op.Prepared = nil, nil, true
	}
	detached, subqueries, relations := z.detach(op)
	op = detached.(logical.Lock)
	op.Subqueries = concat(op.Subqueries, subqueries)
	locked := z.hosting(op, z.unordered(input), concat(n.Inputs[1:], relations))
	if !z.asWritten {
		return locked, nil
	}
	return locked, op.Limit.Order
}

// detach replaces the subqueries of a logical.Host by columns, and returns their plans.
func (z *normalizer) detach(op logical.Operator) (_ logical.Operator, subqueries []logical.Subquery, plans []*logical.Node) {
	var replace func(e *scalar.Expr) *scalar.Expr
	replace = func(e *scalar.Expr) *scalar.Expr {
		if !hasSubquery(e) {
			return e
		}
		if !isSubquery(e) {
			return e.MapArgs(replace)
		}
		subquery := logical.Subquery{Col: z.Columns.New("subquery", e.Type()), Op: e.Op()}
		if e.Op() != scalar.OpExists {
			subquery.Expr = replace(e.Arg(0))
		}
		subqueries, plans = append(subqueries, subquery), append(plans, relation(e))
		return z.Columns.Ref(subquery.Col)
	}
	op = op.Remap(logical.Mapper{ExprFunc: replace})
	return op, subqueries, plans
}

// hosting simplifies the subqueries and the expressions of a logical.Host, whose first input is simplified.
func (z *normalizer) hosting(op logical.Operator, input *logical.Node, subqueries []*logical.Node) *logical.Node {
	inputs := append([]*logical.Node{input}, scalar.Map(subqueries, z.unordered)...)
	z.over(nil, nil)
	return logical.New(op.Remap(z.mapper), inputs...)
}

func (z *normalizer) pushWithinHost(n *logical.Node, op logical.Host) *logical.Node {
	inputs := []*logical.Node{z.push(n.Inputs[0], nil, scalar.ColSet{})}
	_, own := op.Hosted()
	outer := z.outer
	z.outer = outer.Union(own).Union(inputs[0].Props().Cols)
	for _, subquery := range n.Inputs[1:] {
		inputs = append(inputs, z.push(subquery, nil, scalar.ColSet{}))
	}
	z.outer = outer
	return withInputs(n, inputs...)
}

func (z *normalizer) pruneHost(n *logical.Node) *logical.Node {
	z.use(n.Op.Reads())
	inputs := slices.Clone(n.Inputs)
	for i, input := range slices.Backward(inputs) {
		inputs[i] = z.prune(input, counted)
		z.use(inputs[i].Props().Outer)
	}
	return withInputs(n, inputs...)
}
