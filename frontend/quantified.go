package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// quantified binds x op ANY (array) and ALL.
func (b *binder) quantified(s *scope, name catalog.Name, e *ast.A_Expr) *scalar.Expr {
	all := e.Kind == ast.A_Expr_Kind_AEXPR_OP_ALL
	if link := e.Rexpr.GetSubLink(); link.GetSubLinkType() == ast.SubLinkType_ARRAY_SUBLINK {
		return b.quantifiedSubquery(s, e.Lexpr, name, all, link)
	}
	x := b.operand(s, e.Lexpr)
	if list := e.Rexpr.GetAArrayExpr(); list != nil && isFlatList(list) {
		// One of literals alone is text, which Weir reads as the type of any x.
		values := b.exprs(s, list.Elements)
		b.pos(e.Location)
		if x.expr.Type().Padded || slices.ContainsFunc(values, isTyped) {
			return b.quantifiedArray(name, all, &x, b.must(function.Array(values...)))
		}
		return b.quantifiedList(name, all, &x, values)
	}
	array := b.asArray(b.expr(s, e.Rexpr))
	b.pos(e.Location)
	return b.quantifiedArray(name, all, &x, array)
}

func isFlatList(a *ast.A_ArrayExpr) bool {
	return !slices.ContainsFunc(a.Elements, func(n *ast.Node) bool { return n.GetAArrayExpr() != nil })
}

func isTyped(e *scalar.Expr) bool { return e.Type() != scalar.Unknown }

func isMembership(name catalog.Name, all bool) bool {
	return mayBeBuiltin(name) && (name.Name == "=" && !all || name.Name == "<>" && all)
}

// quantifiedList is quantified for the elements of an array that is written out.
func (b *binder) quantifiedList(name catalog.Name, all bool, x *operand, values []*scalar.Expr) *scalar.Expr {
	if len(values) == 0 {
		return connect(all)
	}
	if !isMembership(name, all) || !haveCommonType(x.expr, values[:1]) || b.hasOwnOperator(name, x.expr, values[:1]) {
		return b.compareEach(name, all, x, values)
	}
	// In a list the first type would win where an operator prefers another.
	switch have, want := x.expr.Type(), values[0].Type(); {
	case have == scalar.Real && want != scalar.Real && want.IsNumeric():
		x.expr = b.coerce(x.expr, scalar.Double)
	case want == scalar.Real && have != scalar.Real && have.IsNumeric():
		values = append([]*scalar.Expr{b.coerce(values[0], scalar.Double)}, values[1:]...)
	case have.Kind == scalar.KindText && want.Kind == scalar.KindText && have.Padded != want.Padded:
		x.expr = b.must(scalar.Comparison(scalar.OpEq, x.expr, values[0])).Arg(0)
	}
	return negatedIf(all, b.must(scalar.In(b.comparedWith(x.expr, values[0]), values...)))
}

// quantifiedArray leaves the comparison to the engine, unless the elements are known. One test shows what it needs.
func (b *binder) quantifiedArray(name catalog.Name, all bool, x *operand, array *scalar.Expr) *scalar.Expr {
	if values, ok := b.writtenElements(array); ok {
		return b.quantifiedList(name, all, x, values)
	}
	if !isArray(array) && isTyped(array) {
		fail(b.here(), "ANY and ALL need an array on the right, not %s", array.Type())
	}
	subject, element := x.expr, b.withDefault(scalar.Param(1, array.Type().Element()))
	if isTyped(subject) {
		subject = scalar.Param(1, subject.Type())
	}
	test := b.coerce(b.binary(name, -1, subject, element), scalar.Bool)
	if test.Op() == scalar.OpNot {
		test = test.Arg(0)
	}
	if !isTyped(array) {
		array = b.coerce(array, scalar.ArrayOf(test.Arg(1).Type().Unsized()))
	}
	if !isTyped(x.expr) {
		x.expr = b.coerce(x.expr, test.Arg(0).Type())
	}
	if test.Op().IsComparison() && isMembership(name, all) && !test.Traits().Has(scalar.Fallible) {
		return negatedIf(all, function.Member(x.expr, array))
	}
	operator, traits := name.Name, test.Traits()&^scalar.Stable
	if f := test.Func(); f != nil && !f.IsBuiltin() || !mayBeBuiltin(name) {
		operator, traits = "OPERATOR("+spellOperator(name)+")", test.Traits()
	}
	return function.Quantified(x.expr, operator, all, array, traits)
}

func spellOperator(name catalog.Name) string {
	if name.Schema == "" {
		return name.Name
	}
	return scalar.QuoteIdent(name.Schema) + "." + name.Name
}
