package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// in binds IN, whose operator is =, and NOT IN, whose operator is <>.
func (b *binder) in(s *scope, name catalog.Name, e *ast.A_Expr) *scalar.Expr {
	list, negated := e.Rexpr.GetList().Items, name != equals
	if e.Lexpr.GetRowExpr() != nil && list[0].GetRowExpr() != nil {
		row, tests := b.rowOperands(s, e.Lexpr), make([]*scalar.Expr, len(list))
		for i, n := range list {
			tests[i] = b.compareRows(equals, e.Location, row, b.rowOperands(s, n), len(list) > 1)
		}
		return negatedIf(negated, scalar.Or(tests...))
	}
	x, values := b.operand(s, e.Lexpr), b.exprs(s, list)
	b.pos(e.Location)
	// As in PostgreSQL, only the values that read no column come to a common type. Others are compared one by one.
	isApart := func(v *scalar.Expr) bool { return !v.Cols().Empty() && !comparesAlike(v.Type(), x.expr.Type()) }
	together, apart := values, []*scalar.Expr(nil)
	if slices.ContainsFunc(values, isApart) {
		together = slices.DeleteFunc(slices.Clone(values), isApart)
		apart = slices.DeleteFunc(slices.Clone(values), func(v *scalar.Expr) bool { return !isApart(v) })
	}
	if len(together) == 0 || len(values) == 1 && isOpaque(x.expr) || b.hasOwnOperator(name, x.expr, together) {
		return b.compareEach(name, negated, &x, values)
	}
	test, err := scalar.In(b.use(&x, apart != nil), together...)
	if err != nil && !haveCommonType(x.expr, together) {
		return b.compareEach(name, negated, &x, values)
	}
	test = negatedIf(negated, b.must(test, err))
	if apart == nil {
		return test
	}
	return connect(negated, test, b.compareEach(name, negated, &x, apart))
}

func comparesAlike(a, b scalar.Type) bool {
	return a.Unsized() == b.Unsized() || a.IsInteger() && b.IsInteger()
}

func haveCommonType(x *scalar.Expr, values []*scalar.Expr) bool {
	types := []scalar.Type{x.Type()}
	for _, v := range values {
		types = append(types, v.Type())
	}
	_, err := scalar.CommonType(types...)
	return err == nil
}

// hasOwnOperator reports whether the database would compare x with any of values by an operator of its own.
func (b *binder) hasOwnOperator(name catalog.Name, x *scalar.Expr, values []*scalar.Expr) bool {
	for i := 0; b.resolver != nil && i < len(values); i++ {
		isNew := i == 0 || values[i].Type() != values[i-1].Type()
		if isNew && b.sourceFunc(name, positional(x, values[i]), true) != nil {
			return true
		}
	}
	return false
}

// compareEach tests whether an operator holds between x and all of values, or any.
func (b *binder) compareEach(name catalog.Name, all bool, x *operand, values []*scalar.Expr) *scalar.Expr {
	tests := make([]*scalar.Expr, len(values))
	for i, value := range values {
		tests[i] = b.coerce(b.binary(name, -1, b.use(x, len(values) > 1), value), scalar.Bool)
	}
	return connect(all, tests...)
}

func connect(all bool, tests ...*scalar.Expr) *scalar.Expr {
	if all {
		return scalar.And(tests...)
	}
	return scalar.Or(tests...)
}
