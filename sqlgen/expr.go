package sqlgen

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

var comparisons = map[scalar.Op]string{
	scalar.OpEq: "$1 = $2", scalar.OpNe: "$1 <> $2", scalar.OpLt: "$1 < $2", scalar.OpLe: "$1 <= $2",
	scalar.OpGt: "$1 > $2", scalar.OpGe: "$1 >= $2",
}

// tests holds the template of each form of one argument, and of its negation.
var tests = map[scalar.Op][2]string{
	scalar.OpIsNull:  {"$1 IS NULL", "$1 IS NOT NULL"},
	scalar.OpIsTrue:  {"coalesce($1, FALSE)", "NOT coalesce($1, FALSE)"},
	scalar.OpIsFalse: {"NOT coalesce($1, TRUE)", "coalesce($1, TRUE)"},
}

func (g *generator) exprs(b *block, list []*scalar.Expr) []term {
	return each(b, list, g.expr)
}

func each(b *block, list []*scalar.Expr, write func(*block, *scalar.Expr) term) []term {
	written := make([]term, len(list))
	for i, e := range list {
		written[i] = write(b, e)
	}
	return written
}

// expr writes e over the columns of b.
func (g *generator) expr(b *block, e *scalar.Expr) term {
	g.poll()
	if c, ok := careInside(e); ok {
		defer g.taking(c)()
	}
	switch op := e.Op(); op {
	case scalar.OpColumn:
		return g.column(b, e.Col())
	case scalar.OpConst:
		return g.constant(e.Value(), e.Type())
	case scalar.OpParam:
		return g.param(e)
	case scalar.OpAnd, scalar.OpOr:
		if t, ok := g.rowComparison(b, e, false); ok {
			return t
		}
		return g.connective(b, e)
	case scalar.OpNot:
		if test, ok := tests[e.Arg(0).Op()]; ok {
			return g.test(test[1], b, e.Arg(0).Arg(0))
		}
		return g.expand("NOT $1", g.expr(b, e.Arg(0)))
	case scalar.OpIsNull, scalar.OpIsTrue, scalar.OpIsFalse:
		return g.test(tests[op][0], b, e.Arg(0))
	case scalar.OpIn:
		args := each(b, operandsOf(e), g.comparand)
		if g.dialect.takesEquality(e.Arg(0).Type()) {
			test := " OPERATOR(pg_catalog.=) ANY (ARRAY[" + joinTerms(args[1:], ", ", term.bare) + "])"
			return combine(args[0].operand()+test, infix, args...)
		}
		return g.in(e.Args(), args)
	case scalar.OpLike:
		return g.like("LIKE", b, e)
	case scalar.OpCase:
		return g.caseOf(g.exprs(b, operandsOf(e)))
	case scalar.OpCoalesce:
		return g.coalesce(e.Args(), g.exprs(b, operandsOf(e)))
	case scalar.OpCast:
		if t, ok := g.deferredLiteral(e); ok {
			return t
		}
		return g.conversion(g.expr(b, e.Arg(0)), e.Arg(0).Type(), e.Type())
	case scalar.OpCall:
		return g.call(b, e)
	case scalar.OpExists, scalar.OpAny, scalar.OpSubquery:
		return g.unsupported("a subquery that is not planned as a join")
	}
	return g.comparison(b, e)
}

// test fills in one of tests. On a row, IS NULL would ask about the fields.
func (g *generator) test(template string, b *block, arg *scalar.Expr) term {
	if t := arg.Type(); g.dialect.native && (t.IsRow() || t.IsRecord()) {
		template = strings.Replace(template, "$1", "nullif(num_nulls($1), 1)", 1)
	}
	return g.expand(template, g.expr(b, arg))
}

func (g *generator) comparison(b *block, e *scalar.Expr) term {
	sides := each(b, g.comparedBare(operandsOf(e)), g.side)
	for i, side := range sides {
		if side.integer != nil && sides[1-i].scale == floating { // the way through a decimal is slow
			sides[i] = side.floated()
		}
	}
	switch {
	case e.Op() == scalar.OpNotDistinct:
		return g.notDistinct(sides[0], sides[1], e.Arg(0).Type())
	case g.mayBeNaN(e.Arg(0)) || g.mayBeNaN(e.Arg(1)):
		return g.comparisonWithNaN(e, sides[0], sides[1])
	}
	return g.expand(g.dialect.qualified(comparisons[e.Op()], e.Arg(0).Type()), sides...)
}

func (g *generator) notDistinct(left, right term, t scalar.Type) term {
	hashable := g.dialect.native && left.varies && right.varies && t.Kind != scalar.KindOpaque
	if !hashable && !g.dialect.takesEquality(t) {
		return g.expand("$1 IS NOT DISTINCT FROM $2", left, right)
	}
	// PostgreSQL cannot hash on that operator. It can on arrays, in which NULLs are equal.
	if t.IsInteger() {
		t = scalar.BigInt
	}
	name := g.typeName(t.Base())
	return g.expand("ARRAY[$1] = ARRAY[$2]", left.as(name), right.as(name))
}

// comparand is side for an equality.
func (g *generator) comparand(b *block, e *scalar.Expr) term {
	return g.equatable(g.side(b, e), e.Type())
}

// side is expr for a side of a comparison, where the width of an integer does not matter.
func (g *generator) side(b *block, e *scalar.Expr) term {
	if e.Op() == scalar.OpConst && e.Value().Kind() == scalar.KindBigInt {
		return number(e.Value().String())
	}
	return g.expr(b, e)
}

// argument is expr for an argument of a built-in, which takes a char(n) without its trailing blanks. Those of a char of
// any length are left for the function to drop or keep.
func (g *generator) argument(b *block, e *scalar.Expr) term {
	if e.Type().Padded && e.Type().Precision > 0 && g.dialect.native {
		return g.expr(b, e).as("TEXT")
	}
	return g.expr(b, e)
}

func (g *generator) like(keyword string, b *block, e *scalar.Expr) term {
	template := "$1 " + keyword + " $2"
	// An ESCAPE clause turns off DuckDB's fast paths, so it is written only where it may matter.
	if pattern := e.Arg(1); !g.dialect.native && (pattern.Op() != scalar.OpConst || strings.Contains(pattern.Value().Text(), `\`)) {
		template += " ESCAPE " + g.quoted(`\`).sql
	}
	if keyword == "ILIKE" && !g.dialect.hasILike {
		template = strings.Replace(template, "$1 ILIKE $2", "lower($1) LIKE lower($2)", 1)
	}
	args := each(b, operandsOf(e), g.argument)
	if e.Op() == scalar.OpLike && e.Arg(0).Col() != 0 {
		// The binder leaves a char(n) bare only where its blanks do not matter, and an index serves no cast of it.
		args[0] = g.expr(b, e.Arg(0))
	}
	return g.expand(g.dialect.qualified(template, scalar.Text), args...)
}

func (g *generator) caseOf(args []term) term {
	last := len(args) - 1
	results := []term{args[last]}
	for i := 1; i < last; i += 2 {
		results = append(results, args[i])
	}
	s := g.align(results)
	if last == 0 {
		return results[0]
	}
	var text strings.Builder
	for i, result := range results[1:] {
		text.WriteString(" WHEN " + args[2*i].sql + " THEN " + result.sql)
	}
	return combine("CASE"+text.String()+" ELSE "+results[0].sql+" END", computed, args...).scaled(s)
}

func (g *generator) param(e *scalar.Expr) term {
	if bound := g.bind(e); bound != e {
		return g.expr(&block{}, bound)
	}
	t := term{sql: "$" + strconv.Itoa(e.Param()), form: computed}
	if !g.dialect.numbersParams {
		return g.unsupported("the parameter %s without a value", t.sql)
	}
	return g.cast(t, scalar.Unknown, e.Type())
}

// checkCallable refuses a function that only Weir knows, and reports whether f is a built-in.
func (g *generator) checkCallable(f *scalar.Func) (builtin bool) {
	if f.Traits.Has(scalar.Pinned | scalar.Unbound) {
		g.unsupported("the function %s", cmp.Or(f.Infix, f.Name))
	}
	return f.IsBuiltin()
}

// ownCall writes a call of a function that is not built in.
func (g *generator) ownCall(f *scalar.Func, args []term) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = arg.sql
	}
	if f.Spell != nil {
		return f.Spell(texts)
	}
	return g.quote(f.Name) + "(" + strings.Join(texts, ", ") + ")"
}

func (g *generator) call(b *block, e *scalar.Expr) term {
	if list := g.listedMember(e); list != nil {
		return g.expr(b, list)
	}
	f := e.Func()
	var t term
	switch builtin := g.checkCallable(f); {
	case builtin && g.needsOwnLetters(e):
		t = g.caseOfASCII(b, e)
	case f.Syntax != "":
		t = g.syntaxCall(f, g.exprs(b, operandsOf(e)))
	case !builtin:
		args := g.exprs(b, operandsOf(e))
		t = combine(g.ownCall(f, args), computed, args...).scaled(scaleOf(f.Result))
	case f.Name == "~~":
		t = g.like("LIKE", b, e)
	case f.Name == "~~*":
		t = g.like("ILIKE", b, e)
	case f.Result.Padded: // it returns one of its arguments, blanks and all
		t = g.builtin(e, g.exprs(b, operandsOf(e)))
	default:
		t = g.builtin(e, each(b, operandsOf(e), g.argument))
	}
	if f.Traits.Has(scalar.Volatile) {
		t.varies, t.volatile = true, true
	}
	return t
}
