package querygen

import (
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Features are what not every engine can be asked about.
type Features struct {
	// RowFilters hides some tables' rows.
	RowFilters bool
	// Caseless adds columns whose collation ignores case. CreateCollation declares it to PostgreSQL.
	Caseless bool
	// Locale adds letters outside ASCII, and the collation "C" beside the database's own.
	Locale bool
	// Views gives a database some materialized views.
	Views bool
	// Partitions divides most tables, and gives some of them checks.
	Partitions bool
}

// CreateCollation makes the collation that Features.Caseless needs.
const CreateCollation = "CREATE COLLATION caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"

var (
	ignoringCase = &scalar.Collation{Name: "caseless", Compare: func(a, b string) int {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}}
	byBytes = &scalar.Collation{Name: "C", Compare: strings.Compare, Deterministic: true}
)

// extra is a column that all the tables of some databases have. Each table picks one of its types.
type extra struct {
	kind  kind
	types []scalar.Type
}

var extras = map[string]extra{
	"r":   {float, []scalar.Type{scalar.Double, scalar.Real}},
	"hi":  {hugeInteger, []scalar.Type{scalar.BigInt}},
	"hf":  {hugeFloat, []scalar.Type{scalar.Double}},
	"ok":  {boolean, []scalar.Type{scalar.Bool}},
	"dt":  {date, []scalar.Type{scalar.Date}},
	"ts":  {timestamp, []scalar.Type{scalar.Timestamp}},
	"tz":  {instant, []scalar.Type{scalar.TimestampTZ}},
	"iv":  {interval, []scalar.Type{scalar.Interval}},
	"ch":  {padded, []scalar.Type{sized("char", 3)}},
	"vc":  {text, []scalar.Type{sized("varchar", 4), sized("varchar")}},
	"ci":  {caseless, []scalar.Type{scalar.Text.Collated(ignoringCase)}},
	"raw": {text, []scalar.Type{scalar.Text.Collated(byBytes)}},
}

func sized(name string, modifiers ...int) scalar.Type {
	t, _ := scalar.TypeNamed(name, modifiers...)
	return t
}

// theme returns the extra columns of one database. They are few and related, so that queries bring them together.
func theme(number int, features Features) []string {
	themes := [][]string{nil, {"r", "ok"}, {"dt", "ts", "tz"}, {"ch", "vc"}, nil, {"iv", "ts", "ok"}, {"r", "hi", "hf"}}
	if features.Caseless {
		themes = append(themes, []string{"ci"})
	}
	if features.Locale {
		themes = append(themes, []string{"raw"}, []string{"raw", "ch", "vc"}, []string{"dt", "ts", "tz", "iv"})
	}
	return themes[number%len(themes)]
}

// kindOf goes by the name, to which a foreign key's column adds a number.
func kindOf(column catalog.Column) kind {
	switch name := strings.TrimRight(column.Name, "0123456789"); name {
	case "s":
		return text
	case "d":
		return decimal
	default:
		return extras[name].kind
	}
}
