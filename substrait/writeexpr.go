package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// value is a Substrait expression with its type.
type value struct {
	expr *pb.Expression
	typ  wireType
}

func exprsOf(values []value) []*pb.Expression {
	return mapped(values, func(v value) *pb.Expression { return v.expr })
}

func argumentsOf(values []value) []*pb.FunctionArgument {
	return mapped(values, func(v value) *pb.FunctionArgument {
		return &pb.FunctionArgument{ArgType: &pb.FunctionArgument_Value{Value: v.expr}}
	})
}

func (w *writer) exprs(row []field, list []*scalar.Expr) []value {
	return mapped(list, func(e *scalar.Expr) value { return w.expr(row, e) })
}

// expr writes e over the fields of a row.
func (w *writer) expr(row []field, e *scalar.Expr) value {
	w.count()
	switch op := e.Op(); op {
	case scalar.OpColumn:
		return w.column(row, e.Col())
	case scalar.OpConst:
		return constant(e.Value(), e.Type())
	case scalar.OpParam:
		t := wireTypeOf(e.Type())
		param := &pb.DynamicParameter{Type: t.message(), ParameterReference: uint32(e.Param() - 1)}
		return value{&pb.Expression{RexType: &pb.Expression_DynamicParameter{DynamicParameter: param}}, t}
	case scalar.OpAnd:
		return w.connective("and", row, e.Args())
	case scalar.OpOr:
		return w.connective("or", row, e.Args())
	case scalar.OpNot:
		return w.not(w.expr(row, e.Arg(0)))
	case scalar.OpIsNull, scalar.OpIsTrue, scalar.OpIsFalse:
		return w.test(op, w.expr(row, e.Arg(0)))
	case scalar.OpIn:
		args := unified(w.exprs(row, e.Args()))
		list := &pb.Expression_SingularOrList{Value: args[0].expr, Options: exprsOf(args[1:])}
		return value{&pb.Expression{RexType: &pb.Expression_SingularOrList_{SingularOrList: list}}, wireBool}
	case scalar.OpLike:
		return w.like(row, e)
	case scalar.OpCase:
		return ifThen(w.exprs(row, e.Args())...)
	case scalar.OpCoalesce:
		return w.coalesce(w.exprs(row, e.Args())...)
	case scalar.OpCast:
		return w.cast(w.expr(row, e.Arg(0)), e.Arg(0).Type(), e.Type())
	case scalar.OpCall:
		return w.call(row, e)
	}
	if forms[e.Op()] == "" {
		refuse("the expression %s", e)
	}
	if e.Op() >= scalar.OpLt && e.Op() <= scalar.OpGe {
		checkOrder(e.Arg(0).Type())
	}
	return w.compare(e.Op(), w.expr(row, e.Arg(0)), w.expr(row, e.Arg(1)))
}

// checkOrder refuses to order texts otherwise than by their bytes, which is the only order that Substrait has.
func checkOrder(t scalar.Type) {
	if t.Kind == scalar.KindText && !t.InByteOrder() {
		refuse("the order of the collation %s", t.Collation())
	}
}

// column refers to a column of the row, or of an enclosing one.
func (w *writer) column(row []field, col scalar.ColID) value {
	if at := position(row, col); at >= 0 {
		return reference(row, at)
	}
	for i, outer := range slices.Backward(w.outer) {
		if at := position(outer, col); at >= 0 {
			v := reference(outer, at)
			v.expr.GetSelection().RootType = &pb.Expression_FieldReference_OuterReference_{
				OuterReference: &pb.Expression_FieldReference_OuterReference{StepsOut: uint32(len(w.outer) - i)},
			}
			return v
		}
	}
	refuse("a read of column %d, which no input has,", col)
	return value{}
}

func reference(row []field, at int) value {
	segment := &pb.Expression_ReferenceSegment{ReferenceType: &pb.Expression_ReferenceSegment_StructField_{
		StructField: &pb.Expression_ReferenceSegment_StructField{Field: int32(at)},
	}}
	selection := &pb.Expression_FieldReference{
		ReferenceType: &pb.Expression_FieldReference_DirectReference{DirectReference: segment},
		RootType: &pb.Expression_FieldReference_RootReference_{
			RootReference: &pb.Expression_FieldReference_RootReference{},
		},
	}
	return value{&pb.Expression{RexType: &pb.Expression_Selection{Selection: selection}}, row[at].typ}
}

// function calls a scalar function, given as "name:signature".
func (w *writer) function(urn, name string, result wireType, args ...value) value {
	call := &pb.Expression_ScalarFunction{
		FunctionReference: w.anchor(urn, name), Arguments: argumentsOf(args), OutputType: result.message(),
	}
	return value{&pb.Expression{RexType: &pb.Expression_ScalarFunction_{ScalarFunction: call}}, result}
}

// with sets an option of a call of a scalar function.
func (v value) with(option, choice string) value {
	call := v.expr.GetScalarFunction()
	call.Options = append(call.Options, &pb.FunctionOption{Name: option, Preference: []string{choice}})
	return v
}

func (w *writer) not(v value) value { return w.function(boolean, "not:bool", wireBool, v) }

func (w *writer) test(op scalar.Op, v value) value {
	if op == scalar.OpIsNull {
		return w.function(comparison, "is_null:any", wireBool, v)
	}
	return w.function(comparison, forms[op]+":bool", wireBool, v)
}

func (w *writer) compare(op scalar.Op, left, right value) value {
	return w.function(comparison, forms[op]+":any_any", wireBool, unified([]value{left, right})...)
}

func (w *writer) coalesce(args ...value) value {
	args = unified(args)
	if len(args) == 1 {
		return args[0]
	}
	return w.function(comparison, "coalesce:any", args[0].typ, args...)
}

// all returns the conjunction of conditions, which is TRUE if there are none.
func (w *writer) all(conds []value) value {
	switch len(conds) {
	case 0:
		return constant(scalar.BoolValue(true), scalar.Bool)
	case 1:
		return conds[0]
	}
	return w.function(boolean, "and:bool", wireBool, conds...)
}

// connective writes AND or OR. Substrait evaluates their operands in any order, so one that can fail stands in a branch
// that is taken only where those before it have not decided.
func (w *writer) connective(name string, row []field, operands []*scalar.Expr) value {
	decided, outcome := scalar.OpIsFalse, scalar.False
	if name == "or" {
		decided, outcome = scalar.OpIsTrue, scalar.True
	}
	args := w.guarded(row, operands, outcome, func(guard *scalar.Expr) *scalar.Expr {
		return scalar.New(decided, scalar.Bool, guard)
	})
	return w.function(boolean, name+":bool", wireBool, args...)
}

// conditions writes those of an operator, each of which meets only the rows that have passed its guards.
func (w *writer) conditions(row []field, conds []*scalar.Expr) []value {
	return w.guarded(row, conds, scalar.False, func(guard *scalar.Expr) *scalar.Expr {
		return scalar.Not(scalar.New(scalar.OpIsTrue, scalar.Bool, guard))
	})
}

// guarded writes a list in which a part is outcome, without being evaluated, wherever one of its guards decides.
func (w *writer) guarded(
	row []field, list []*scalar.Expr, outcome *scalar.Expr, decides func(guard *scalar.Expr) *scalar.Expr,
) []value {
	written := make([]value, len(list))
	for i, part := range list {
		var branches []*scalar.Expr
		for k := 0; k < i && part.Traits().Has(scalar.Fallible); k++ {
			if logical.Guarded(part, list[k:k+1], scalar.ColSet{}) {
				branches = append(branches, decides(list[k]), outcome)
			}
		}
		written[i] = ifThen(w.exprs(row, append(branches, part))...)
	}
	return written
}

// ifThen takes a condition and a result in turn, and last the result for all other rows.
func ifThen(args ...value) value {
	last := len(args) - 1
	if last == 0 {
		return args[0]
	}
	results := []value{args[last]}
	for i := 1; i < last; i += 2 {
		results = append(results, args[i])
	}
	results = unified(results)
	branches := &pb.Expression_IfThen{Else: results[0].expr}
	for i, result := range results[1:] {
		branches.Ifs = append(branches.Ifs, &pb.Expression_IfThen_IfClause{If: args[2*i].expr, Then: result.expr})
	}
	return value{&pb.Expression{RexType: &pb.Expression_IfThen_{IfThen: branches}}, results[0].typ}
}

// like takes only a pattern that needs no escape, since Substrait names no character for that.
func (w *writer) like(row []field, e *scalar.Expr) value {
	pattern := e.Arg(1)
	if pattern.Op() != scalar.OpConst || strings.Contains(pattern.Value().Text(), `\`) {
		refuse("LIKE with a pattern that may hold a backslash")
	}
	return w.function(texts, "like:str_str", wireBool, w.exprs(row, e.Args())...)
}

// unified converts values to their common type, since Substrait converts nothing unasked.
func unified(values []value) []value {
	common := commonType(mapped(values, func(v value) wireType { return v.typ }))
	return mapped(values, func(v value) value { return v.as(common) })
}

// as converts a value, if it is not of the type already.
func (v value) as(t wireType) value {
	switch {
	case v.typ == t:
		return v
	case v.expr.GetLiteral().GetNull() != nil:
		return null(t)
	}
	cast := &pb.Expression_Cast{
		Type: t.message(), Input: v.expr, FailureBehavior: pb.Expression_Cast_FAILURE_BEHAVIOR_THROW_EXCEPTION,
	}
	return value{&pb.Expression{RexType: &pb.Expression_Cast_{Cast: cast}}, t}
}

// cast writes the conversions whose results do not depend on the engine.
func (w *writer) cast(v value, from, to scalar.Type) value {
	exact := from.IsInteger() || from.Kind == scalar.KindDecimal
	pair := [2]scalar.Kind{from.Kind, to.Kind}
	switch {
	case to.Kind == scalar.KindText:
		return w.castToText(v, from, to)
	case exact && to == scalar.Decimal:
		return v.as(v.typ.asDecimal())
	case exact && (to.IsInteger() || to.Kind == scalar.KindDecimal):
		if target := wireTypeOf(to); v.typ.places > target.scale { // a cast itself might cut the digits off
			v = w.round(v, target.scale)
		}
	case from.IsNumeric() && to.IsNumeric() && to.Kind >= scalar.KindReal,
		from.Kind == scalar.KindText && (to.IsInteger() || to.Kind == scalar.KindBool),
		from.Kind == to.Kind && !to.RoundsSeconds(),
		pair == [...]scalar.Kind{scalar.KindBool, scalar.KindInt},
		pair == [...]scalar.Kind{scalar.KindDate, scalar.KindTimestamp} && !to.RoundsSeconds(),
		pair == [...]scalar.Kind{scalar.KindTimestamp, scalar.KindDate}:
	default:
		refuse("a cast from %s to %s", from, to)
	}
	return v.as(wireTypeOf(to))
}

func (w *writer) castToText(v value, from, to scalar.Type) value {
	keepsScale := from.Kind == scalar.KindDecimal && from.Precision > 0 && v.typ.scale == int(from.Scale)
	if from.Kind != scalar.KindText && from.Kind != scalar.KindBool && !from.IsInteger() && !keepsScale {
		refuse("a cast from %s to %s", from, to)
	}
	v = v.as(wireTypeOf(to))
	if to.Precision > 0 {
		v = w.function(texts, "substring:str_i32_i32", wireText, v, integer(1), integer(int(to.Precision)))
	}
	if to.Padded {
		return w.withoutBlanks(v)
	}
	return v
}

// withoutBlanks gives a char(n) as Weir holds it, so that it compares as a plain text does.
func (w *writer) withoutBlanks(v value) value {
	return w.function(texts, "rtrim:str_str", wireText, v, text(" "))
}

func integer(n int) value { return constant(scalar.IntValue(int64(n)), scalar.Int) }
