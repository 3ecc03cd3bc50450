package substrait

import (
	"cmp"
	"math"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/scalar"
)

// call writes a call of a scalar function.
func (w *writer) call(row []field, e *scalar.Expr) value {
	f := e.Func()
	if !f.IsBuiltin() {
		refuseCall(f, e.Args())
	}
	if plain := inPlainerTerms(e); plain != nil {
		return w.expr(row, plain)
	}
	if v, ok := w.specialCall(row, e); ok {
		return v
	}
	args := w.exprs(row, e.Args())
	if f.Result.Kind == scalar.KindDecimal {
		if v, ok := w.decimalCall(f.Name, e.Args(), args); ok {
			return v
		}
	}
	if f.Infix != "" && f.Result.IsNumeric() {
		args = unified(args)
	}
	t, result, ok := twinOf(f, args)
	if !ok {
		refuseCall(f, e.Args())
	}
	name := t.name + ":" + signatureOf(args)
	switch {
	case t.wide:
		return w.function(t.extension, name, wireBigInt, args...).as(result)
	case result.isInteger() && f.Traits.Has(scalar.Fallible) && t.extension == arithmetic:
		return w.function(t.extension, name, result, args...).with("overflow", "ERROR")
	}
	return w.function(t.extension, name, result, args...)
}

func refuseCall(f *scalar.Func, args []*scalar.Expr) {
	types := mapped(args, func(arg *scalar.Expr) string { return arg.Type().String() })
	refuse("the function %s(%s)", cmp.Or(f.Infix, f.Name), strings.Join(types, ", "))
}

// twinOf returns the function of Substrait that does what f does on the arguments, and the type of f's result.
func twinOf(f *scalar.Func, args []value) (_ twin, result wireType, ok bool) {
	signature := signatureOf(args)
	at := slices.IndexFunc(twins, func(t twin) bool {
		return t.weir == f.Name && slices.Contains(strings.Fields(t.signatures), signature)
	})
	switch {
	case at < 0:
		return twin{}, wireType{}, false
	case f.Result.Kind == scalar.KindDecimal:
		return twins[at], args[0].typ, true
	}
	return twins[at], wireType{kind: f.Result.Kind}, true
}

// inPlainerTerms returns an expression with the value of a call and without its function, or nil.
func inPlainerTerms(e *scalar.Expr) *scalar.Expr {
	args, blank := e.Args(), scalar.Const(scalar.TextValue(" "), scalar.Text)
	bigint := func(n int64) *scalar.Expr { return scalar.Const(scalar.IntValue(n), scalar.BigInt) }
	apply := func(name string, args ...*scalar.Expr) *scalar.Expr { return must(scalar.Apply(name, args)) }
	switch name := e.Func().Name; {
	case name == "+" && len(args) == 1:
		return args[0]
	case name == "-" && len(args) == 1 && e.Type().Kind == scalar.KindDecimal:
		return apply("-", scalar.Const(scalar.DecimalValue(0, 0), scalar.Decimal), args[0])
	case strings.HasSuffix(name, "trim") && len(args) == 1, strings.HasSuffix(name, "pad") && len(args) == 2:
		return apply(name, append(slices.Clone(args), blank)...)
	case (name == "least" || name == "greatest") && len(args) == 2 && args[0].Type() == args[1].Type():
		// Few consumers have the standard's functions that skip NULLs.
		better := scalar.Compare(scalar.OpLt, args[1], args[0])
		if name == "greatest" {
			better = scalar.Compare(scalar.OpGt, args[1], args[0])
		}
		return scalar.New(scalar.OpCase, e.Type(), better, args[1], scalar.New(scalar.OpCoalesce, e.Type(), args...))
	case name == "single_row":
		// Substrait has no way to raise an error but a cast that fails.
		message := scalar.Const(scalar.TextValue(scalar.ErrMultipleRows.Error()), scalar.Text)
		many := scalar.Compare(scalar.OpGt, args[0], bigint(1))
		verdict := scalar.New(scalar.OpCase, scalar.Text, many, message, scalar.Const(scalar.TextValue("true"), scalar.Text))
		checked := scalar.New(scalar.OpCast, scalar.Bool, verdict)
		return scalar.New(scalar.OpCase, e.Type(), checked, args[1], scalar.Const(scalar.Null, e.Type()))
	case name == "limit_need":
		offset := scalar.New(scalar.OpCoalesce, scalar.BigInt, args[1], bigint(0))
		fits := scalar.Compare(scalar.OpLe, args[0], apply("-", bigint(math.MaxInt64), offset))
		return scalar.New(scalar.OpCase, e.Type(), fits, apply("+", args[0], offset), scalar.Const(scalar.Null, e.Type()))
	}
	return nil
}

// specialCall writes the calls that need more than another name. It reports whether e is one.
func (w *writer) specialCall(row []field, e *scalar.Expr) (value, bool) {
	args := e.Args()
	switch name := e.Func().Name; name {
	case "+", "-":
		return w.shifted(row, e)
	case "extract", "date_part":
		return w.datePart(row, e)
	case "||", "concat":
		return w.concat(row, e), e.Type().Kind == scalar.KindText
	case "substr", "substring":
		// Engines differ on a start before the text, and on a negative length.
		if slices.ContainsFunc(args[1:], func(arg *scalar.Expr) bool { return !isPositive(arg) }) {
			return value{}, false
		}
		written := w.exprs(row, args)
		return w.function(texts, "substring:"+signatureOf(written), wireText, written...), true
	case "lower", "upper":
		if c := args[0].Type().Collation(); c != nil && c.Name != "" {
			refuse("%s under the collation %s", name, c)
		}
	case "nullif":
		written := unified(w.exprs(row, args))
		return w.function(comparison, "nullif:any_any", written[0].typ, written...), true
	case "least", "greatest":
		checkOrder(e.Type())
		written := unified(w.exprs(row, args))
		if len(written) == 1 {
			return written[0], true
		}
		return w.function(comparison, name+"_skip_null:any", written[0].typ, written...), true
	}
	return value{}, false
}

func isPositive(e *scalar.Expr) bool {
	return e.Op() == scalar.OpConst && e.Type().IsInteger() && e.Value().Int() > 0
}

var operatorNames = map[string]string{
	"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "%": "modulus", "mod": "modulus",
}

func (w *writer) decimalCall(name string, args []*scalar.Expr, written []value) (value, bool) {
	switch {
	case operatorNames[name] != "":
		return w.decimalArithmetic(operatorNames[name], written[0], written[1]), true
	case name == "round" && len(args) == 1:
		return w.round(written[0], 0), true
	case name == "round" && args[1].Op() == scalar.OpConst && !args[1].Value().IsNull():
		return w.round(written[0], int(args[1].Value().Int())), true
	case name == "ceil", name == "ceiling", name == "floor":
		t := written[0].typ
		result := wireDecimal(t.precision-t.scale+1, 0)
		return w.function(decimalRounding, strings.TrimSuffix(name, "ing")+":dec", result, written[0]), true
	}
	return value{}, false
}

func (w *writer) decimalArithmetic(name string, a, b value) value {
	// DataFusion gives a quotient four places more than its dividend, and the standard six at least.
	const dividendScale = 4
	if name == "divide" && a.typ.scale < dividendScale {
		wider := wireDecimal(a.typ.precision-a.typ.scale+dividendScale, dividendScale)
		wider.places = max(a.typ.places, dividendScale)
		a = a.as(wider)
	}
	return w.function(decimalArithmetic, name+":dec_dec", decimalResult(name, a.typ, b.typ), a, b)
}

// round keeps the scale of its argument, as Substrait's does, with zeros in the places that it rounds off.
func (w *writer) round(v value, places int) value {
	if v.typ.scale <= places && v.typ.scale < v.typ.places { // the consumer's quotient might have too few to round
		v = v.as(commonType([]wireType{v.typ, wireDecimal(1, 0)}))
	}
	result := wireDecimal(v.typ.precision+1, v.typ.scale)
	result.places = min(result.scale, max(places, 0))
	rounded := w.function(decimalRounding, "round:dec_i32", result, v, integer(places))
	return rounded.with("rounding", "TIE_AWAY_FROM_ZERO")
}

// concat writes || and concat. Not every consumer heeds the option on NULLs, so no NULL is left to it.
func (w *writer) concat(row []field, e *scalar.Expr) value {
	strict := e.Func().Name == "||"
	var parts, branches []value
	for _, arg := range concatenated(e) {
		if arg.Type().Kind == scalar.KindBool && !strict || e.Type().Kind != scalar.KindText {
			refuseCall(e.Func(), e.Args())
		}
		write := func() value { return w.castToText(w.expr(row, arg), arg.Type(), scalar.Text) }
		switch {
		case arg.NeverNull(scalar.ColSet{}):
			parts = append(parts, write())
		case strict:
			parts, branches = append(parts, write()), append(branches, w.test(scalar.OpIsNull, write()), null(wireText))
		default:
			parts = append(parts, w.coalesce(write(), text("")))
		}
	}
	return ifThen(append(branches, w.function(texts, "concat:str", wireText, parts...))...)
}

// concatenated returns the operands of a call, with those of a chain of || in one list.
func concatenated(e *scalar.Expr) (operands []*scalar.Expr) {
	for _, arg := range e.Args() {
		if f := arg.Func(); f != nil && f.IsBuiltin() && f.Name == "||" && e.Func().Name == "||" {
			operands = append(operands, concatenated(arg)...)
		} else {
			operands = append(operands, arg)
		}
	}
	return operands
}

// shifted writes a date or timestamp plus or minus a constant.
func (w *writer) shifted(row []field, e *scalar.Expr) (value, bool) {
	kind := e.Type().Kind
	if kind != scalar.KindDate && kind != scalar.KindTimestamp {
		return value{}, false
	}
	at, by := e.Arg(0), e.Arg(1)
	if by.Type().Kind == scalar.KindDate || by.Type().Kind == scalar.KindTimestamp {
		at, by = by, at
	}
	if by.Op() != scalar.OpConst || by.Value().IsNull() || !by.Value().IsFinite() || by.Type().Kind == scalar.KindTime {
		return value{}, false
	}
	interval := by.Value()
	if by.Type().IsInteger() {
		interval = must(scalar.IntervalValue(0, interval.Int(), 0))
	}
	v := w.expr(row, at).as(wireType{kind: scalar.KindTimestamp})
	names, steps := intervalSteps(interval)
	for i, step := range steps {
		v = w.function(datetime, operatorNames[e.Func().Name]+":pts_"+names[i], v.typ, v, step)
	}
	return v.as(wireType{kind: kind}), true
}

func (w *writer) datePart(row []field, e *scalar.Expr) (value, bool) {
	unit, from := e.Arg(0), e.Arg(1).Type().Kind
	if unit.Op() != scalar.OpConst || from == scalar.KindTimestampTZ || from == scalar.KindInterval {
		return value{}, false
	}
	name := strings.ToLower(unit.Value().Text())
	field, ok := dateFields[name]
	if !ok {
		refuse("the field %s of a %s", name, e.Arg(1).Type())
	}
	of := w.expr(row, e.Arg(1))
	var part value
	if w.Extract {
		part = w.extract(field, of)
	} else {
		part = w.function(own, "date_part:str_"+shortNames[from], wireBigInt, text(name), of)
	}
	return w.cast(part, scalar.BigInt, e.Type()), true
}

func (w *writer) extract(field dateField, of value) value {
	choices := []string{field.component}
	if field.indexed {
		choices = append(choices, "ONE")
	}
	name := "extract:" + strings.Repeat("req_", len(choices)) + shortNames[of.typ.kind]
	part := w.function(datetime, name, wireBigInt, of)
	call := part.expr.GetScalarFunction()
	call.Arguments = append(mapped(choices, func(choice string) *pb.FunctionArgument {
		return &pb.FunctionArgument{ArgType: &pb.FunctionArgument_Enum{Enum: choice}}
	}), call.Arguments...)
	return part
}
