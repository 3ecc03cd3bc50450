package sqlgen

import (
	"fmt"

	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Trino is the dialect of Trino 434 and later.
var Trino = &Dialect{
	name:     "Trino",
	settings: trinoSettings,
	scope:    "SESSION",
	types: map[scalar.Kind]string{
		scalar.KindText: "VARCHAR", scalar.KindDouble: "DOUBLE", scalar.KindTime: "TIME(6)", scalar.KindTimestamp: "TIMESTAMP(6)",
		scalar.KindTimestampTZ: "TIMESTAMP(6) WITH TIME ZONE", scalar.KindInterval: "INTERVAL DAY TO SECOND",
	},
	functions: spellings{
		"/:double,double": "CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN fail('division by zero') ELSE $1 / $2 END",
		"+:date,integer":  "date_add('day', $2, $1)", "+:integer,date": "date_add('day', $1, $2)", "-:date,integer": "date_add('day', - $2, $1)",
		"+:date,interval": "CAST($1 AS TIMESTAMP(6)) + $2", "+:interval,date": "CAST($2 AS TIMESTAMP(6)) + $1",
		"-:date,interval": "CAST($1 AS TIMESTAMP(6)) - $2", "-:date,date": "CAST(date_diff('day', $2, $1) AS INTEGER)",
		// An interval is either months or milliseconds here, and the two do not mix.
		"+:interval,interval": "", "-:interval,interval": "", "*:interval,double": "", "*:double,interval": "", "/:interval,double": "",
		"+:time,interval": "", "+:interval,time": "", "-:time,interval": "", "+:date,time": "", "+:time,date": "",
		"greatest:interval,interval": "", "least:interval,interval": "", "nullif:interval,interval": "",

		"&": "bitwise_and($*)", "|": "bitwise_or($*)", "#": "bitwise_xor($*)", "~/1": "bitwise_not($1)",
		"round:double": "CASE WHEN abs($1 - truncate($1)) = 0.5 THEN 2 * round($1 / 2) ELSE round($1) END",
		"trunc":        "truncate($*)",
		// Trino's own give NULL for any NULL.
		"greatest": "array_max(filter(ARRAY[$*], x -> x IS NOT NULL))", "least": "array_min(filter(ARRAY[$*], x -> x IS NOT NULL))",
		"concat": "concat_ws('', $*)",

		"~": "regexp_like($1, '(?s)' || $2)", "!~": "NOT regexp_like($1, '(?s)' || $2)", "regexp_like/2": "regexp_like($1, '(?s)' || $2)",
		"~*": "regexp_like($1, '(?si)' || $2)", "!~*": "NOT regexp_like($1, '(?si)' || $2)",
		"left":   "substr($1, 1, CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END)",
		"right":  "reverse(substr(reverse($1), 1, CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END))",
		"lpad/2": "lpad($1, greatest($2, 0), ' ')", "lpad/3": "lpad($1, greatest($2, 0), $3)",
		"rpad/2": "rpad($1, greatest($2, 0), ' ')", "rpad/3": "rpad($1, greatest($2, 0), $3)",
		"octet_length": "length(to_utf8($1))",
		"md5":          "lower(to_hex(md5(to_utf8($1))))",
		"split_part": "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL " +
			"THEN coalesce(element_at(split($1, coalesce(nullif($2, ''), chr(0))), $3), '') END",
		"text:double": "", "text:time": "", "text:timestamp": "", "text:timestamptz": "",
		"digits": "nullif(format('%.14e', $1), 'null')",

		"extract hour:date": "", "extract minute:date": "",
		"extract dow": "day_of_week($1) % 7", "extract isodow": "day_of_week($1)", "extract isoyear": "year_of_week($1)",

		"substr_length": "CASE WHEN $2 < 0 THEN fail('negative substring length not allowed') WHEN $1 >= 1 THEN $2 ELSE $1 + $2 - 1 END",
		"single_row":    "CASE WHEN $1 > 1 THEN fail('" + scalar.ErrMultipleRows.Error() + "') ELSE $2 END",
	}.alike("concat_ws").and(standard()),
	aggregates: map[string]string{"any_value": "arbitrary", "bit_and": "bitwise_and_agg", "bit_or": "bitwise_or_agg", "string_agg": "",
		"array_agg": "", "mode": "", "percentile_cont": "", "percentile_disc": ""},
	interval: func(months, days, micros int64) string {
		const microsPerDay = 24 * 60 * 60 * 1e6
		switch {
		case months != 0 && days == 0 && micros == 0:
			return fmt.Sprintf("INTERVAL '%d' MONTH", months)
		case months == 0 && micros == 0:
			return fmt.Sprintf("INTERVAL '%d' DAY", days)
		case months == 0 && micros%1000 == 0:
			return fmt.Sprintf("INTERVAL '%s' SECOND", scalar.DecimalValue((days*microsPerDay+micros)/1000, 3))
		}
		return ""
	},
	joinsByIn: true,
}

// trinoSettings keeps the written join tree, and its sides, which any distribution but AUTOMATIC does. The distribution
// is one for the whole query. Unless the plan has a setting for it, it is the one that suits inputs of any size.
func trinoSettings(*physical.Plan) []Setting {
	return []Setting{
		{Name: "join_reordering_strategy", Value: "NONE"},
		{Name: "join_distribution_type", Value: "PARTITIONED"},
	}
}
