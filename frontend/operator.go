package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/scalar"
)

// notDistinct stands for IS NOT DISTINCT FROM among the names of operators.
const notDistinct = "IS NOT DISTINCT FROM"

func (b *binder) operation(s *scope, e *ast.A_Expr) *scalar.Expr {
	name := stringOf(last(e.Name))
	switch e.Kind {
	case ast.A_Expr_Kind_AEXPR_DISTINCT, ast.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return negatedIf(e.Kind == ast.A_Expr_Kind_AEXPR_DISTINCT, b.infix(s, notDistinct, e))
	case ast.A_Expr_Kind_AEXPR_NULLIF:
		return b.nullIf(s, e)
	case ast.A_Expr_Kind_AEXPR_IN:
		return negatedIf(name == "<>", b.in(s, e, e.Rexpr.GetList().Items))
	case ast.A_Expr_Kind_AEXPR_OP_ANY, ast.A_Expr_Kind_AEXPR_OP_ALL:
		return b.quantified(s, name, e)
	case ast.A_Expr_Kind_AEXPR_BETWEEN, ast.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		ast.A_Expr_Kind_AEXPR_BETWEEN_SYM, ast.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return negatedIf(strings.HasPrefix(name, "NOT"), b.between(s, e, strings.HasSuffix(name, "SYMMETRIC")))
	}
	switch {
	case e.Lexpr == nil:
		return b.apply(name, e.Location, b.expr(s, e.Rexpr))
	case name == "@@" && len(e.Name) == 2:
		return b.match(s, stringOf(e.Name[0]), e)
	}
	return b.infix(s, name, e)
}

func (b *binder) infix(s *scope, name string, e *ast.A_Expr) *scalar.Expr {
	if e.Lexpr.GetRowExpr() == nil {
		return b.binary(name, e.Location, b.expr(s, e.Lexpr), b.expr(s, e.Rexpr))
	}
	left := b.operands(s, rowFields(e.Lexpr))
	if link := e.Rexpr.GetSubLink(); link.GetSubLinkType() == ast.SubLinkType_EXPR_SUBLINK && name != notDistinct {
		r := b.nested(s, link, true)
		return scalar.Subquery(r.node, b.compareRows(name, e.Location, left, b.bound(r.outputs), false)).At(b.pos(link.Location))
	}
	return b.compareRows(name, e.Location, left, b.operands(s, rowFields(e.Rexpr)), false)
}

func comparisonNamed(name string) (scalar.Op, bool) {
	switch name {
	case "=":
		return scalar.OpEq, true
	case "<>":
		return scalar.OpNe, true
	case "<":
		return scalar.OpLt, true
	case "<=":
		return scalar.OpLe, true
	case ">":
		return scalar.OpGt, true
	case ">=":
		return scalar.OpGe, true
	}
	return scalar.OpNotDistinct, name == notDistinct
}

func (b *binder) binary(name string, location int32, left, right *scalar.Expr) *scalar.Expr {
	b.pos(location)
	if op, ok := comparisonNamed(name); ok {
		return b.must(scalar.Comparison(op, left, right))
	}
	switch name {
	case "~~", "!~~":
		return negatedIf(name[0] == '!', b.must(scalar.Like(left, right)))
	case "!~~*":
		return scalar.Not(b.apply("~~*", location, left, right))
	}
	return b.apply(name, location, left, right)
}

// compareRows compares field by field. For an order, the first pair that differs decides.
// repeated says that the left row is compared with others too.
func (b *binder) compareRows(name string, location int32, left, right []operand, repeated bool) *scalar.Expr {
	pos := b.pos(location)
	if len(left) != len(right) || len(left) == 0 {
		fail(pos, "cannot compare %d values with %d", len(left), len(right))
	}
	pair := func(name string, i int, twice bool) *scalar.Expr {
		return b.binary(name, location, b.use(&left[i], twice || repeated), b.use(&right[i], twice))
	}
	op, ok := comparisonNamed(name)
	switch {
	case len(left) == 1:
		return b.coerce(pair(name, 0, false), scalar.Bool)
	case !ok:
		fail(pos, "operator %s cannot compare rows", name)
	case op >= scalar.OpLt && op <= scalar.OpGe:
		if b.depth+2*len(left) > MaxDepth {
			tooDeep(pos)
		}
		result := pair(name, len(left)-1, false)
		for i := len(left) - 2; i >= 0; i-- {
			result = scalar.Or(pair(name[:1], i, true), scalar.And(pair("=", i, true), result))
		}
		return result
	}
	pairs := make([]*scalar.Expr, len(left))
	for i := range pairs {
		pairs[i] = pair(name, i, false)
	}
	if op == scalar.OpNe {
		return scalar.Or(pairs...)
	}
	return scalar.And(pairs...)
}

func (b *binder) between(s *scope, e *ast.A_Expr, symmetric bool) *scalar.Expr {
	bounds := e.Rexpr.GetList().Items
	x, low, high := b.operands(s, rowFields(e.Lexpr)), b.operands(s, rowFields(bounds[0])), b.operands(s, rowFields(bounds[1]))
	within := func(low, high []operand) *scalar.Expr {
		return scalar.And(b.compareRows(">=", e.Location, x, low, true), b.compareRows("<=", e.Location, x, high, true))
	}
	if !symmetric {
		return within(low, high)
	}
	for _, bound := range [][]operand{low, high} {
		for i := range bound {
			b.use(&bound[i], true)
		}
	}
	return scalar.Or(within(low, high), within(high, low))
}

func (b *binder) in(s *scope, e *ast.A_Expr, list []*ast.Node) *scalar.Expr {
	if e.Lexpr.GetRowExpr() == nil {
		x, values := b.expr(s, e.Lexpr), b.exprs(s, list)
		b.pos(e.Location)
		return b.must(scalar.In(x, values...))
	}
	row, tests := b.operands(s, rowFields(e.Lexpr)), make([]*scalar.Expr, len(list))
	for i, n := range list {
		tests[i] = b.compareRows("=", e.Location, row, b.operands(s, rowFields(n)), len(list) > 1)
	}
	return scalar.Or(tests...)
}

// quantified binds x op ANY (array) and ALL, for an array whose elements are written out or selected.
func (b *binder) quantified(s *scope, name string, e *ast.A_Expr) *scalar.Expr {
	all := e.Kind == ast.A_Expr_Kind_AEXPR_OP_ALL
	if link := e.Rexpr.GetSubLink(); link.GetSubLinkType() == ast.SubLinkType_ARRAY_SUBLINK {
		return b.quantifiedSubquery(s, e.Lexpr, name, all, link)
	}
	x, values := b.operand(s, e.Lexpr), b.arrayElements(s, e.Rexpr)
	if x.expr.Type().Padded && e.Rexpr.GetAArrayExpr() != nil && !slices.ContainsFunc(values, func(v *scalar.Expr) bool { return v.Type().Padded }) {
		x.expr = b.must(scalar.Cast(x.expr, scalar.Text)) // an ARRAY of literals is one of texts
	}
	if b.pos(e.Location); name == "=" && !all || name == "<>" && all {
		return negatedIf(all, b.must(scalar.In(x.expr, values...)))
	}
	for i, value := range values {
		values[i] = b.coerce(b.binary(name, e.Location, b.use(&x, len(values) > 1), value), scalar.Bool)
	}
	if all {
		return scalar.And(values...)
	}
	return scalar.Or(values...)
}

// nullIf keeps the type of its first argument when the second is merely a wider number.
func (b *binder) nullIf(s *scope, e *ast.A_Expr) *scalar.Expr {
	x, y := b.expr(s, e.Lexpr), b.expr(s, e.Rexpr)
	result := b.apply("nullif", e.Location, x, y)
	if t := x.Type(); t.IsInteger() && y.Type().IsInteger() {
		return b.must(scalar.Cast(result, t))
	}
	return result
}
