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
	barrier:  "OFFSET 0",
	settings: duckdbSettings,
	types:    map[scalar.Kind]string{scalar.KindText: "VARCHAR"},
	functions: spellings{
		"/:integer,integer": "$1 // $2",
		"&":                 "$1 & $2", "|": "$1 | $2", "#": "xor($*)", "~/1": "~ $1",
		"split_part": "split_part($1, CASE WHEN $2 = '' THEN chr(0) ELSE $2 END, $3)",
		// That is a macro which repeats its text, and so doubles with each level. A lambda names the text once.
		"nested split_part": "list_transform([$1], lambda x: " +
			"split_part(x, CASE WHEN $2 = '' THEN chr(0) ELSE $2 END, $3))[1]",
		"round:double": "round_even($1, 0)",
		"~":            "regexp_matches($1, $2, 's')", "!~": "NOT regexp_matches($1, $2, 's')",
		"regexp_like/2": "regexp_matches($1, $2, 's')",
		"~*":            "regexp_matches($1, $2, 'si')", "!~*": "NOT regexp_matches($1, $2, 'si')",
		"octet_length": "strlen($1)", "lpad/2": "lpad($1, $2, ' ')", "rpad/2": "rpad($1, $2, ' ')",
		"text of a floating decimal": duckdbNumberText, "text:double": duckdbFloatText,
		"short number": `CASE WHEN length(trim(regexp_replace($1, '[eE].*|\D', '', 'g'), '0')) > 15 ` +
			`AND CAST(CAST($1 AS DOUBLE) AS VARCHAR) <> $1 THEN error('` + longNumber + `' || $1) ELSE $1 END`,
		"digits": "printf('%.15g', $1)", "digits of a real": "printf('%.6g', $1)", "is_nan": "isnan($1)",

		// It would round a fraction and apply an exponent, so those are made into a text that fails the cast.
		"integer text": `regexp_replace($1, '^([^xX]*[.eE])', 'not an integer: \1')`,

		"limit": "$1", "generate_series": "generate_series($*)", "generate_series:numeric": "",
		"substr_length": "CASE WHEN $2 < 0 THEN CAST('negative substring length not allowed: ' || $2 AS INTEGER) " +
			"WHEN $1 >= 1 THEN $2 WHEN $1 + $2 < 1 THEN 0 ELSE $1 + $2 - 1 END",
		"single_row": singleRowByCast,
		"limit_need": limitNeed,
	}.alike(`age/2 ascii bit_length concat concat_ws cot gcd greatest least left lpad/3 make_time md5 regexp_replace
		repeat right rpad/3 to_timestamp/1 trunc`).and(duckdbTimes()).and(standard()),
	aggregates: map[string]string{"every": "bool_and", "mode": ""},
	interval: func(months, days, micros int64) string {
		return fmt.Sprintf("INTERVAL '%d months %d days %d microseconds'", months, days, micros)
	},
	sumIntervals: duckdbIntervalSum,
	let:          "list_transform([$1], lambda $2: $3)[1]",
	semiJoins: map[logical.JoinKind][2]string{
		logical.SemiJoin: {"SEMI JOIN", "JOIN BY (TYPE right_semi)"},
		logical.AntiJoin: {"ANTI JOIN", "JOIN BY (TYPE right_anti)"},
	},
	joinsByIn: true, materializes: true, filtersScans: true, hidesIntervalRanges: true,
	numbersParams: true, hasILike: true, hasStrftime: true, floatsQuotients: true, narrowsProducts: true,
	ordersNaN: true, mergesEqualConstants: true, ownCollations: true, dropsLimits: true, hashesRows: true,
	hasLists: true, changesRows: true,
}

// duckdbNumberText writes a double without a needless ".0", and spells out what is not finite.
const duckdbNumberText = `replace(replace(regexp_replace(CAST($1 AS VARCHAR), '\.0$|^-(nan)', '\1'), 'nan', 'NaN'), ` +
	`'inf', 'Infinity')`

// duckdbFloatText writes a floating-point number as PostgreSQL does, which has an exponent from the size $2 on.
const duckdbFloatText = `CASE WHEN abs($1) < $2 OR NOT isfinite($1) OR CAST($1 AS VARCHAR) LIKE '%e%' THEN ` +
	duckdbNumberText + ` ` +
	`ELSE regexp_replace(rtrim(replace(CAST($1 AS VARCHAR), '.', ''), '0'), '(\d)(\d)', '\1.\2') || ` +
	`printf('e+%02d', strpos(CAST(abs($1) AS VARCHAR), '.') - 2) END`

// duckdbSettings turns off the passes that would change the plan, and leaves on those that speed up any plan.
func duckdbSettings(plan *physical.Plan) []Setting {
	disabled := "join_order,build_side_probe_side,partial_aggregate_pushdown,outer_join_simplification," +
		"cte_filter_pusher"
	exact := Setting{Name: "ieee_floating_point_ops", Value: "false"} // division by zero is an error
	if plan.Root.IsPlainRead() {                                      // which none of them would change
		return []Setting{exact}
	}
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.Apply); ok && n.Inputs[1].Props.Traits.Has(scalar.Fallible) {
			disabled += ",deliminator" // which would run the subquery for values that no row asks for
			break
		}
	}
	if holdsRows(plan) {
		return []Setting{exact}
	}
	return []Setting{{Name: "disabled_optimizers", Value: disabled}, exact}
}
