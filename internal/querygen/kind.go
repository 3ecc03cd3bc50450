package querygen

import (
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// kind is a family of types whose values can stand in for each other.
type kind uint8

// Every database has the kinds up to decimal.
const (
	integer kind = iota
	text
	decimal
	float
	// hugeInteger and hugeFloat lie around 2^53, where several integers are equal to one float.
	hugeInteger
	hugeFloat
	boolean
	date
	timestamp
	instant
	interval
	padded
	caseless
)

// family describes a kind.
type family struct {
	// name is the type of its constants, and read the type as which any of its values can be read.
	name string
	read scalar.Type
	// values are few, so that they meet, and add up exactly in any order.
	values []string
	// partners are the other kinds that it is compared with.
	partners []kind
}

var families = [...]family{
	integer: {"int", scalar.Decimal, []string{"1", "0", "2", "3", "5", "-1"}, []kind{decimal, float}},
	text:    {"text", scalar.Text, []string{"a", "b", "ab", "", "B", "a ", "7", "12"}, []kind{padded, caseless}},
	decimal: {"numeric(12,1)", scalar.Decimal, []string{"1.0", "0.5", "2.5"}, []kind{integer, float}},
	float: {
		"float8", scalar.Double, []string{"1", "0", "-0", "2.5", "NaN", "Infinity", "-Infinity"},
		[]kind{integer, decimal},
	},
	hugeInteger: {
		"bigint", scalar.Decimal, []string{"9007199254740992", "9007199254740993", "9007199254740994", "1"},
		[]kind{hugeFloat},
	},
	hugeFloat: {
		"float8", scalar.Double, []string{"9007199254740992", "9007199254740994", "1", "NaN"}, []kind{hugeInteger},
	},
	boolean: {"boolean", scalar.Bool, []string{"true", "false"}, nil},
	// In New York, the clocks skipped 02:30 on 2024-03-10, and showed 01:30 twice on 2024-11-03.
	date: {
		"date", scalar.Date, []string{"2024-03-10", "2024-01-30", "2024-01-31", "2024-02-29", "2024-11-03"},
		[]kind{timestamp, instant},
	},
	timestamp: {"timestamp", scalar.Timestamp, []string{
		"2024-03-10 00:00", "2024-03-10 02:30", "2024-03-10 03:30", "2024-01-31 00:00", "2024-01-30 23:59:59.999999",
		"2024-11-03 01:30",
	}, []kind{date, instant}},
	instant: {"timestamptz", scalar.TimestampTZ, []string{
		"2024-03-10 00:00", "2024-03-10 00:00-05", "2024-03-10 03:30-04", "2024-01-31 21:00-05", "2024-11-03 01:30-04",
		"2024-11-03 01:30-05",
	}, []kind{date, timestamp}},
	interval: {"interval", scalar.Interval, []string{
		"1 month", "30 days", "1 day", "24 hours", "1 month -1 day", "1 year", "360 days", "-90 minutes",
	}, nil},
	padded:   {"char(3)", scalar.Text, []string{"a", "a ", "ab", "", "B"}, []kind{text}},
	caseless: {"text", scalar.Text, []string{"a", "A", "b", "B", "ab", "aB"}, []kind{text}},
}

var (
	// localWords sort and change case by the locale.
	localWords = []string{"é", "É", "ß"}
	infinities = []string{"infinity", "-infinity"}
)

// values returns the texts of the values that a kind has in this database.
func (db *Database) values(k kind) []string {
	switch {
	case k == text && db.features.Locale:
		return slices.Concat(families[k].values, localWords)
	case k >= date && k <= instant && db.endless:
		return slices.Concat(families[k].values, infinities)
	}
	return families[k].values
}

func (db *Database) has(kinds ...kind) bool {
	return !slices.ContainsFunc(kinds, func(k kind) bool { return k > decimal && !slices.Contains(db.kinds, k) })
}

func (g *generator) kind() kind {
	choice := g.weighted(8, 1, 1, only(len(g.db.kinds) > 0, 9))
	if choice > int(decimal) {
		return pick(g, g.db.kinds...)
	}
	return kind(choice)
}

// partner returns another kind that k can be compared with, or k if there is none.
func (g *generator) partner(k kind) kind {
	partners := slices.DeleteFunc(slices.Clone(families[k].partners), func(p kind) bool { return !g.db.has(p) })
	if len(partners) == 0 {
		return k
	}
	return pick(g, partners...)
}

func (g *generator) constant(k kind) string {
	if g.chance(6) {
		return "CAST(NULL AS " + families[k].name + ")"
	}
	value := pick(g, g.db.values(k)...)
	switch {
	case k != integer && k != decimal:
		return "CAST(" + scalar.QuoteLiteral(value) + " AS " + families[k].name + ")"
	case value[0] == '-':
		return "(" + value + ")"
	}
	return value
}

// letter is the kind's letter in sqllogictest.
func (k kind) letter() string {
	switch k {
	case integer, hugeInteger:
		return "I"
	case decimal, float, hugeFloat:
		return "R"
	}
	return "T"
}

// canonical reads a value that may have come as text, in a form that Value.Compare finds equal just when SQL does.
func (k kind) canonical(v scalar.Value) (scalar.Value, error) {
	switch {
	case v.Kind() != scalar.KindText:
		return v, nil
	case k == padded:
		return scalar.TextValue(strings.TrimRight(v.Text(), " ")), nil
	case k == caseless:
		return scalar.TextValue(strings.ToLower(v.Text())), nil
	}
	return scalar.Parse(v.Text(), families[k].read)
}
