package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/scalar"
)

// scope is where an expression stands.
type scope struct {
	rows *rows
	// allowsWindows says that a window function may be added to rows.
	allowsWindows bool
}

func (r *reader) exprs(s scope, list []*pb.Expression) []*scalar.Expr {
	return mapped(list, func(e *pb.Expression) *scalar.Expr { return r.expr(s, e) })
}

func (r *reader) condition(s scope, e *pb.Expression) *scalar.Expr { return asBool(r.expr(s, e)) }

func asBool(e *scalar.Expr) *scalar.Expr {
	if e.Type().Kind != scalar.KindBool {
		malformed("a condition is of type %s", e.Type())
	}
	return e
}

func (r *reader) expr(s scope, e *pb.Expression) *scalar.Expr {
	switch e := e.GetRexType().(type) {
	case *pb.Expression_Literal_:
		return literal(e.Literal)
	case *pb.Expression_Selection:
		return r.selection(s.rows, e.Selection)
	case *pb.Expression_DynamicParameter:
		return r.parameter(e.DynamicParameter)
	case *pb.Expression_ScalarFunction_:
		return r.scalarCall(r.invocation(s, e.ScalarFunction))
	case *pb.Expression_WindowFunction_:
		if !s.allowsWindows {
			malformed("a window function stands outside a projection")
		}
		return r.window(s.rows, e.WindowFunction, e.WindowFunction.Partitions, e.WindowFunction.Sorts)
	case *pb.Expression_IfThen_:
		var args []*scalar.Expr
		for _, branch := range e.IfThen.Ifs {
			args = append(args, r.condition(s, branch.If), r.expr(s, branch.Then))
		}
		return r.caseOf(s, args, e.IfThen.Else)
	case *pb.Expression_SwitchExpression_:
		var args []*scalar.Expr
		subject := r.repeated(r.expr(s, e.SwitchExpression.Match), len(e.SwitchExpression.Ifs))
		for _, branch := range e.SwitchExpression.Ifs {
			args = append(args, compared(scalar.OpEq, subject, literal(branch.If)), r.expr(s, branch.Then))
		}
		return r.caseOf(s, args, e.SwitchExpression.Else)
	case *pb.Expression_SingularOrList_:
		sought := unwidened(r.expr(s, e.SingularOrList.Value))
		return must(scalar.In(sought, r.exprs(s, e.SingularOrList.Options)...))
	case *pb.Expression_Cast_:
		if e.Cast.FailureBehavior == pb.Expression_Cast_FAILURE_BEHAVIOR_RETURN_NULL {
			refuse("a cast that gives NULL where it fails")
		}
		return cast(r.expr(s, e.Cast.Input), e.Cast.Type)
	case *pb.Expression_Subquery_:
		return r.subquery(s, e.Subquery)
	}
	refuse("the expression %q", variantOf(e, "rex_type"))
	return nil
}

func cast(e *scalar.Expr, to *pb.Type) *scalar.Expr {
	digits := int32(microDigits)
	switch t := to.GetKind().(type) {
	case *pb.Type_PrecisionTime_:
		digits = t.PrecisionTime.GetPrecision()
	case *pb.Type_PrecisionTimestamp_:
		digits = t.PrecisionTimestamp.GetPrecision()
	case *pb.Type_PrecisionTimestampTz:
		digits = t.PrecisionTimestampTz.GetPrecision()
	}
	if digits < microDigits && e.Type().Kind != scalar.KindDate { // engines differ on whether that rounds or cuts
		refuse("a cast to a time with %d digits of a second", digits)
	}
	return must(scalar.Cast(e, readType(to)))
}

// repeated returns an expression that is to stand in several places. Nested ones would multiply without end.
func (r *reader) repeated(e *scalar.Expr, times int) *scalar.Expr {
	if e.Traits().Has(scalar.HasSubquery) && times > 1 {
		refuse("a subquery as the subject of a switch or of between")
	}
	var count func(*scalar.Expr)
	count = func(e *scalar.Expr) {
		r.copied += times
		if r.copied > maxColumns {
			refuse("a plan that repeats over %d expressions", maxColumns)
		}
		for _, arg := range e.Args() {
			count(arg)
		}
	}
	count(e)
	return e
}

func (r *reader) caseOf(s scope, branches []*scalar.Expr, otherwise *pb.Expression) *scalar.Expr {
	if otherwise != nil {
		branches = append(branches, r.expr(s, otherwise))
	}
	return must(scalar.Case(branches...))
}

func (r *reader) selection(in *rows, ref *pb.Expression_FieldReference) *scalar.Expr {
	segment := ref.GetDirectReference().GetStructField()
	if segment == nil || segment.Child != nil || ref.GetExpression() != nil {
		refuse("a reference to other than a field of a row")
	}
	if outer := ref.GetOuterReference(); outer != nil {
		if outer.StepsOut < 1 || int64(outer.StepsOut) > int64(len(r.outer)) {
			malformed("a reference goes %d subqueries out of %d", outer.StepsOut, len(r.outer))
		}
		in = r.outer[len(r.outer)-int(outer.StepsOut)]
	}
	return r.Ref(in.field(segment.Field))
}

func (r *reader) parameter(p *pb.DynamicParameter) *scalar.Expr {
	t := readType(p.Type)
	at := slices.IndexFunc(r.plan.ParameterBindings, func(b *pb.DynamicParameterBinding) bool {
		return b.ParameterAnchor == p.ParameterReference
	})
	if at >= 0 {
		return must(scalar.Cast(literal(r.plan.ParameterBindings[at].Value), t))
	}
	const maxParameters = 1<<16 - 1
	if p.ParameterReference >= maxParameters {
		refuse("parameter %d, of over %d,", p.ParameterReference, maxParameters)
	}
	return scalar.Param(int(p.ParameterReference)+1, t.Base())
}

// compared compares two values as they were before a producer made their types agree, so that the keys, indexes and
// statistics of columns apply.
func compared(op scalar.Op, left, right *scalar.Expr) *scalar.Expr {
	left, right = unwidened(left), unwidened(right)
	if op >= scalar.OpLt && op <= scalar.OpGe {
		left, right = inByteOrder(left), inByteOrder(right)
	}
	return must(scalar.Comparison(op, left, right))
}

// unwidened looks through the casts between integers and decimals that change no value.
func unwidened(e *scalar.Expr) *scalar.Expr {
	isExact := func(t scalar.Type) bool { return t.IsInteger() || t.Kind == scalar.KindDecimal }
	for e.Op() == scalar.OpCast && isExact(e.Type()) && isExact(e.Arg(0).Type()) {
		from, known := toWire(e.Arg(0).Type())
		to, _ := toWire(e.Type())
		from, wide := from.asDecimal(), to.asDecimal()
		if !known || to.kind < e.Arg(0).Type().Kind || wide.scale < from.scale ||
			wide.precision-wide.scale < from.precision-from.scale {
			break
		}
		e = e.Arg(0)
	}
	return e
}

// inByteOrder gives a text the only order that Substrait has.
func inByteOrder(e *scalar.Expr) *scalar.Expr {
	if t := e.Type(); t.Kind != scalar.KindText || t.InByteOrder() {
		return e
	}
	return must(scalar.Collate(e, scalar.BuiltinCollation("C")))
}

var setComparisons = map[pb.Expression_Subquery_SetComparison_ComparisonOp]scalar.Op{
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_EQ: scalar.OpEq,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_NE: scalar.OpNe,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_LT: scalar.OpLt,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_GT: scalar.OpGt,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_LE: scalar.OpLe,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_GE: scalar.OpGe,
}

func (r *reader) subquery(s scope, sub *pb.Expression_Subquery) *scalar.Expr {
	// inner reads the subquery's relation, which must have the given number of fields, unless that is negative.
	inner := func(rel *pb.Rel, width int) *rows {
		r.outer = append(r.outer, s.rows)
		in := r.rel(rel)
		r.outer = r.outer[:len(r.outer)-1]
		if width >= 0 && len(in.fields) != width {
			malformed("a subquery has %d fields where %d are due", len(in.fields), width)
		}
		return in
	}
	switch sub := sub.GetSubqueryType().(type) {
	case *pb.Expression_Subquery_Scalar_:
		in := inner(sub.Scalar.Input, 1)
		return scalar.Subquery(in.node, r.Ref(in.fields[0]))
	case *pb.Expression_Subquery_SetPredicate_:
		if op := sub.SetPredicate.PredicateOp; op != pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS {
			refuse("the subquery %s", op)
		}
		return scalar.Exists(inner(sub.SetPredicate.Tuples, -1).node)
	case *pb.Expression_Subquery_InPredicate_:
		tests := r.exprs(s, sub.InPredicate.Needles)
		in := inner(sub.InPredicate.Haystack, len(tests))
		for i, col := range in.fields {
			tests[i] = compared(scalar.OpEq, tests[i], r.Ref(col))
		}
		return scalar.Any(in.node, scalar.And(tests...))
	case *pb.Expression_Subquery_SetComparison_:
		c := sub.SetComparison
		op, known := setComparisons[c.ComparisonOp]
		if !known || c.ReductionOp == pb.Expression_Subquery_SetComparison_REDUCTION_OP_UNSPECIFIED {
			malformed("a subquery is compared by %s and %s", c.ComparisonOp, c.ReductionOp)
		}
		left, in := r.expr(s, c.Left), inner(c.Right, 1)
		test := compared(op, left, r.Ref(in.fields[0]))
		if c.ReductionOp == pb.Expression_Subquery_SetComparison_REDUCTION_OP_ALL {
			return scalar.Not(scalar.Any(in.node, scalar.Not(test)))
		}
		return scalar.Any(in.node, test)
	}
	refuse("the subquery %q", variantOf(sub, "subquery_type"))
	return nil
}
