package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// hypothetical binds rank(...) WITHIN GROUP and its like, by counting the rows that sort before the given one.
func (b *binder) hypothetical(s *scope, n *ast.FuncCall, name string) *scalar.Expr {
	pos := b.pos(n.Location)
	if s.clause < inHaving {
		fail(pos, "aggregate functions are not allowed in %s", s.clause)
	}
	if len(n.Args) != len(n.AggOrder) {
		fail(pos, "%s takes one argument for each ORDER BY key", name)
	}
	var keys []*scalar.Expr
	var filter, ahead, notBehind *scalar.Expr
	given := b.exprs(s, n.Args)
	if s.grouping.sets != nil && !scalar.ColsOf(given...).SubsetOf(s.outer) {
		unsupported(pos, "with grouping sets, a column as the argument of "+name)
	}
	b.finishAll(s, slices.Clone(given)) // which must be grouped by
	s.within(inAggregate, func() {
		for _, by := range n.AggOrder {
			keys = append(keys, b.columns.Ref(b.keyColumn(s, b.expr(s, by.GetSortBy().Node))))
		}
		ahead = b.sortsBefore(keys, given, n.AggOrder, scalar.False)
		notBehind = b.sortsBefore(keys, given, n.AggOrder, scalar.True)
		if n.AggFilter != nil {
			filter = b.columns.Ref(b.keyColumn(s, b.boolean(s, n.AggFilter, "FILTER")))
			ahead, notBehind = scalar.And(filter, ahead), scalar.And(filter, notBehind)
		}
	})
	count := func(filter *scalar.Expr) *scalar.Expr {
		return b.addAggregate(&s.grouping, logical.Call{Func: scalar.Builtin("count"), Filter: filter})
	}
	next := func(e *scalar.Expr) *scalar.Expr { return b.apply("+", -1, e, integer(1)) }
	share := func(part, whole *scalar.Expr) *scalar.Expr {
		return b.apply("/", -1, b.coerce(part, scalar.Double), whole)
	}
	switch name {
	case "rank":
		return next(count(ahead))
	case "dense_rank":
		f, args, err := scalar.Resolve("count_rows", keys)
		check(pos, err)
		return next(b.addAggregate(&s.grouping, logical.Call{Func: f, Args: args, Distinct: true, Filter: ahead}))
	case "percent_rank":
		return share(count(ahead), b.apply("greatest", -1, count(filter), integer(1)))
	case "cume_dist":
		return share(next(count(notBehind)), next(count(filter)))
	}
	fail(pos, "WITHIN GROUP is not allowed for %s", name)
	return nil
}

// sortsBefore tests whether keys come before the given values in an order. Where they tie, it gives tie.
func (b *binder) sortsBefore(keys, given []*scalar.Expr, order []*ast.Node, tie *scalar.Expr) *scalar.Expr {
	if len(keys) == 0 {
		return tie
	}
	if given[0].Traits().Has(scalar.Volatile | scalar.HasSubquery) {
		unsupported(b.here(), "a volatile value or a subquery as the argument of a hypothetical-set aggregate")
	}
	by, symbol := b.sortKey(0, order[0].GetSortBy()), "<"
	if by.Desc {
		symbol = ">"
	}
	less := b.binary(catalog.Name{Name: symbol}, -1, keys[0], given[0])
	key, value := less.Arg(0), less.Arg(1)
	byNull := scalar.And(negatedIf(!by.NullsFirst, scalar.IsNull(key)), negatedIf(by.NullsFirst, scalar.IsNull(value)))
	rest := scalar.And(b.binary(notDistinct, -1, key, value), b.sortsBefore(keys[1:], given[1:], order[1:], tie))
	return scalar.Or(less, byNull, rest)
}
