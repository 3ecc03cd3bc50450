package frontend

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

func (b *binder) expr(s *scope, n *ast.Node) *scalar.Expr {
	b.descend()
	b.grow(1)
	e := b.dispatch(s, n)
	b.noteParams(e, paramDepth)
	b.depth--
	return e
}

func (b *binder) dispatch(s *scope, n *ast.Node) *scalar.Expr {
	switch v := n.Node.(type) {
	case *ast.Node_ColumnRef:
		return b.columnRef(s, v.ColumnRef)
	case *ast.Node_AConst:
		return b.literal(v.AConst)
	case *ast.Node_ParamRef:
		return b.param(s, v.ParamRef)
	case *ast.Node_AExpr:
		return b.operation(s, v.AExpr)
	case *ast.Node_BoolExpr:
		return b.connective(s, v.BoolExpr)
	case *ast.Node_FuncCall:
		return b.call(s, v.FuncCall)
	case *ast.Node_TypeCast:
		return b.cast(s, v.TypeCast)
	case *ast.Node_SubLink:
		return b.subquery(s, v.SubLink)
	case *ast.Node_CaseExpr:
		return b.caseExpr(s, v.CaseExpr)
	case *ast.Node_NullTest:
		return b.nullTest(s, v.NullTest)
	case *ast.Node_BooleanTest:
		return b.booleanTest(s, v.BooleanTest)
	case *ast.Node_CoalesceExpr:
		return b.coalesce(s, v.CoalesceExpr)
	case *ast.Node_MinMaxExpr:
		return b.apply(extremeName(v.MinMaxExpr), v.MinMaxExpr.Location, b.exprs(s, v.MinMaxExpr.Args)...)
	case *ast.Node_SqlvalueFunction:
		return b.valueFunction(v.SqlvalueFunction)
	case *ast.Node_GroupingFunc:
		return b.groupingMask(s, v.GroupingFunc)
	case *ast.Node_MergeSupportFunc:
		return b.mergeAction(s, v.MergeSupportFunc)
	case *ast.Node_CollateClause:
		return b.collate(s, v.CollateClause)
	case *ast.Node_AArrayExpr:
		return b.array(s, v.AArrayExpr, nil)
	case *ast.Node_RowExpr:
		return b.record(exprsOf(b.rowOperands(s, n)))
	case *ast.Node_AIndirection:
		return b.indirection(s, b.expr(s, v.AIndirection.Arg), v.AIndirection.Indirection)
	}
	if e := b.keywordCall(s, n); e != nil {
		return e
	}
	unsupported(b.pos(locationOf(n)), construct(n.Node))
	return nil
}

// valueFunction binds CURRENT_DATE and its like, some of which take a precision.
func (b *binder) valueFunction(f *ast.SQLValueFunction) *scalar.Expr {
	name := valueFunctionName(f)
	switch name {
	case "user", "current_role":
		name = "current_user"
	case "current_catalog":
		name = "current_database"
	case "current_time":
		return b.must(scalar.Cast(b.apply("now", f.Location), scalar.Opaque(timeWithZone(f.Typmod))))
	}
	if scalar.Overloads(name) == nil {
		return b.applyWritten(catalog.Name{Schema: systemSchema, Name: name}, f.Location)
	}
	e := b.apply(name, f.Location)
	if t, ok := scalar.TypeNamed(e.Type().String(), int(f.Typmod)); ok {
		return b.must(scalar.Cast(e, t))
	}
	return e
}

func timeWithZone(precision int32) string {
	if precision < 0 {
		return "time with time zone"
	}
	return fmt.Sprintf("time(%d) with time zone", precision)
}

func (b *binder) exprs(s *scope, nodes []*ast.Node) []*scalar.Expr {
	exprs := make([]*scalar.Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = b.expr(s, n)
	}
	return exprs
}

// must fails at the latest position. It gives the default collation to the texts that e has just made.
func (b *binder) must(e *scalar.Expr, err error) *scalar.Expr {
	if err != nil {
		check(b.here(), err)
	}
	return b.defaulted(e)
}

func (b *binder) coerce(e *scalar.Expr, t scalar.Type) *scalar.Expr {
	converted, err := scalar.Coerce(e, t)
	if converted == e && err == nil {
		return e
	}
	converted = b.must(converted, err)
	b.noteParams(converted, paramDepth)
	return converted
}

// typed makes text of a literal or parameter whose context gives it no type.
func (b *binder) typed(e *scalar.Expr) *scalar.Expr {
	if e.Type() == scalar.Unknown {
		return b.must(scalar.Coerce(e, scalar.Text))
	}
	return e
}

func (b *binder) boolean(s *scope, n *ast.Node, context string) *scalar.Expr {
	e := b.expr(s, n)
	if !scalar.CanCoerce(e.Type(), scalar.Bool) {
		fail(b.pos(locationOf(n)), "argument of %s must be type boolean, not %s", context, e.Type())
	}
	return b.coerce(e, scalar.Bool)
}

func integer(n int64) *scalar.Expr { return scalar.Literal(scalar.IntValue(n)) }

func null(t scalar.Type) *scalar.Expr { return scalar.Const(scalar.Null, t) }

func (b *binder) literal(c *ast.A_Const) *scalar.Expr {
	b.pos(c.Location)
	switch v := c.Val.(type) {
	case nil:
		return null(scalar.Unknown)
	case *ast.A_Const_Ival:
		return integer(int64(v.Ival.Ival))
	case *ast.A_Const_Sval:
		return scalar.Literal(scalar.TextValue(v.Sval.Sval))
	case *ast.A_Const_Boolval:
		return scalar.Literal(scalar.BoolValue(v.Boolval.Boolval))
	case *ast.A_Const_Fval:
		return b.must(scalar.Number(decimalDigits(v.Fval.Fval)))
	}
	return scalar.Const(scalar.TextValue(bitString(c.GetBsval().GetBsval())), scalar.Opaque(`"bit"`))
}

// bitString returns the binary digits of a literal, which the parser gives after a b, or in hexadecimal after an x.
func bitString(literal string) string {
	if literal[0] == 'b' {
		return literal[1:]
	}
	var digits strings.Builder
	for _, digit := range literal[1:] {
		n, err := strconv.ParseUint(string(digit), 16, 4)
		if err != nil {
			return literal // for the engine to refuse
		}
		fmt.Fprintf(&digits, "%04b", n)
	}
	return digits.String()
}

// decimalDigits rewrites a number that has underscores or another base.
func decimalDigits(text string) string {
	const longest = 1000
	text = strings.ReplaceAll(text, "_", "")
	if strings.ContainsAny(text, "xXoObB") && len(text) < longest {
		if n, ok := new(big.Int).SetString(text, 0); ok {
			return n.String()
		}
	}
	return text
}

func (b *binder) connective(s *scope, e *ast.BoolExpr) *scalar.Expr {
	if e.Boolop == ast.BoolExprType_NOT_EXPR {
		return scalar.Not(b.boolean(s, e.Args[0], "NOT"))
	}
	args := make([]*scalar.Expr, 0, 8)
	for _, n := range e.Args {
		if e.Boolop == ast.BoolExprType_AND_EXPR {
			args = scalar.AppendConjuncts(args, b.boolean(s, n, "AND"))
		} else {
			args = append(args, b.boolean(s, n, "OR"))
		}
	}
	if e.Boolop == ast.BoolExprType_AND_EXPR {
		return scalar.And(args...)
	}
	return scalar.Or(args...)
}

func (b *binder) caseExpr(s *scope, c *ast.CaseExpr) *scalar.Expr {
	var subject operand
	if c.Arg != nil {
		subject = b.operand(s, c.Arg)
		subject.expr = b.typed(subject.expr)
	}
	args, guards := make([]*scalar.Expr, 0, 8), len(s.guards)
	for _, n := range c.Args {
		var cond *scalar.Expr
		when := n.GetCaseWhen()
		if c.Arg == nil {
			cond = b.boolean(s, when.Expr, "WHEN")
		} else {
			cond = b.binary(equals, when.Location, b.use(&subject, len(c.Args) > 1), b.expr(s, when.Expr))
		}
		s.guards = append(s.guards, branch{cond, whenTrue})
		args = append(args, cond, b.expr(s, when.Result))
		s.guards[len(s.guards)-1].taken = unlessTrue
	}
	if c.Defresult != nil {
		args = append(args, b.expr(s, c.Defresult))
	}
	s.guards = s.guards[:guards]
	b.pos(c.Location)
	b.shareType((len(args)+1)/2, func(i int) **scalar.Expr { return &args[min(2*i+1, len(args)-1)] })
	return b.must(scalar.Case(args...))
}

func (b *binder) coalesce(s *scope, c *ast.CoalesceExpr) *scalar.Expr {
	args, guards := make([]*scalar.Expr, len(c.Args)), len(s.guards)
	for i, n := range c.Args {
		args[i] = b.expr(s, n)
		s.guards = append(s.guards, branch{args[i], whenNull})
	}
	s.guards = s.guards[:guards]
	b.pos(c.Location)
	b.shareType(len(args), func(i int) **scalar.Expr { return &args[i] })
	return b.must(scalar.Coalesce(args...))
}

// nullTest asks of a row whether all of its fields are NULL, or none.
func (b *binder) nullTest(s *scope, t *ast.NullTest) *scalar.Expr {
	tests := make([]*scalar.Expr, 0, 4)
	fields := b.rowOperands(s, t.Arg)
	if t.Arg.GetRowExpr() == nil && fields[0].expr.Type().IsRow() {
		fields = b.fieldOperands(&fields[0])
	} else if t.Arg.GetRowExpr() == nil && fields[0].expr.Type() == scalar.Record {
		unsupported(b.here(), "IS NULL on a record whose fields are not known")
	}
	for _, field := range fields {
		b.noteUntyped(field.expr)
		tests = append(tests, negatedIf(t.Nulltesttype == ast.NullTestType_IS_NOT_NULL, scalar.IsNull(b.typed(field.expr))))
	}
	return scalar.And(tests...)
}

func (b *binder) booleanTest(s *scope, t *ast.BooleanTest) *scalar.Expr {
	// The tests come in pairs: IS, then IS NOT.
	kind := t.Booltesttype - ast.BoolTestType_IS_TRUE
	op := [...]scalar.Op{scalar.OpIsTrue, scalar.OpIsFalse, scalar.OpIsNull}[kind/2]
	return negatedIf(kind%2 == 1, scalar.New(op, scalar.Bool, b.boolean(s, t.Arg, "IS")))
}

func negatedIf(negate bool, e *scalar.Expr) *scalar.Expr {
	if negate {
		return scalar.Not(e)
	}
	return e
}
