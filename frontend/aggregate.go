package frontend

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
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
	if i := g.callIndex.Find(g.calls, call); i >= 0 {
		return b.resultRef(g.calls[i].Col, call.Args)
	}
	call.Col = b.columns.New(call.Func.Name, call.Func.Result)
	g.calls = append(g.calls, call)
	return b.resultRef(call.Col, call.Args)
}

// callOf binds what the calls of aggregate and window functions have in common.
func (b *binder) callOf(s *scope, n *ast.FuncCall, name string) logical.Call {
	var given function.Call
	written, order := writtenName(n.Funcname), n.AggOrder
	if name == "count" && len(n.Args) == 1 && len(n.Args[0].GetRowExpr().GetArgs()) > 0 {
		written, given.Args = catalog.Name{Name: "count_rows"}, exprsOf(b.rowOperands(s, n.Args[0]))
	} else {
		given = b.callArguments(s, n, name)
	}
	if n.AggWithinGroup {
		order = nil
	}
	pos := b.pos(n.Location)
	choice, _ := b.overload(written, b.declaredFor(n), given)
	f, args := choice.Func, choice.Args
	if n.AggWithinGroup && !f.OrderedSet {
		unsupported(pos, "WITHIN GROUP on these arguments of "+name)
	}
	if f.Kind == scalar.AggregateFunc && len(args) == 0 && !n.AggStar {
		fail(pos, "%s(*) must be used to call an aggregate function without arguments", name)
	}
	for i, arg := range args {
		args[i] = b.finish(s, b.typed(arg))
		if n.AggDistinct {
			check(pos, arg.Type().CheckComparable())
		}
	}
	call := logical.Call{Func: f, Args: slices.Clone(args), Distinct: n.AggDistinct}
	if n.AggFilter != nil {
		call.Filter = b.finish(s, b.boolean(s, n.AggFilter, "FILTER"))
	}
	for _, by := range order {
		e := b.expr(s, by.GetSortBy().Node)
		at := slices.IndexFunc(args, e.Equal)
		if n.AggDistinct && at < 0 {
			fail(pos, "in an aggregate with DISTINCT, ORDER BY expressions must appear in the argument list")
		}
		call.Order = append(call.Order, b.sortKey(b.callKey(s, &call, e, at), by.GetSortBy()))
	}
	// PostgreSQL finds the distinct values by sorting them, and the result shows that order.
	if call.Distinct && order == nil && !f.IgnoresOrder && f.IsBuiltin() &&
		(args[0].Type().KnowsOrder() || args[0].Type().IsNested()) {
		call.Order = logical.Ordering{logical.Asc(b.callKey(s, &call, args[0], 0))}
	}
	return call
}

// callKey returns the column of a sort key, which is computed below the aggregate. With DISTINCT it takes the place of
// the argument that it equals, as engines must see that the two are the same.
func (b *binder) callKey(s *scope, call *logical.Call, key *scalar.Expr, arg int) scalar.ColID {
	if call.Filter != nil && key.Traits().Has(scalar.Fallible) {
		key = provided(call.Filter, key)
	}
	col := b.keyColumn(s, key)
	if call.Distinct {
		call.Args[arg] = b.columns.Ref(col)
	}
	return col
}

func (b *binder) callArguments(s *scope, n *ast.FuncCall, name string) function.Call {
	pos, builtin := b.pos(n.Location), scalar.Overloads(name)
	switch orderedSet := builtin != nil && builtin[0].OrderedSet; {
	case orderedSet && !n.AggWithinGroup && b.declared(name) == nil:
		fail(pos, "%s requires WITHIN GROUP (ORDER BY ...)", name)
	case n.AggWithinGroup && !orderedSet:
		failUnknown(pos, name, []string{"percentile_cont", "percentile_disc", "mode"},
			"WITHIN GROUP is not supported for %s", name)
	case n.AggWithinGroup:
		return positional(b.orderedSetArguments(s, n, len(builtin[0].Params)-2)...)
	case name == "count" && len(n.Args) == 1 && !n.AggDistinct:
		if ref := n.Args[0].GetColumnRef(); ref != nil && len(ref.Fields) > 1 && last(ref.Fields).GetAStar() != nil {
			r := b.reference(ref)
			owner, items := s.itemNamed(r)
			if owner != s {
				return positional(b.wholeRow(s, owner, items[0], r.pos))
			}
			return positional(b.witness(s, s, items[0], r.pos))
		}
	}
	_, call := b.arguments(s, n)
	return call
}

// orderedSetArguments returns the arguments in the order that scalar.Func.OrderedSet describes.
func (b *binder) orderedSetArguments(s *scope, n *ast.FuncCall, fractions int) []*scalar.Expr {
	pos, by := b.pos(n.Location), n.AggOrder[0].GetSortBy()
	if len(n.AggOrder) != 1 || len(n.Args) != fractions {
		fail(pos, "%s takes %s, and one ORDER BY key", dottedName(n.Funcname),
			[]string{"no argument", "a fraction"}[fractions])
	}
	direct := b.exprs(s, n.Args)
	if !scalar.ColsOf(direct...).SubsetOf(s.outer) || scalar.TraitsOf(direct...).Has(scalar.Volatile) {
		unsupported(pos, "a percentile whose fraction differs from row to row")
	}
	key := b.expr(s, by.Node)
	if t := key.Type(); dottedName(n.Funcname).Name == "percentile_cont" && !t.IsNumeric() && t != scalar.Interval {
		fail(pos, "percentile_cont orders numbers or intervals, not %s; percentile_disc takes any type", t)
	}
	descending := scalar.Literal(scalar.BoolValue(b.sortKey(0, by).Desc))
	return append([]*scalar.Expr{key, descending}, direct...)
}

func isWrittenArray(n *ast.Node) bool {
	return n.GetAArrayExpr() != nil || n.GetTypeCast().GetArg().GetAArrayExpr() != nil
}

// percentiles binds a percentile whose fraction is an array, as an array of percentiles.
func (b *binder) percentiles(s *scope, n *ast.FuncCall, name string) *scalar.Expr {
	array := cmp.Or(n.Args[0].GetAArrayExpr(), n.Args[0].GetTypeCast().GetArg().GetAArrayExpr())
	var values []*scalar.Expr
	for _, fraction := range array.Elements {
		one := &ast.FuncCall{
			Funcname: n.Funcname, Args: []*ast.Node{fraction}, AggOrder: n.AggOrder, AggFilter: n.AggFilter,
			AggWithinGroup: true, Location: n.Location,
		}
		if fraction.GetAConst().GetVal() == nil {
			unsupported(b.pos(n.Location), "an array of fractions that are not all numbers written out")
		}
		values = append(values, b.aggregate(s, one, name))
	}
	all := b.must(function.Array(values...))
	return provided(scalar.Not(scalar.IsNull(values[0])), all)
}
