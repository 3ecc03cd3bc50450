package querygen

import (
	"fmt"
	"slices"
)

// form is a function or an operator that cannot fail, and gives equal results for equal arguments.
type form struct {
	result   kind
	template string
	args     []kind
}

func formOf(result kind, template string, args ...kind) form { return form{result, template, args} }

var forms = []form{
	formOf(integer, "CAST(%s AS int)", decimal),
	formOf(integer, "length(%s)", text),
	formOf(integer, "length(%s)", padded),
	formOf(integer, "length(%s)", caseless),
	formOf(integer, "CAST(%s AS int)", boolean),
	formOf(integer, "CAST(extract(month FROM %s) AS int)", date),
	formOf(integer, "CAST(extract(dow FROM %s) AS int)", timestamp),
	formOf(integer, "CAST(extract(hour FROM %s) AS int)", instant),

	formOf(text, "CAST(%s AS text)", integer),
	formOf(text, "CAST(%s AS text)", padded),
	formOf(text, "CAST(%s AS text)", boolean),
	formOf(text, "CAST(%s AS text)", date),
	formOf(text, "lower(%s)", text),
	formOf(text, "upper(%s)", text),

	formOf(decimal, "CAST(%s AS numeric(12,1))", integer),

	formOf(float, "(%s + %s)", float, float),
	formOf(float, "(%s - %s)", float, float),
	formOf(float, "(%s * 0)", float),
	formOf(float, "(- %s)", float),
	formOf(float, "abs(%s)", float),
	formOf(float, "CAST(%s AS float8)", integer),
	formOf(float, "CAST(%s AS real)", decimal),

	formOf(hugeInteger, "(%s + %s)", hugeInteger, integer),
	formOf(hugeFloat, "CAST(%s AS float8)", hugeInteger),

	formOf(date, "(%s + CAST(%s AS int))", date, integer),
	formOf(date, "CAST(%s AS date)", timestamp),
	formOf(date, "CAST(%s AS date)", instant),

	formOf(timestamp, "(%s + interval '1 month')", date),
	formOf(timestamp, "(%s + interval '1 month')", timestamp),
	formOf(timestamp, "(%s + interval '30 days')", timestamp),
	formOf(timestamp, "date_trunc('month', %s)", timestamp),
	formOf(timestamp, "CAST(%s AS timestamp)", date),
	formOf(timestamp, "CAST(%s AS timestamp)", instant),
	formOf(timestamp, "(%s AT TIME ZONE 'America/New_York')", instant),

	formOf(instant, "(%s + interval '1 day')", instant),
	formOf(instant, "(%s + interval '24 hours')", instant),
	formOf(instant, "date_trunc('day', %s)", instant),
	formOf(instant, "CAST(%s AS timestamptz)", date),
	formOf(instant, "CAST(%s AS timestamptz)", timestamp),
	formOf(instant, "(%s AT TIME ZONE 'America/New_York')", timestamp),
	formOf(instant, "(%s AT TIME ZONE 'Asia/Kolkata')", timestamp),

	formOf(interval, "(%s + %s)", interval, interval),
	formOf(interval, "(%s - %s)", interval, interval),
	formOf(interval, "(%s * 2)", interval),

	formOf(padded, "CAST(%s AS char(3))", text),
	formOf(caseless, "CAST(%s AS text)", caseless),
}

// differences fail on infinite dates.
var differences = []form{
	formOf(integer, "((%s - %s) %% 7)", date, date),
	formOf(interval, "(%s - %s)", timestamp, timestamp),
	formOf(interval, "(%s - %s)", instant, instant),
}

// formsFor returns the forms that suit a database, by their results.
func formsFor(db *Database) map[kind][]form {
	all := slices.Clone(forms)
	if !db.endless {
		all = append(all, differences...)
	}
	if db.features.Locale {
		all = append(all, formOf(caseless, "upper(%s)", caseless))
	}
	// An explicit collation would tell apart the texts that a caseless column holds equal.
	if db.features.Locale && !db.has(caseless) {
		all = append(all, formOf(text, `(%s COLLATE "C")`, text))
	}
	byResult := map[kind][]form{}
	for _, f := range all {
		if db.has(f.args...) {
			byResult[f.result] = append(byResult[f.result], f)
		}
	}
	return byResult
}

// call applies a form that gives k. A truth value comes from a predicate instead.
func (g *generator) call(s scope, k kind) string {
	switch {
	case k == boolean:
		return g.predicate(s)
	case k == integer && g.chance(25):
		return "CAST(" + g.predicate(s) + " AS int)"
	case len(g.db.forms[k]) == 0:
		return g.leaf(s, k).sql
	}
	f := pick(g, g.db.forms[k]...)
	return fmt.Sprintf(f.template, mapped(f.args, func(arg kind) any { return g.expression(s, arg).sql })...)
}
