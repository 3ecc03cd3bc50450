package trino

import (
	"context"
	"fmt"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

const (
	// sampleRows is as many rows as statistics keep, and maxTextRead more characters of a text than they do.
	sampleRows  = 8192
	maxTextRead = 300
)

// Analyze returns the statistics of a table. Where its connector knows nothing of the columns, it reads the table twice:
// to count the rows and the distinct values, and for a sample, which differs from call to call.
func (db *DB) Analyze(ctx context.Context, t *catalog.Table) (*stats.Table, error) {
	if known := db.Table(t); known != nil && len(known.Columns) > 0 {
		return known, nil
	}
	counts, values := []string{"count(*)"}, make([]string, len(t.Columns))
	types := make([]scalar.Type, len(t.Columns))
	for i, c := range t.Columns {
		values[i], types[i] = sampledValue(c), c.Type.Base()
		counts = append(counts, "approx_distinct("+values[i]+")")
	}
	from := " FROM " + sqlgen.QuoteName(t.FullName())
	counted, err := engine.Query(ctx, db, "SELECT "+strings.Join(counts, ", ")+from)
	if err != nil {
		return nil, err
	}
	rows, distinct := counted[0][0].Float(), counted[0][1:]
	if rows > sampleRows {
		from += fmt.Sprintf(" TABLESAMPLE BERNOULLI (%E)", 100*sampleRows/rows)
	}
	query := "SELECT " + strings.Join(values, ", ") + from
	sample, err := engine.Collect(db.Run(ctx, sqlgen.Statement{Query: query, Types: types}))
	if err != nil {
		return nil, err
	}
	collected := stats.Collect(t, sample)
	collected.Rows = rows
	for i, c := range t.Columns {
		switch column := collected.Columns[c.Name]; {
		case c.Type.Kind == scalar.KindOpaque:
			delete(collected.Columns, c.Name)
		case column != nil && rows > sampleRows:
			column.Distinct = min(max(distinct[i].Float(), column.Distinct), rows)
		}
	}
	return collected, nil
}

// sampledValue returns SQL for as much of a column as statistics need. They need nothing of an opaque one.
func sampledValue(c catalog.Column) string {
	switch {
	case c.Type.Kind == scalar.KindOpaque:
		return "CAST(NULL AS VARCHAR)"
	case c.Type.Kind == scalar.KindText && !c.Type.Padded:
		return fmt.Sprintf("substr(%s, 1, %d)", sqlgen.Quote(c.Name), maxTextRead)
	}
	return sqlgen.Quote(c.Name)
}
