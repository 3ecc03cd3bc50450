package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// partitioned pulls the input of an operator that works on groups of rows. It returns the columns that tell one outer
// row's rows from another's, by which the operator must group too, and the operator without its outer references.
func (d *decorrelator) partitioned(n *logical.Node) (p pulled, keys scalar.ColSet, op logical.Operator) {
	p, op = d.pull(n.Inputs[0]), n.Op
	reads := op.Reads()
	inner := p.node.Props().Cols
	blocks := func(cond *scalar.Expr) bool {
		_, isEquality := logical.EqualityBetween(cond, d.outer, inner)
		return !isEquality && cond.Cols().Intersects(inner)
	}
	if p.single || hasFallibleExpr(n) || reads.Intersects(d.outer.Union(define(p.items).cols)) ||
		slices.ContainsFunc(p.conds, blocks) {
		p = d.bind(p, reads)
		op = op.Remap(d.inside(p.domain))
	}
	if p.domain != nil {
		keys = scalar.Cols(p.domain.cols...)
	}
	p.conds = scalar.Map(p.conds, func(cond *scalar.Expr) *scalar.Expr {
		eq, ok := logical.EqualityBetween(cond, d.outer, inner)
		if !ok {
			return cond
		}
		var key scalar.ColID
		p.node, key = d.compute(p.node, "key", eq.Right)
		keys = keys.With(key)
		return scalar.Compare(cond.Op(), eq.Left, d.Columns.Ref(key))
	})
	return p, keys, op
}

func (d *decorrelator) pullAggregate(n *logical.Node, op logical.Aggregate) pulled {
	single := op.Keys.Empty()
	if single && slices.ContainsFunc(op.Calls, func(c logical.Call) bool { return onEmpty(c) == nil }) {
		if !d.canFilter(op.Calls) {
			return d.fail(n)
		}
		p, present := d.bindPadded(n)
		op = op.Remap(d.inside(p.domain)).(logical.Aggregate)
		op.Keys, op.Calls = scalar.Cols(p.domain.cols...), onlyWhere(op.Calls, present)
		p.node = logical.New(op, p.node)
		return p
	}
	p, keys, inside := d.partitioned(n)
	op = inside.(logical.Aggregate)
	op.Keys, p.items, p.single = op.Keys.Union(keys), nil, single
	if single {
		// An outer row that has no group still gets the aggregates of no rows: count is 0, not NULL.
		op.Calls = slices.Clone(op.Calls)
		for i, call := range op.Calls {
			op.Calls[i].Col = d.Columns.Like(call.Col)
			value := d.Columns.Ref(op.Calls[i].Col)
			if empty := onEmpty(call); !isNull(empty) {
				value = scalar.New(scalar.OpCoalesce, value.Type(), value, empty)
			}
			p.items = append(p.items, logical.Item{Col: call.Col, Expr: value})
		}
	}
	p.node = logical.New(op, p.node)
	return p
}

// onEmpty returns a call's result on no rows, provided that COALESCE can put it in a missing group's place.
func onEmpty(c logical.Call) *scalar.Expr {
	v, ok := c.Func.OnEmpty()
	if !ok || !v.IsNull() && (!c.Func.Strict || !c.Func.NeverNull) {
		return nil
	}
	return scalar.Const(v, c.Func.Result)
}

func onlyWhere(calls []logical.Call, cond *scalar.Expr) []logical.Call {
	calls = slices.Clone(calls)
	for i, call := range calls {
		calls[i].Filter = cond
		if call.Filter != nil {
			calls[i].Filter = both(cond, call.Filter)
		}
	}
	return calls
}

// pullGroupingSets adds the domain to every set. A padded row gives the empty sets their row, and is dropped from the
// others.
func (d *decorrelator) pullGroupingSets(n *logical.Node, op logical.GroupingSets) pulled {
	if !d.canFilter(op.Calls) {
		return d.fail(n)
	}
	p, present := d.bindPadded(n)
	op = op.Remap(d.inside(p.domain)).(logical.GroupingSets)
	rows := logical.Call{Col: d.Columns.New("rows", scalar.BigInt), Func: scalar.Builtin("count")}
	wanted := []*scalar.Expr{scalar.Compare(scalar.OpGt, d.Columns.Ref(rows.Col), logical.Rows(0).Expr())}
	dom, sets := d.like(p.domain), make([]scalar.ColSet, len(op.Sets))
	for i, set := range op.Sets {
		sets[i] = set.Union(scalar.Cols(p.domain.cols...))
		if set.Empty() {
			wanted = append(wanted, scalar.Eq(d.Columns.Ref(op.SetCol), scalar.Literal(scalar.IntValue(int64(i)))))
		}
	}
	op.Keys, op.Cols, op.Sets = slices.Concat(op.Keys, p.domain.cols), slices.Concat(op.Cols, dom.cols), sets
	op.Calls = onlyWhere(append(slices.Clip(op.Calls), rows), present)
	return pulled{node: filter(logical.New(op, p.node), scalar.Or(wanted...)), domain: dom}
}

func (d *decorrelator) pullWindow(n *logical.Node, op logical.Window) pulled {
	for _, call := range op.Calls {
		if scalar.ColsOf(call.Frame.Start.Offset, call.Frame.End.Offset).Intersects(d.outer) {
			return d.fail(n)
		}
	}
	p, keys, inside := d.partitioned(n)
	op = inside.(logical.Window)
	op.Partition = op.Partition.Union(keys)
	p.node = logical.New(op, p.node)
	return p
}

// pullLimit limits each outer row's rows: by a PartitionLimit if that can say it, and otherwise by numbering them.
func (d *decorrelator) pullLimit(n *logical.Node, op logical.Limit) pulled {
	if scalar.ColsOf(op.Count.Expr(), op.Offset.Expr()).Intersects(d.outer) {
		return d.fail(n)
	}
	count, known := op.Count.Const()
	plain := known && count > 0 && !op.Offset.IsSet()
	if plain && n.Inputs[0].Props().Facts().MaxRows <= 1 {
		return d.pull(n.Inputs[0])
	}
	if !d.canLimitEach(op, plain) || !plain && d.leavesToCost() {
		return d.fail(n)
	}
	p, keys, inside := d.partitioned(n)
	order, ranking := inside.(logical.Limit).Order, logical.RowNumber
	if op.Ties {
		ranking = logical.Rank
	}
	if plain {
		perGroup := logical.PartitionLimit{Partition: keys, Order: order, Count: count, Ranking: ranking}
		p.node = logical.New(perGroup, p.node)
		return p
	}
	calls := []logical.WindowCall{d.rankCall(logical.RowNumber)}
	if op.Ties {
		calls = append(calls, d.rankCall(ranking))
	}
	number, rank := d.Columns.Ref(calls[0].Col), d.Columns.Ref(calls[len(calls)-1].Col)
	numbered := logical.New(logical.Window{Partition: keys, Order: order, Calls: calls}, p.node)
	p.node = filter(numbered, op.Within(number, rank)...)
	return p
}
