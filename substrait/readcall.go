package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/scalar"
)

// declaredFunction is a function's name without its signature. Older plans, and DataFusion's, give it no URN.
type declaredFunction struct{ urn, name string }

func declaredFunctions(plan *pb.Plan) map[uint32]declaredFunction {
	urns := map[uint32]string{}
	for _, u := range plan.ExtensionUrns {
		urns[u.ExtensionUrnAnchor] = u.Urn
	}
	functions := map[uint32]declaredFunction{}
	for _, declaration := range plan.Extensions {
		if f := declaration.GetExtensionFunction(); f != nil {
			name, _, _ := strings.Cut(f.Name, ":")
			functions[f.FunctionAnchor] = declaredFunction{urns[f.ExtensionUrnReference], strings.ToLower(name)}
		}
	}
	return functions
}

// functionCall is a call of any kind of function.
type functionCall interface {
	GetFunctionReference() uint32
	GetArguments() []*pb.FunctionArgument
	GetOptions() []*pb.FunctionOption
	GetOutputType() *pb.Type
}

// invocation is a call whose arguments have been read.
type invocation struct {
	name    string
	args    []*scalar.Expr
	choices []string
	// options has the first preference of each that Weir can heed.
	options map[string]string
	// result is Unknown if the plan leaves it out.
	result scalar.Type
}

// heeded has the values of each option under which a function does what Weir's does.
var heeded = map[string][]string{
	"overflow": {"ERROR"}, "on_domain_error": {"ERROR"}, "on_division_by_zero": {"ERROR"}, "on_log_zero": {"ERROR"},
	"rounding": {"TIE_TO_EVEN"}, "round rounding": {"TIE_AWAY_FROM_ZERO"}, "division_type": {"TRUNCATE"},
	"case_sensitivity": {"CASE_SENSITIVE"}, "like case_sensitivity": {"CASE_SENSITIVE", "CASE_INSENSITIVE"},
	"char_set": {"UTF8"}, "null_handling": {"IGNORE_NULLS", "ACCEPT_NULLS"}, "negative_start": {"LEFT_OF_BEGINNING"},
	"ignore_nulls": {"TRUE"},
}

// otherNames has the standard's name for those that DataFusion writes.
var otherNames = map[string]string{
	"mod": "modulus", "negative": "negate", "substr": "substring", "character_length": "char_length", "btrim": "trim",
	"mean": "avg",
}

func (r *reader) invocation(s scope, call functionCall) invocation {
	f, known := r.functions[call.GetFunctionReference()]
	switch {
	case !known:
		malformed("function %d is not declared", call.GetFunctionReference())
	case f.urn != "" && f.urn != own && !strings.HasPrefix(f.urn, standardURN):
		refuse("the function %s of %q", f.name, f.urn)
	}
	c := invocation{name: f.name, options: map[string]string{}}
	if name, ok := otherNames[f.name]; ok {
		c.name = name
	}
	if older, ok := call.(interface{ GetArgs() []*pb.Expression }); ok && len(call.GetArguments()) == 0 {
		c.args = r.exprs(s, older.GetArgs())
	}
	for _, arg := range call.GetArguments() {
		if choice, ok := arg.ArgType.(*pb.FunctionArgument_Enum); ok {
			c.choices = append(c.choices, strings.ToUpper(choice.Enum))
		} else {
			c.args = append(c.args, r.expr(s, arg.GetValue()))
		}
	}
	if len(c.choices) > 0 && c.name != "extract" {
		refuse("the function %s with %s", c.name, c.choices)
	}
	for _, option := range call.GetOptions() {
		c.heed(option)
	}
	if call.GetOutputType().GetKind() != nil {
		c.result = readType(call.GetOutputType())
	}
	return c
}

func (c invocation) heed(option *pb.FunctionOption) {
	name := strings.ToLower(option.Name)
	values, special := heeded[c.name+" "+name]
	if !special {
		values = heeded[name]
	}
	for _, preference := range option.Preference {
		if preference = strings.ToUpper(preference); slices.Contains(values, preference) {
			c.options[name] = preference
			return
		}
	}
	refuse("the function %s with %s %s", c.name, name, option.Preference)
}

// declared returns a result as the kind of number that the plan says. A decimal keeps all its digits.
func (c invocation) declared(e *scalar.Expr) *scalar.Expr {
	if c.result == scalar.Unknown || c.result.Kind == e.Type().Kind {
		return e
	}
	return must(scalar.Cast(e, c.result.Base()))
}

// weirName returns the name of Weir's function that does the same.
func (c invocation) weirName() string {
	if at := slices.IndexFunc(twins, func(t twin) bool { return t.name == c.name }); at >= 0 {
		return twins[at].weir
	}
	if windowSignatures[c.name] == nil && !slices.Contains([]string{"count", "any_value", "nullif", "substring"}, c.name) {
		refuse("the function %s", c.name)
	}
	return c.name
}

// resolve picks Weir's overload. Producers write an i64 where that takes an integer, as for a position in a text.
func resolve(name string, args []*scalar.Expr) (*scalar.Func, []*scalar.Expr) {
	f, coerced, err := scalar.Resolve(name, args)
	for i := 0; err != nil && i < len(args); i++ {
		if args[i].Type() == scalar.BigInt && (i > 0 || len(args) == 1) {
			args = slices.Clone(args)
			args[i] = must(scalar.Cast(args[i], scalar.Int))
			f, coerced, err = scalar.Resolve(name, args)
		}
	}
	if err != nil {
		refuse("%v; so the call", err)
	}
	return f, coerced
}

func apply(name string, args ...*scalar.Expr) *scalar.Expr {
	f, args := resolve(name, args)
	if f.Kind != scalar.ScalarFunc {
		malformed("%s is not a scalar function", name)
	}
	return scalar.Call(f, args...)
}

func (c invocation) need(args int) {
	if len(c.args) != args {
		malformed("%s has %d arguments, and takes %d", c.name, len(c.args), args)
	}
}

func (r *reader) scalarCall(c invocation) *scalar.Expr {
	if e := r.predicate(c); e != nil {
		return e
	}
	switch c.name {
	case "coalesce":
		return c.declared(must(scalar.Coalesce(c.args...)))
	case "extract", "date_part":
		return c.declared(datePart(c))
	case "concat", "str_concat":
		return r.concat(c)
	case "round":
		if len(c.args) == 0 || !c.args[0].Type().IsInteger() && c.args[0].Type().Kind != scalar.KindDecimal {
			refuse("round on other than integers and decimals")
		}
		c.args[0] = must(scalar.Coerce(c.args[0], scalar.Decimal))
		return c.declared(apply("round", c.args...))
	case "least", "greatest", "least_skip_null", "greatest_skip_null":
		name, skips := strings.CutSuffix(c.name, "_skip_null")
		if skips || r.isFromDataFusion() {
			return c.declared(apply(name, scalar.Map(c.args, inByteOrder)...))
		}
	}
	return c.declared(apply(c.weirName(), c.args...))
}

// predicate reads a call that is a form of its own in Weir, and gives a boolean. It returns nil for any other.
func (r *reader) predicate(c invocation) *scalar.Expr {
	switch c.name {
	case "and":
		return scalar.And(scalar.Map(c.args, asBool)...)
	case "or":
		return scalar.Or(scalar.Map(c.args, asBool)...)
	case "not":
		c.need(1)
		return scalar.Not(asBool(c.args[0]))
	case "between":
		c.need(3)
		subject := r.repeated(c.args[0], 2)
		return scalar.And(compared(scalar.OpGe, subject, c.args[1]), compared(scalar.OpLe, subject, c.args[2]))
	case "like", "ilike":
		return like(c)
	case "is_distinct_from":
		c.name = "is_not_distinct_from"
		return scalar.Not(r.predicate(c))
	case "is_not_null", "is_not_true", "is_not_false":
		c.name = strings.Replace(c.name, "not_", "", 1)
		return scalar.Not(r.predicate(c))
	}
	for op, name := range forms {
		switch {
		case name != c.name:
		case op == scalar.OpIsNull:
			c.need(1)
			return scalar.IsNull(c.args[0])
		case op == scalar.OpIsTrue, op == scalar.OpIsFalse:
			c.need(1)
			return scalar.New(op, scalar.Bool, asBool(c.args[0]))
		default:
			c.need(2)
			return compared(op, c.args[0], c.args[1])
		}
	}
	return nil
}

// like takes a backslash for the escape. DataFusion passes another as a third argument.
func like(c invocation) *scalar.Expr {
	if len(c.args) == 3 {
		escape := c.args[2]
		if escape.Op() != scalar.OpConst || !escape.Value().IsNull() && escape.Value().Text() != `\` {
			refuse("LIKE with the escape %s", escape)
		}
		c.args = c.args[:2]
	}
	c.need(2)
	if c.name == "ilike" || c.options["case_sensitivity"] == "CASE_INSENSITIVE" {
		return apply("~~*", c.args...)
	}
	return must(scalar.Like(c.args[0], c.args[1]))
}

// concat gives NULL for a NULL argument, unless it is told otherwise or is DataFusion's function of that name.
func (r *reader) concat(c invocation) *scalar.Expr {
	handling := c.options["null_handling"]
	if handling == "IGNORE_NULLS" || handling == "" && c.name == "concat" && r.isFromDataFusion() {
		return apply("concat", c.args...)
	}
	if len(c.args) == 0 {
		malformed("concat has no arguments")
	}
	// Halving keeps a long list from becoming a deep expression.
	var join func(parts []*scalar.Expr) *scalar.Expr
	join = func(parts []*scalar.Expr) *scalar.Expr {
		if len(parts) == 1 {
			return must(scalar.Coerce(parts[0], scalar.Text.Collated(parts[0].Type().Collation())))
		}
		return apply("||", join(parts[:len(parts)/2]), join(parts[len(parts)/2:]))
	}
	return join(c.args)
}

// datePart reads the standard's extract, and the date_part of DataFusion and of Extension.
func datePart(c invocation) *scalar.Expr {
	unit := ""
	if c.name == "date_part" && len(c.args) == 2 && c.args[0].Op() == scalar.OpConst {
		unit, c.args = strings.ToLower(c.args[0].Value().Text()), c.args[1:]
	}
	for name, field := range dateFields {
		if len(c.choices) > 0 && c.choices[0] == field.component && !slices.Contains(c.choices, "ZERO") {
			unit = name
		}
	}
	if _, known := dateFields[unit]; !known || len(c.args) != 1 || c.args[0].Type().Kind == scalar.KindTimestampTZ {
		refuse("%s of %s%s, or in a time zone,", c.name, unit, strings.Join(c.choices, " "))
	}
	part := apply("extract", scalar.Const(scalar.TextValue(unit), scalar.Text), c.args[0])
	return must(scalar.Cast(part, scalar.BigInt))
}
