package sqlgen

import (
	"fmt"
	"maps"
	"strings"
)

// The three parts of an interval, of which DuckDB gives only the fields.
const (
	monthsOf = "(year($1) * 12 + month($1))"
	daysOf   = "day($1)"
	microsOf = "(hour($1) * 3600000000 + minute($1) * 60000000 + microsecond($1))"
)

// duckdbTimes spells what DuckDB does with dates, times and intervals.
func duckdbTimes() spellings {
	// It has only one sign where PostgreSQL has two, and other plurals.
	const intervalText = `regexp_replace(regexp_replace(replace(CAST($1 AS VARCHAR), 'month', 'mon'), ` +
		`'-1 (year|mon|day)s?', '-1 \1s', 'g'), '(-\d+ [a-z]+ )(\d)', '\1+\2', 'g')`
	const dateText = `regexp_replace(CAST($1 AS VARCHAR), ' \(BC\)(.*)', '\1 BC')`
	s := spellings{
		"+:date,integer": "$1 + CAST($2 AS INTEGER)", "+:integer,date": "$2 + CAST($1 AS INTEGER)",
		"-:date,integer": "$1 - CAST($2 AS INTEGER)",
		"-:date,date": "CASE WHEN isinf($1) OR isinf($2) THEN " + failure("cannot subtract infinite dates", "INTEGER") +
			" ELSE CAST($1 - $2 AS INTEGER) END",
		"-:time,time": "to_microseconds(epoch_us($1) - epoch_us($2))",
		"make_date":   "make_date(CASE WHEN $1 < 0 THEN $1 + 1 ELSE $1 END, $2, $3)",
		"isfinite":    "isfinite($1)", "isfinite:interval": "$1 = $1",
		// Its own two functions compare intervals field by field, so that 60 days are less than a month.
		"least:interval":    "list_reduce([$*], lambda a, b: CASE WHEN a IS NULL OR b < a THEN b ELSE a END)",
		"greatest:interval": "list_reduce([$*], lambda a, b: CASE WHEN a IS NULL OR b > a THEN b ELSE a END)",

		"local/1": "CAST($1 AS TIMESTAMP)", "local/2": "timezone($2, $1)",
		"instant/1": "CAST($1 AS TIMESTAMPTZ)", "instant/2": "timezone($2, $1)",
		"instant in UTC": "timezone('UTC', $1)",
		"region": "CASE WHEN $1 NOT LIKE '%/%' AND upper($1) <> 'UTC' THEN error('a time zone that is not a constant " +
			"must be a region on DuckDB: ' || $1) ELSE $1 END",
		"less the minutes": "$1 - to_minutes(coalesce(minute($2), 0))",

		"months": "to_months(" + monthsOf + ")", "days": "to_days(" + daysOf + ")",
		"time": "to_microseconds(" + microsOf + ")",

		"cast:timestamp,time": "CASE WHEN isfinite($1) THEN CAST($1 AS TIME) END",
		"cast:time,interval":  "to_microseconds(epoch_us($1))", "cast:interval,time": "TIME '00:00:00' + $1",
		// It would take the first number of 01/02/03 for the year 1.
		"date text": `CASE WHEN regexp_matches($1, '^\s*\d\d?\D') THEN error('a date must start with its year on ` +
			`DuckDB: ' || $1) ELSE trim($1) END`,
		"far date":      `regexp_replace($1, '^(\S+)(.*) BC', '\1 (BC)\2')`,
		"text:interval": intervalText, "text:date": dateText, "text:timestamp": dateText, "text:timestamptz": dateText,
	}
	maps.Copy(s, duckdbFields())
	maps.Copy(s, duckdbIntervalFields())
	return s
}

// failure raises an error for the value of $1, by a cast that fails. DuckDB's own function for that is volatile.
func failure(message, typeName string) string {
	return fmt.Sprintf("CAST('%s: ' || $1 AS %s)", message, typeName)
}

func duckdbFields() spellings {
	// No decimal holds infinity, so a field that grows to it is a double. DuckDB counts a year 0.
	growing := func(field, beforeChrist string) string {
		return "CASE WHEN year($1) > 0 THEN " + field + " WHEN $1 = 'infinity' THEN CAST('inf' AS DOUBLE)" +
			" WHEN $1 = '-infinity' THEN CAST('-inf' AS DOUBLE) ELSE " + beforeChrist + " END"
	}
	const offset = "date_diff('second', $2, $1)"
	finite := "CASE WHEN isinf($1) THEN " + failure("a numeric epoch must be finite on DuckDB", "BIGINT") +
		" ELSE %s END"
	return spellings{
		"extract year":       growing("year($1)", "year($1) - 1"),
		"extract isoyear":    growing("isoyear($1)", "isoyear($1) - 1"),
		"extract decade":     growing("decade($1)", "floor(year($1) / 10)"),
		"extract century":    growing("century($1)", "century($1)"),
		"extract millennium": growing("millennium($1)", "millennium($1)"),
		"extract dow":        "extract(dow FROM $1)", "extract isodow": "extract(isodow FROM $1)",
		"extract second": "microsecond($1) * 0.000001", "extract millisecond": "microsecond($1) * 0.001",
		"extract microsecond": "microsecond($1)",
		"extract epoch":       "CAST(" + fmt.Sprintf(finite, "epoch_us($1)") + " AS DECIMAL(19,0)) * 0.000001",
		"extract epoch:time":  "CAST(epoch_us($1) AS DECIMAL(19,0)) * 0.000001",
		"extract epoch:date":  fmt.Sprintf(finite, "CAST(epoch($1) AS BIGINT)"),
		"date_part epoch":     growing("epoch($1)", "epoch($1)"), "date_part epoch:time": "epoch($1)",
		"extract timezone": offset, "extract timezone_hour": offset + " // 3600",
		"extract timezone_minute": offset + " // 60 % 60",
	}
}

func duckdbIntervalFields() spellings {
	s := spellings{
		"interval extract quarter": "month($1) // 3 + CASE WHEN " + monthsOf + " < 0 THEN -1 ELSE 1 END",
		"interval extract week":    "day($1) // 7",
		"interval extract decade":  "year($1) // 10", "interval extract century": "year($1) // 100",
		"interval extract millennium":  "year($1) // 1000",
		"interval extract second":      "microsecond($1) * 0.000001",
		"interval extract millisecond": "microsecond($1) * 0.001",
		// A year has 365.25 days here, and not twelve times 30.
		"interval extract epoch": "CAST(year($1) * 31557600 + (month($1) * 30 + day($1)) * 86400 AS DECIMAL(19,0)) + " +
			"CAST(" + microsOf + " AS DECIMAL(19,0)) * 0.000001",
	}
	for field := range strings.FieldsSeq("year month day hour minute microsecond") {
		s["interval extract "+field] = field + "($1)"
	}
	for field := range strings.FieldsSeq("year quarter month day hour minute second") {
		s["interval date_trunc "+field] = "date_trunc('" + field + "', $1)"
	}
	return s
}

// duckdbIntervalSum adds intervals part by part. Write returns the call of an aggregate, on the same rows.
func duckdbIntervalSum(g *generator, of term, distinct bool, write func(name string, arg term) term) term {
	sum := func(part string) term { return write("sum", g.expand(part, of)) }
	if distinct { // which is of the intervals, and not of their parts
		sum = func(part string) term {
			return g.expand("list_sum(list_transform($1, lambda i: $2))", write("list", of),
				g.expand(part, term{sql: "i"}))
		}
	}
	const template = "to_months(CAST($1 AS INTEGER)) + to_days(CAST($2 AS INTEGER)) + " +
		"to_microseconds(CAST($3 AS BIGINT))"
	return g.expand(template, sum(monthsOf), sum(daysOf), sum(microsOf))
}
