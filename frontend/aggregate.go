package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// aggregate binds a call of an aggregate function. One that reads only outer columns belongs to the innermost query
// that has any of them, and is bound again there.
func (b *binder) aggregate(s *scope, n *ast.FuncCall, name string) *scalar.Expr {
	pos, computed := b.pos(n.Location), len(s.computed[inGroupBy])
	var call logical.Call
	s.within(inAggregate, func() { call = b.callOf(s, n, name) })

	owner, reads := s, call.Reads()
	for _, item := range slices.Backward(s.computed[inGroupBy][computed:]) {
		reads = reads.Without(item.Col).Union(item.Expr.Cols())
	}
	for !reads.Empty() && reads.SubsetOf(owner.outer) && owner.enclosing() != nil {
		owner = owner.parent
	}
	if owner != s && owner.function == nil {
		if s.computed != nil {
			s.computed[inGroupBy] = s.computed[inGroupBy][:computed]
		}
		result := b.aggregate(owner, n, name)
		s.readsOuter(owner, result.Cols())
		return result
	}
	if s.clause < inHaving {
		fail(pos, "aggregate functions are not allowed in %s", s.clause)
	}
	if call.Func.Kind != scalar.AggregateFunc {
		fail(pos, "%s is not an aggregate function", name)
	}
	return b.addAggregate(&s.grouping, call)
}

func (b *binder) addAggregate(g *grouping, call logical.Call) *scalar.Expr {
	g.present = true
	b.searched(len(g.calls))
	if i := slices.IndexFunc(g.calls, call.Same); i >= 0 {
		return b.columns.Ref(g.calls[i].Col)
	}
	call.Col = b.columns.New(call.Func.Name, call.Func.Result)
	g.calls = append(g.calls, call)
	return b.columns.Ref(call.Col)
}

// callOf binds what the calls of aggregate and window functions have in common.
func (b *binder) callOf(s *scope, n *ast.FuncCall, name string) logical.Call {
	if n.AggWithinGroup {
		unsupported(b.pos(n.Location), "WITHIN GROUP")
	}
	args := b.exprs(s, n.Args)
	pos := b.pos(n.Location)
	f, args, err := scalar.Resolve(name, args, b.declared(name)...)
	check(pos, err)
	if f.Kind == scalar.AggregateFunc && len(args) == 0 && !n.AggStar {
		fail(pos, "%s(*) must be used to call an aggregate function without arguments", name)
	}
	for i, arg := range args {
		args[i] = b.finish(s, b.typed(arg))
	}
	call := logical.Call{Func: f, Args: args, Distinct: n.AggDistinct}
	if n.AggFilter != nil {
		call.Filter = b.finish(s, b.boolean(s, n.AggFilter, "FILTER"))
	}
	for _, by := range n.AggOrder {
		e := b.expr(s, by.GetSortBy().Node)
		if n.AggDistinct && !slices.ContainsFunc(args, e.Equal) {
			fail(pos, "in an aggregate with DISTINCT, ORDER BY expressions must appear in the argument list")
		}
		call.Order = append(call.Order, b.sortKey(b.keyColumn(s, e), by.GetSortBy()))
	}
	return call
}
