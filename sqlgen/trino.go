package sqlgen

import (
	"fmt"

	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Trino is the dialect of Trino 434 and later.
var Trino = &Dialect{
	name:     "Trino",
	barrier:  "LIMIT 9223372036854775807",
	settings: trinoSettings,
	scope:    "SESSION",
	types: map[scalar.Kind]string{
		scalar.KindText: "VARCHAR", scalar.KindDouble: "DOUBLE", scalar.KindTime: "TIME(6)",
		scalar.KindTimestamp:   "TIMESTAMP(6)",
		scalar.KindTimestampTZ: "TIMESTAMP(6) WITH TIME ZONE", scalar.KindInterval: "INTERVAL DAY TO SECOND",
	},
	nanosType: "TIMESTAMP(9)",
	functions: spellings{
		"/:double,double": "CASE WHEN $2 = 0 AND $1 IS NOT NULL THEN fail('division by zero') ELSE $1 / $2 END",

		"&": "bitwise_and($*)", "|": "bitwise_or($*)", "#": "bitwise_xor($*)", "~/1": "bitwise_not($1)",
		"round:double": "CASE WHEN abs($1 - truncate($1)) = 0.5 THEN 2 * round($1 / 2) ELSE round($1) END",
		"trunc":        "truncate($*)",
		// Trino's own give NULL for any NULL, and its array_max passes over NaN.
		"greatest": "element_at(array_sort(filter(ARRAY[$*], x -> x IS NOT NULL)), -1)",
		"least":    "array_min(filter(ARRAY[$*], x -> x IS NOT NULL))",
		"concat":   "concat_ws('', $*)",

		"~": "regexp_like($1, '(?s)' || $2)", "!~": "NOT regexp_like($1, '(?s)' || $2)",
		"regexp_like/2": "regexp_like($1, '(?s)' || $2)",
		"~*":            "regexp_like($1, '(?si)' || $2)", "!~*": "NOT regexp_like($1, '(?si)' || $2)",
		"left":   "substr($1, 1, CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END)",
		"right":  "reverse(substr(reverse($1), 1, CASE WHEN $2 < 0 THEN length($1) + $2 ELSE $2 END))",
		"lpad/2": "lpad($1, greatest($2, 0), ' ')", "lpad/3": "lpad($1, greatest($2, 0), $3)",
		"rpad/2": "rpad($1, greatest($2, 0), ' ')", "rpad/3": "rpad($1, greatest($2, 0), $3)",
		"octet_length": "length(to_utf8($1))",
		"md5":          "lower(to_hex(md5(to_utf8($1))))",
		"split_part": "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL AND $3 IS NOT NULL " +
			"THEN coalesce(element_at(split($1, coalesce(nullif($2, ''), chr(0))), $3), '') END",
		"text:double": "", "text:time": "", "text:timestamp": "", "text:timestamptz": "", "text:interval": "",
		"short number": `CASE WHEN length(trim(regexp_replace($1, '[eE].*|\D'), '0')) > 15 ` +
			`THEN fail('` + longNumber + `' || $1) ELSE $1 END`,
		"digits": "nullif(format('%.14e', $1), 'null')", "digits of a real": "nullif(format('%.5e', $1), 'null')",
		"is_nan": "is_nan($1)", "bits": "to_ieee754_64(CAST($1 AS DOUBLE) + 0e0)", // the sum makes -0 into 0
		"nullif:double,double": "CASE WHEN is_nan($1) AND is_nan($2) THEN NULL ELSE nullif($1, $2) END",
		"sign:double":          "CASE WHEN is_nan($1) THEN 0e0 ELSE sign($1) END",
		"deciding quotient":    fmt.Sprintf(trinoQuotient, ""),
		"quotient":             fmt.Sprintf(trinoQuotient, trinoTinyQuotient),

		"substr_length": "CASE WHEN $2 < 0 THEN fail('negative substring length not allowed') " +
			"WHEN $1 >= 1 THEN $2 ELSE $1 + $2 - 1 END",
		"single_row": "CASE WHEN $1 > 1 THEN fail('" + scalar.ErrMultipleRows.Error() + "') ELSE $2 END",
	}.alike("concat_ws").and(trinoTimes()).and(standard()),
	aggregates: map[string]string{"any_value": "arbitrary", "bit_and": "bitwise_and_agg", "bit_or": "bitwise_or_agg",
		"bit_xor":    "",
		"string_agg": "",
		"array_agg":  "", "mode": "", "percentile_cont": "", "percentile_disc": ""},
	interval: func(months, days, micros int64) string {
		const microsPerDay = 24 * 60 * 60 * 1e6
		switch {
		case months != 0 && days == 0 && micros == 0:
			return fmt.Sprintf("INTERVAL '%d' MONTH", months)
		case months == 0 && micros == 0:
			return fmt.Sprintf("INTERVAL '%d' DAY", days)
		case months == 0 && micros%1000 == 0 && (days == 0 || days < 0 == (micros < 0)):
			return fmt.Sprintf("INTERVAL '%s' SECOND", scalar.DecimalValue((days*microsPerDay+micros)/1000, 3))
		}
		return ""
	},
	let:       "transform(ARRAY[$1], $2 -> $3)[1]",
	joinsByIn: true, cutsTimes: true, keepsZones: true, splitsIntervals: true, lacksWindowFilter: true,
}

// trinoQuotient divides to the places that PostgreSQL chooses, which give it 16 digits as counted in groups of four:
// w is the place of a number's first group, and p the places. $3 is the greatest scale of the operands, and $4 and $5
// are the dividend in 16 and in 20 places, since Trino's quotient has those of its operands.
const trinoQuotient = "zip_with(ARRAY[$1], ARRAY[$2], (a, b) -> CASE WHEN a = 0 OR b = 0 THEN $5 / b ELSE " +
	"zip_with(ARRAY[floor(log10(abs(a)) / 4)], ARRAY[floor(log10(abs(b)) / 4)], (wa, wb) -> " +
	"transform(ARRAY[greatest($3, CAST(16 - 4 * (wa - wb) AS INTEGER) + " +
	"IF(floor(abs(a) / power(1e4, wa) + 1e-11) <= floor(abs(b) / power(1e4, wb) + 1e-11), 4, 0))], " +
	"p -> CASE WHEN p = 16 THEN CAST($4 / b AS DECIMAL(38,20))%s ELSE round($5 / b, p) END)[1])[1] END)[1]"

// trinoTinyQuotient refuses a quotient that has more places in PostgreSQL than in its column, unless they are zeros.
const trinoTinyQuotient = " WHEN p > greatest($3, 20) AND " +
	"coalesce(try(a * DECIMAL '100000000000000000000' % b), 1) <> 0 THEN " +
	"fail('a quotient with over 20 places must be rounded, or be of double precision, on Trino')"

// trinoTimes spells what Trino does with dates, times and intervals.
func trinoTimes() spellings {
	local := func(instant, zone string) string {
		return "CAST(at_timezone(" + instant + ", " + zone + ") AS TIMESTAMP(6))"
	}
	// The instant of t under the offset that its zone has some days later. Trino would take the first of two times that
	// read alike, and fail on one that is skipped.
	under := func(days string) string {
		near := "date_add('day', " + days + ", t)"
		return "with_timezone(t - (" + local("with_timezone("+near+", 'UTC')", "z") + " - " + near + "), 'UTC')"
	}
	instant := func(zone string) string {
		return "zip_with(ARRAY[$1], ARRAY[" + zone + "], (t, z) -> " +
			"IF(" + local(under("1"), "z") + " = t, " + under("1") + ", " + under("-1") + "))[1]"
	}
	micros := func(from string) string {
		return "CAST(date_diff('second', " + from + ", date_trunc('second', $1)) AS DECIMAL(19,0)) + " +
			"CAST(substr(CAST(CAST($1 AS TIME(6)) AS VARCHAR), 10) AS DECIMAL(6,0)) * 0.000001"
	}
	const offset = "date_diff('second', $2, $1)"
	return spellings{
		"+:date,integer": "date_add('day', $2, $1)", "+:integer,date": "date_add('day', $1, $2)",
		"-:date,integer": "date_add('day', - $2, $1)", "-:date,date": "CAST(date_diff('day', $2, $1) AS INTEGER)",
		"+:date,interval": "CAST($1 AS TIMESTAMP(6)) + $2", "+:interval,date": "CAST($2 AS TIMESTAMP(6)) + $1",
		"-:date,interval": "CAST($1 AS TIMESTAMP(6)) - $2",
		// An interval is either months or milliseconds here, and the two do not mix.
		"-:timestamp,timestamp": "CASE WHEN $2 + ($1 - $2) <> $1 " +
			"THEN fail('an interval must be whole milliseconds on Trino') ELSE $1 - $2 END",
		"+:interval,interval": "", "-:interval,interval": "", "*:interval,double": "", "*:double,interval": "",
		"/:interval,double": "", "+:time,interval": "", "+:interval,time": "", "-:time,interval": "", "-:time,time": "",
		"+:date,time": "", "+:time,date": "", "cast:time,interval": "", "cast:interval,time": "",
		"greatest:interval": "", "least:interval": "", "nullif:interval,interval": "",

		"local/1": local("$1", "current_timezone()"), "local/2": local("$1", "$2"),
		"instant/1": instant("current_timezone()"), "instant/2": instant("$2"),
		"instant in UTC": "with_timezone($1, 'UTC')",
		"region": "CASE WHEN $1 NOT LIKE '%/%' AND upper($1) <> 'UTC' THEN fail('a time zone that is not a constant " +
			"must be a region on Trino: ' || $1) ELSE $1 END",
		"less the minutes": "date_add('minute', - minute($2), $1)", "date text": "trim($1)", "integer text": "$1",

		"extract hour:date": "", "extract minute:date": "", "extract second:date": "", "extract dow:time": "",
		"extract dow": "day_of_week($1) % 7", "extract isodow": "day_of_week($1)",
		"extract isoyear":         "year_of_week($1)",
		"extract second":          micros("date_trunc('minute', $1)"),
		"extract epoch:timestamp": micros("TIMESTAMP '1970-01-01'"),
		"extract epoch:date":      "date_diff('day', DATE '1970-01-01', $1) * 86400",
		"extract timezone":        offset, "extract timezone_hour": offset + " / 3600",
		"extract timezone_minute": offset + " / 60 % 60",
		"interval extract epoch":  "to_milliseconds($1) * 0.001", "interval extract day": "day($1)",
	}
}

// trinoSettings keeps the written join tree, and its sides, which any distribution but AUTOMATIC does. The distribution
// is one for the whole query. Unless the plan has a setting for it, it is the one that suits inputs of any size.
func trinoSettings(*physical.Plan) []Setting {
	return []Setting{
		{Name: "join_reordering_strategy", Value: "NONE"},
		{Name: "join_distribution_type", Value: "PARTITIONED"},
	}
}
