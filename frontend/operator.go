package frontend

import (
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

var (
	equals = catalog.Name{Name: "="}
	// notDistinct stands for IS NOT DISTINCT FROM among the names of operators.
	notDistinct = catalog.Name{Name: "IS NOT DISTINCT FROM"}
)

func (b *binder) operation(s *scope, e *ast.A_Expr) *scalar.Expr {
	name := writtenName(e.Name)
	switch e.Kind {
	case ast.A_Expr_Kind_AEXPR_DISTINCT, ast.A_Expr_Kind_AEXPR_NOT_DISTINCT:
		return negatedIf(e.Kind == ast.A_Expr_Kind_AEXPR_DISTINCT, b.infix(s, notDistinct, e))
	case ast.A_Expr_Kind_AEXPR_NULLIF:
		return b.nullIf(s, e)
	case ast.A_Expr_Kind_AEXPR_IN:
		return b.in(s, name, e)
	case ast.A_Expr_Kind_AEXPR_OP_ANY, ast.A_Expr_Kind_AEXPR_OP_ALL:
		return b.quantified(s, name, e)
	case ast.A_Expr_Kind_AEXPR_BETWEEN, ast.A_Expr_Kind_AEXPR_NOT_BETWEEN,
		ast.A_Expr_Kind_AEXPR_BETWEEN_SYM, ast.A_Expr_Kind_AEXPR_NOT_BETWEEN_SYM:
		return negatedIf(strings.HasPrefix(name.Name, "NOT"),
			b.between(s, e, strings.HasSuffix(name.Name, "SYMMETRIC")))
	}
	switch {
	case e.Lexpr == nil:
		return b.applyWritten(name, e.Location, b.expr(s, e.Rexpr))
	case name.Name == "@@" && strings.HasPrefix(name.Schema, "match_"):
		return b.match(s, name.Schema, e)
	}
	return b.infix(s, name, e)
}

func (b *binder) infix(s *scope, name catalog.Name, e *ast.A_Expr) *scalar.Expr {
	link := e.Rexpr.GetSubLink()
	withSubquery := link.GetSubLinkType() == ast.SubLinkType_EXPR_SUBLINK && name != notDistinct
	if e.Lexpr.GetRowExpr() == nil || e.Rexpr.GetRowExpr() == nil && !withSubquery {
		return b.binary(name, e.Location, b.expr(s, e.Lexpr), b.expr(s, e.Rexpr))
	}
	left := b.rowOperands(s, e.Lexpr)
	if withSubquery {
		r := b.nested(s, link, true)
		test := b.compareRows(name, e.Location, left, b.bound(r.outputs), false)
		return scalar.Subquery(r.node, test).At(b.pos(link.Location))
	}
	return b.compareRows(name, e.Location, left, b.rowOperands(s, e.Rexpr), false)
}

func comparisonNamed(name string) (scalar.Op, bool) {
	if name == notDistinct.Name {
		return scalar.OpNotDistinct, true
	}
	return scalar.ComparisonNamed(name)
}

func (b *binder) binary(name catalog.Name, location int32, left, right *scalar.Expr) *scalar.Expr {
	pos := b.pos(location)
	var e *scalar.Expr
	var err error
	switch op, compares := comparisonNamed(name.Name); {
	case !mayBeBuiltin(name):
		return b.applyWritten(name, location, left, right)
	case compares:
		e, err = scalar.Comparison(op, b.comparedWith(left, right), b.comparedWith(right, left))
	case name.Name == "~~", name.Name == "!~~":
		e, err = scalar.Like(left, right)
	case name.Name == "!~~*" && !isOpaque(left) && b.sourceFunc(name, positional(left, right), true) == nil:
		return scalar.Not(b.apply("~~*", location, left, right))
	default:
		return b.applyWritten(name, location, left, right)
	}
	if name == notDistinct {
		b.requireBuiltinEquality("IS DISTINCT FROM", left, right)
	} else if err != nil && (isOpaque(left) || isOpaque(right)) {
		return b.betweenOtherTypes(name, left, right, err)
	} else if own := b.sourceFunc(name, positional(left, right), err == nil); own != nil {
		f, args := b.resolveOwn(own, []*scalar.Expr{left, right}, err)
		return b.plainCall(f, args, pos)
	}
	return negatedIf(name.Name == "!~~", b.must(e, err))
}

// betweenOtherTypes binds a comparison or LIKE that Weir has refused. Where PostgreSQL converts both sides to one type,
// it is a comparison to Weir again.
func (b *binder) betweenOtherTypes(name catalog.Name, left, right *scalar.Expr, refused error) *scalar.Expr {
	choice, _ := b.bySignature(name, positional(left, right))
	if choice.Func == nil {
		check(b.here(), refused)
	}
	op, compares := scalar.ComparisonNamed(name.Name)
	if compares && choice.Signature != nil && choice.Params[0].Type == choice.Params[1].Type &&
		!function.IsPolymorphic(choice.Params[0].Type) {
		// One type may go by two names, as varbit and timetz do.
		if e, err := scalar.Comparison(op, choice.Args[0], choice.Args[1]); err == nil {
			return b.defaulted(e)
		}
	}
	return b.plainCall(choice.Func, choice.Args, b.here())
}

// comparedWith returns e as an operator takes it beside other. A cidr has only the operators of inet, so a literal
// beside one is an inet, and may have bits to the right of its mask.
func (b *binder) comparedWith(e, other *scalar.Expr) *scalar.Expr {
	if e.Type() == scalar.Opaque("cidr") && other.Type() == scalar.Unknown {
		return b.must(scalar.Cast(e, scalar.Opaque("inet")))
	}
	return e
}

// requireBuiltinEquality refuses a form that is defined by the operator =, where that is the database's own.
func (b *binder) requireBuiltinEquality(form string, left, right *scalar.Expr) {
	if b.sourceFunc(equals, positional(left, right), true) != nil {
		unsupported(b.here(), form+" by the database's own operator =")
	}
}

// compareRows compares field by field. For an order, the first pair that differs decides.
// repeated says that the left row is compared with others too.
func (b *binder) compareRows(name catalog.Name, location int32, left, right []operand, repeated bool) *scalar.Expr {
	pos := b.pos(location)
	if len(left) != len(right) || len(left) == 0 {
		fail(pos, "cannot compare %d values with %d", len(left), len(right))
	}
	pair := func(symbol string, i int, twice bool) *scalar.Expr {
		operator := catalog.Name{Schema: name.Schema, Name: symbol}
		l, r := b.use(&left[i], twice || repeated), b.use(&right[i], twice)
		return b.coerce(b.binary(operator, location, l, r), scalar.Bool)
	}
	op, ok := comparisonNamed(name.Name)
	switch {
	case len(left) == 1:
		return pair(name.Name, 0, false)
	case !ok:
		fail(pos, "operator %s cannot compare rows", name)
	case op.IsRange():
		if b.depth+2*len(left) > maxDepth {
			tooDeep(pos)
		}
		result := pair(name.Name, len(left)-1, false)
		for i := len(left) - 2; i >= 0; i-- {
			result = scalar.Or(pair(name.Name[:1], i, true), scalar.And(pair("=", i, true), result))
		}
		return result
	}
	pairs := make([]*scalar.Expr, len(left))
	for i := range pairs {
		pairs[i] = pair(name.Name, i, false)
	}
	if op == scalar.OpNe {
		return scalar.Or(pairs...)
	}
	return scalar.And(pairs...)
}

func (b *binder) between(s *scope, e *ast.A_Expr, symmetric bool) *scalar.Expr {
	bounds := e.Rexpr.GetList().Items
	x := b.rowOperands(s, e.Lexpr)
	low, high := b.rowOperands(s, bounds[0]), b.rowOperands(s, bounds[1])
	within := func(low, high []operand) *scalar.Expr {
		above := b.compareRows(catalog.Name{Name: ">="}, e.Location, x, low, true)
		return scalar.And(above, b.compareRows(catalog.Name{Name: "<="}, e.Location, x, high, true))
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

// nullIf keeps the type of its first argument when the second is merely a wider number, or another char.
func (b *binder) nullIf(s *scope, e *ast.A_Expr) *scalar.Expr {
	x, y := b.expr(s, e.Lexpr), b.expr(s, e.Rexpr)
	b.pos(e.Location)
	b.requireBuiltinEquality("NULLIF", x, y)
	x, y = b.comparedWith(x, y), b.comparedWith(y, x)
	if x.Type().Padded != y.Type().Padded {
		compared := b.must(scalar.Comparison(scalar.OpEq, x, y))
		x, y = compared.Arg(0), compared.Arg(1)
	}
	result := b.apply("nullif", e.Location, x, y)
	if t := x.Type(); t.IsInteger() && y.Type().IsInteger() || t.Padded {
		return b.must(scalar.Cast(result, t.Collated(result.Type().Collation())))
	}
	return result
}
