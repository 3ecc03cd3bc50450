package sqlgen

import (
	"fmt"
	"math/bits"
	"strconv"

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
	joinsByIn: true, materializes: true, sharesSubplans: true, filtersScans: true,
	numbersParams: true, hasILike: true, hasStrftime: true, floatsQuotients: true, splitsIntervals: true,
}

// duckdbSettings turns off the passes that would change the plan, and leaves on those that speed up any plan.
func duckdbSettings(plan *physical.Plan) []Setting {
	disabled := "join_order,build_side_probe_side,partial_aggregate_pushdown,outer_join_simplification"
	// This pass packs short texts into integers, which speeds up grouping by them. It also packs the keys of any join
	// that it takes to be large, as without join_order it takes most, and that slows the join down.
	if !groupsMuchText(plan) {
		disabled += ",compressed_materialization"
	}
	settings := []Setting{
		{Name: "disabled_optimizers", Value: disabled},
		{Name: "ieee_floating_point_ops", Value: "false"}, // division by zero is an error
	}
	if size := arrayBits(plan); size > 0 {
		settings = append(settings, Setting{Name: "perfect_ht_threshold", Value: strconv.Itoa(size)})
	}
	if rows := lateRows(plan); rows > 0 {
		settings = append(settings, Setting{Name: "late_materialization_max_rows", Value: strconv.FormatInt(rows, 10)})
	}
	return settings
}

// lateRows returns the size of the largest top-N that keeps few of its rows, if it is more than DuckDB would fetch late.
// Up to that size it ranks the sort keys alone, and then reads the other columns of the rows that it kept.
func lateRows(plan *physical.Plan) (most int64) {
	const usual, rowsPerKept = 50, 1000
	for n := range plan.Root.All() {
		if top, ok := n.Op.(physical.TopN); ok {
			if kept, _ := top.Need().Const(); kept > usual && n.Inputs[0].Rows >= rowsPerKept*float64(kept) {
				most = max(most, kept)
			}
		}
	}
	return most
}

// arrayBits returns the size of the largest array of groups that the plan would fill many times over, if DuckDB would
// not use one so large. DuckDB groups by an integer in an array where its range is small enough, and else hashes it.
func arrayBits(plan *physical.Plan) (most int) {
	const usual, largest, rowsPerGroup = 12, 19, 8
	for n := range plan.Root.All() {
		keys, groups := groupingOf(n)
		if keys.Len() == 1 && plan.Columns.Get(keys.First()).Type().IsInteger() && n.Inputs[0].Rows >= rowsPerGroup*groups {
			if size := bits.Len(uint(groups)) + 1; size > usual && size <= largest {
				most = max(most, size)
			}
		}
	}
	return most
}

// groupingOf returns the keys that n hashes its input by, and how many groups it yields.
func groupingOf(n *physical.Node) (keys scalar.ColSet, groups float64) {
	switch op := n.Op.(type) {
	case physical.HashAggregate:
		keys = op.Keys
	case physical.TopNAggregate:
		keys = op.Aggregate.Keys
	case physical.GroupingSets:
		keys = scalar.Cols(op.Keys...)
	}
	return keys, n.Rows
}

// groupsMuchText reports whether the plan groups by texts often, compared with how many rows it scans.
func groupsMuchText(plan *physical.Plan) bool {
	const scansPerText = 2
	var scanned, texts float64
	for n := range plan.Root.All() {
		if _, ok := n.Op.(physical.TableScan); ok {
			scanned += n.Rows
		}
		keys, _ := groupingOf(n)
		for col := range keys.All() {
			if plan.Columns.Get(col).Type().Kind == scalar.KindText {
				texts += n.Inputs[0].Rows
			}
		}
	}
	return texts*scansPerText > scanned
}
