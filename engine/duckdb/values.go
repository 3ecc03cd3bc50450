package duckdb

import (
	"context"
	"fmt"
	"strings"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
)

// SetTimeZone gives all connections a zone of the IANA database. A file starts in DuckDB's default, which is the
// machine's zone, and any other database in UTC.
func (db *DB) SetTimeZone(name string) error {
	// DuckDB would read the sign of an offset the other way round than PostgreSQL does.
	if strings.ContainsAny(name, "+-") && !strings.Contains(name, "/") {
		return fmt.Errorf("DuckDB needs a time zone such as Europe/Paris or Etc/GMT+3, not %q", name)
	}
	return db.exec("SET GLOBAL TimeZone = " + scalar.QuoteLiteral(name))
}

// Settings implements engine.Configured.
func (db *DB) Settings(ctx context.Context) (*scalar.Settings, error) {
	rows, err := engine.Query(ctx, db, "SELECT current_setting('TimeZone')")
	if err != nil {
		return nil, err
	}
	// ICU gives this name to the zone of a machine that has none, and takes it for UTC.
	return scalar.NewSettings(strings.TrimPrefix(rows[0][0].Text(), "Etc/Unknown"), "", "")
}

// inOwnWords makes DuckDB write as text the values that its driver would change: it rounds the numbers in JSON,
// turns lists and structs into Go's, and takes 24:00 for 00:00. A projection keeps the order of its input.
func inOwnWords(query string, types []scalar.Type) string {
	var list []string
	needed := false
	for i, t := range types {
		column := fmt.Sprintf("#%d", i+1)
		if t.Kind == scalar.KindOpaque || t.Kind == scalar.KindTime {
			column, needed = "CAST("+column+" AS VARCHAR)", true
		}
		list = append(list, column)
	}
	if !needed {
		return query
	}
	return "SELECT " + strings.Join(list, ", ") + " FROM (" + query + "\n)"
}

// isDecimalOverflow reports whether a product of decimals did not fit the 18 digits that DuckDB computed it in.
func isDecimalOverflow(err error) bool {
	return err != nil && strings.Contains(err.Error(), "Overflow in multiplication of DECIMAL(18)")
}
