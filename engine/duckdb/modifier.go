package duckdb

import (
	"fmt"
	"math"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

// DuckDB's types have no length, padding or precision of seconds, so those that a schema declares for a file are
// applied as it is read.

// stored returns SQL for what PostgreSQL would keep of a value in a column, which fails on a text that is too long.
func stored(value string, c catalog.Column) string {
	t := c.Type
	switch {
	case t.RoundsSeconds():
		return strings.ReplaceAll(roundingOfSeconds(t), "@", "("+value+")")
	case t.Padded && t.Precision > 0:
		return fitted("rtrim("+value+", ' ')", c)
	case hasLength(t):
		return fitted(value, c)
	case t.Padded:
		return "rtrim(" + value + ", ' ')"
	}
	return value
}

func hasLength(t scalar.Type) bool { return t.Kind == scalar.KindText && t.Precision > 0 }

// fitted cuts a text to a column's length if that drops only blanks. Otherwise it fails by a cast, as error() is
// volatile and would keep filters from a Parquet scan.
func fitted(text string, c catalog.Column) string {
	const template = "CASE WHEN strlen(%[1]s) <= %[2]d THEN %[1]s WHEN length(rtrim(%[1]s, ' ')) > %[2]d " +
		"THEN (%[3]s || %[1]s)::BOOLEAN::VARCHAR ELSE left(%[1]s, %[2]d) END"
	fault := fmt.Sprintf("column %s is too long for type %s: ", c.Name, c.Type)
	return fmt.Sprintf(template, text, c.Type.Precision, scalar.QuoteLiteral(fault))
}

// roundingOfSeconds returns SQL that rounds @ as scalar.Convert does.
func roundingOfSeconds(t scalar.Type) string {
	unit := int(math.Pow10(6 - int(t.Scale)))
	half := fmt.Sprint(unit / 2)
	switch t.Kind {
	case scalar.KindInterval:
		half = "sign(microsecond(@))::BIGINT * " + half
	case scalar.KindTimestamp, scalar.KindTimestampTZ:
		half = "(" + half + " - (@ < '2000-01-01 00:00:00+00')::BIGINT)"
	}
	rounded := fmt.Sprintf("@ + to_microseconds(coalesce(%[1]s - (microsecond(@) + %[1]s) %% %[2]d, 0))", half, unit)
	if t.Kind == scalar.KindTime { // a sum would wrap around midnight
		return "CASE WHEN epoch_us(@) + " + half + " >= 86400000000 THEN TIME '24:00:00' ELSE " + rounded + " END"
	}
	return rounded
}

// markTexts gives the columns of a file's table the char or varchar that is declared for them. The folder may be nil.
func (f *folder) markTexts(t *catalog.Table) {
	if f == nil || t.Schema != "" || f.roots[strings.ToLower(t.Name)] == nil {
		return
	}
	for _, c := range f.declared(t.Name).Columns {
		if at := source.Ordinal(t, c.Name); at >= 0 && c.Type.Kind == scalar.KindText {
			t.Columns[at].Type = c.Type.Collated(nil)
		}
	}
}
