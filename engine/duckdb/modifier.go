package duckdb

import (
	"fmt"
	"math"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

// DuckDB's types have no padding or precision of seconds, so those that a schema declares for a file are
// applied as it is read.

// stored returns SQL for what PostgreSQL would keep of a value in a column, which fails on a char(n) that is too long.
func stored(value string, c catalog.Column) string {
	t := c.Type
	switch {
	case t.RoundsSeconds():
		return strings.ReplaceAll(roundingOfSeconds(t), "@", "("+value+")")
	case t.Padded && t.Precision > 0:
		// It fails by a cast, as error() is volatile and would keep filters from a Parquet scan.
		fault := scalar.QuoteLiteral(fmt.Sprintf("column %s is too long for type %s: ", c.Name, t))
		return fmt.Sprintf("CASE WHEN length(%[1]s) > %[2]d THEN (%[3]s || %[1]s)::BOOLEAN::VARCHAR ELSE %[1]s END",
			"rtrim("+value+", ' ')", t.Precision, fault)
	case t.Padded:
		return "rtrim(" + value + ", ' ')"
	}
	return value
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

// markPadded gives the columns of a file's table the char(n) that is declared for them. The folder may be nil.
func (f *folder) markPadded(t *catalog.Table) {
	if f == nil || t.Schema != "" || f.roots[strings.ToLower(t.Name)] == nil {
		return
	}
	for _, c := range f.declared(t.Name).Columns {
		if at := source.Ordinal(t, c.Name); at >= 0 && c.Type.Padded {
			t.Columns[at].Type = c.Type
		}
	}
}
