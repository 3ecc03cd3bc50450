package substrait

import (
	_ "embed" // for Extension

	"github.com/weir/weir/scalar"
)

// Extension declares, in Substrait's YAML, the few functions that [Marshal] writes from outside the standard ones.
//
//go:embed extension.yaml
var Extension string

// The extensions, by their URNs.
const (
	standardURN = "extension:io.substrait:"

	arithmetic        = standardURN + "functions_arithmetic"
	decimalArithmetic = standardURN + "functions_arithmetic_decimal"
	generic           = standardURN + "functions_aggregate_generic"
	boolean           = standardURN + "functions_boolean"
	comparison        = standardURN + "functions_comparison"
	datetime          = standardURN + "functions_datetime"
	logarithmic       = standardURN + "functions_logarithmic"
	rounding          = standardURN + "functions_rounding"
	decimalRounding   = standardURN + "functions_rounding_decimal"
	texts             = standardURN + "functions_string"
	own               = "extension:weir:functions"
)

// twin is a function of Substrait with the meaning of one of Weir's, on the listed signatures.
type twin struct {
	weir, name, extension, signatures string
	// wide says that it returns an i64 where Weir's returns an integer.
	wide bool
}

const (
	integers     = "i16 i32 i64"
	numbers      = integers + " fp32 fp64"
	integerPairs = "i16_i16 i32_i32 i64_i64"
	numberPairs  = integerPairs + " fp32_fp32 fp64_fp64"
	moments      = "date time pts ptstz"
)

// twins has the scalar, aggregate and window functions that need no more than another name. The reader takes the
// first with a name.
var twins = []twin{
	{"+", "add", arithmetic, numberPairs, false},
	{"-", "subtract", arithmetic, numberPairs, false},
	{"*", "multiply", arithmetic, numberPairs, false},
	{"/", "divide", arithmetic, numberPairs, false},
	{"%", "modulus", arithmetic, integerPairs, false},
	{"mod", "modulus", arithmetic, integerPairs, false},
	{"-", "negate", arithmetic, numbers, false},
	{"abs", "abs", arithmetic, numbers, false},
	{"abs", "abs", decimalArithmetic, "dec", false},
	{"&", "bitwise_and", arithmetic, integerPairs, false},
	{"|", "bitwise_or", arithmetic, integerPairs, false},
	{"#", "bitwise_xor", arithmetic, integerPairs, false},
	{"~", "bitwise_not", arithmetic, integers, false},
	{"power", "power", arithmetic, "fp64_fp64", false},
	{"^", "power", arithmetic, "fp64_fp64", false},
	{"sqrt", "sqrt", arithmetic, "fp64", false},
	{"exp", "exp", arithmetic, "fp64", false},
	{"sign", "sign", arithmetic, "fp64", false},
	{"sin", "sin", arithmetic, "fp64", false},
	{"cos", "cos", arithmetic, "fp64", false},
	{"tan", "tan", arithmetic, "fp64", false},
	{"ln", "ln", logarithmic, "fp64", false},
	{"log10", "log10", logarithmic, "fp64", false},
	{"ceil", "ceil", rounding, "fp64", false},
	{"ceiling", "ceil", rounding, "fp64", false},
	{"floor", "floor", rounding, "fp64", false},

	{"lower", "lower", texts, "str", false},
	{"upper", "upper", texts, "str", false},
	{"reverse", "reverse", texts, "str", false},
	{"replace", "replace", texts, "str_str_str", false},
	{"starts_with", "starts_with", texts, "str_str", false},
	{"btrim", "trim", texts, "str_str", false},
	{"trim", "trim", texts, "str_str", false},
	{"ltrim", "ltrim", texts, "str_str", false},
	{"rtrim", "rtrim", texts, "str_str", false},
	{"lpad", "lpad", texts, "str_i32_str", false},
	{"rpad", "rpad", texts, "str_i32_str", false},
	{"strpos", "strpos", texts, "str_str", true},
	{"length", "char_length", texts, "str", true},
	{"char_length", "char_length", texts, "str", true},
	{"character_length", "char_length", texts, "str", true},
	{"octet_length", "octet_length", texts, "str", true},

	{"sum", "sum", arithmetic, integers + " fp64", false},
	{"avg", "avg", arithmetic, "fp64", false},
	{"min", "min", arithmetic, numbers, false},
	{"max", "max", arithmetic, numbers, false},
	{"min", "min", decimalArithmetic, "dec", false},
	{"max", "max", decimalArithmetic, "dec", false},
	{"min", "min", datetime, moments, false},
	{"max", "max", datetime, moments, false},
	{"min", "min", own, "str", false},
	{"max", "max", own, "str", false},
	{"bool_and", "bool_and", boolean, "bool", false},
	{"every", "bool_and", boolean, "bool", false},
	{"bool_or", "bool_or", boolean, "bool", false},
	{"string_agg", "string_agg", texts, "str_str", false},
}

// windowSignatures has the signatures of each window function, by its number of arguments.
var windowSignatures = map[string][]string{
	"row_number": {""}, "rank": {""}, "dense_rank": {""}, "percent_rank": {""}, "cume_dist": {""},
	"ntile": {1: "i32"}, "first_value": {1: "any"}, "last_value": {1: "any"}, "nth_value": {2: "any_i32"},
	"lead": {1: "any", 2: "any_i32", 3: "any_i32_any"}, "lag": {1: "any", 2: "any_i32", 3: "any_i32_any"},
}

// forms has the function for each form of expression that is a call in Substrait.
var forms = map[scalar.Op]string{
	scalar.OpEq: "equal", scalar.OpNe: "not_equal", scalar.OpLt: "lt", scalar.OpLe: "lte", scalar.OpGt: "gt",
	scalar.OpGe: "gte", scalar.OpNotDistinct: "is_not_distinct_from",
	scalar.OpIsNull: "is_null", scalar.OpIsTrue: "is_true", scalar.OpIsFalse: "is_false",
}

// dateField is a part of a date or time, as the standard's extract calls it.
type dateField struct {
	component string
	// indexed says that extract must be told whether to count from one.
	indexed bool
}

// dateFields has the parts that are whole numbers, by PostgreSQL's names.
var dateFields = map[string]dateField{
	"year": {"YEAR", false}, "quarter": {"QUARTER", true}, "month": {"MONTH", true}, "week": {"ISO_WEEK", true},
	"day": {"DAY", true}, "doy": {"DAY_OF_YEAR", true}, "hour": {"HOUR", false}, "minute": {"MINUTE", false},
}
