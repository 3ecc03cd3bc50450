package sqlgen

import (
	"fmt"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// DuckDB is the dialect of DuckDB 2.0.
var DuckDB = &Dialect{
	name:     "DuckDB",
	settings: duckdbSettings,
	types:    map[scalar.Kind]string{scalar.KindText: "VARCHAR"},
	functions: spellings{
		"/:integer,integer": "$1 // $2", "-:date,date": "CAST($1 - $2 AS INTEGER)", "-:time,time": "(DATE '1970-01-01' + $1) - (DATE '1970-01-01' + $2)",
		"+:date,integer": "$1 + CAST($2 AS INTEGER)", "+:integer,date": "$2 + CAST($1 AS INTEGER)", "-:date,integer": "$1 - CAST($2 AS INTEGER)",
		"&": "$1 & $2", "|": "$1 | $2", "#": "xor($*)", "~/1": "~ $1",
		"split_part":            "split_part($1, CASE WHEN $2 = '' THEN chr(0) ELSE $2 END, $3)",
		"make_date":             "make_date(CASE WHEN $1 < 0 THEN $1 + 1 ELSE $1 END, $2, $3)",
		"extract week:interval": "",
		"round:double":          "round_even($1, 0)",
		"~":                     "regexp_matches($1, $2, 's')", "!~": "NOT regexp_matches($1, $2, 's')", "regexp_like/2": "regexp_matches($1, $2, 's')",
		"~*": "regexp_matches($1, $2, 'si')", "!~*": "NOT regexp_matches($1, $2, 'si')",
		"timezone:text,timestamp": "timezone($*)", "timezone:text,timestamptz": "timezone($*)",
		"octet_length": "strlen($1)", "lpad/2": "lpad($1, $2, ' ')", "rpad/2": "rpad($1, $2, ' ')",
		"text:double": `regexp_replace(CAST($1 AS VARCHAR), '\.0$', '')`,
		"digits":      "printf('%.15g', $1)",

		"extract dow": "extract(dow FROM $1)", "extract isodow": "extract(isodow FROM $1)", "extract isoyear": "extract(isoyear FROM $1)",
		"extract decade": "extract(decade FROM $1)", "extract century": "extract(century FROM $1)",
		"extract second":     "extract(microsecond FROM $1) * 0.000001",
		"extract epoch":      "CAST(epoch_us($1) AS DECIMAL(19,0)) * 0.000001",
		"extract epoch:date": "CAST(epoch($1) AS BIGINT)",

		"limit": "$1", "generate_series": "generate_series($*)", "generate_series:numeric": "",
		"substr_length": "CASE WHEN $2 < 0 THEN CAST('negative substring length not allowed: ' || $2 AS INTEGER) WHEN $1 >= 1 THEN $2 WHEN $1 + $2 < 1 THEN 0 ELSE $1 + $2 - 1 END",
		"single_row":    singleRowByCast,
		"limit_need":    "$1 + coalesce($2, 0)",
	}.alike(`age/2 ascii bit_length concat concat_ws cot gcd greatest least left lpad/3 make_time md5 regexp_replace
		repeat right rpad/3 to_timestamp/1 trunc`).and(standard()),
	aggregates: map[string]string{"every": "bool_and", "array_agg": "", "mode": ""},
	interval: func(months, days, micros int64) string {
		return fmt.Sprintf("INTERVAL '%d months %d days %d microseconds'", months, days, micros)
	},
	semiJoins: map[logical.JoinKind][2]string{
		logical.SemiJoin: {"SEMI JOIN", "JOIN BY (TYPE right_semi)"},
		logical.AntiJoin: {"ANTI JOIN", "JOIN BY (TYPE right_anti)"},
	},
	joinsByIn: true, materializes: true, filtersScans: true,
	numbersParams: true, hasILike: true, hasStrftime: true, floatsQuotients: true, splitsIntervals: true,
}

// duckdbSettings turns off the passes that would change the plan, and leaves on those that speed up any plan.
func duckdbSettings(*physical.Plan) []Setting {
	const disabled = "join_order,build_side_probe_side,partial_aggregate_pushdown,outer_join_simplification"
	return []Setting{
		{Name: "disabled_optimizers", Value: disabled},
		{Name: "ieee_floating_point_ops", Value: "false"}, // division by zero is an error
	}
}
