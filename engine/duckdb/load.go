package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// Load puts a table in memory, in place of any with its name. Each row has a value for every column.
func (db *DB) Load(ctx context.Context, t *catalog.Table, rows [][]scalar.Value) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer db.tables.Forget()
	var staged, typed []string
	for i, c := range t.Columns {
		scale := 0
		for _, row := range rows {
			if row[i].Kind() == scalar.KindDecimal {
				_, digits, _ := row[i].Decimal()
				scale = max(scale, digits)
			}
		}
		staged = append(staged, fmt.Sprintf("c%d VARCHAR", i))
		typed = append(typed, fmt.Sprintf("CAST(c%d AS %s) AS %s", i, storageType(c.Type, scale), sqlgen.Quote(c.Name)))
	}
	const staging = "$staging"
	if _, err := conn.ExecContext(ctx, `CREATE OR REPLACE TEMP TABLE "`+staging+`" (`+strings.Join(staged, ", ")+")"); err != nil {
		return err
	}
	rows, err = withLists(t, rows)
	if err != nil {
		return err
	}
	if err := appendText(conn, staging, rows); err != nil {
		return err
	}
	schema := "memory." + sqlgen.Quote(cmp.Or(t.Schema, defaultSchema))
	_, err = conn.ExecContext(ctx, fmt.Sprintf(`CREATE SCHEMA IF NOT EXISTS %s; CREATE OR REPLACE TABLE %[1]s.%s AS SELECT %s FROM "%s"; DROP TABLE "%[4]s"`,
		schema, sqlgen.Quote(t.Name), strings.Join(typed, ", "), staging))
	return err
}

// withLists returns the rows with their arrays and rows as the texts of lists and structs.
func withLists(t *catalog.Table, rows [][]scalar.Value) ([][]scalar.Value, error) {
	for i, c := range t.Columns {
		if !sqlgen.DuckDB.Nests(c.Type) {
			continue
		}
		rows = slices.Clone(rows)
		for k, row := range rows {
			text, err := spelledPart(row[i], c.Type)
			if err != nil {
				return nil, fmt.Errorf("column %q of table %q: %w", c.Name, t.Name, err)
			}
			if !row[i].IsNull() {
				rows[k] = slices.Replace(slices.Clone(row), i, i+1, scalar.TextValue(text))
			}
		}
	}
	return rows, nil
}

var partEscaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// spelledPart is spelled for a value that may be in a list or struct, or be one.
func spelledPart(v scalar.Value, t scalar.Type) (string, error) {
	switch {
	case v.IsNull():
		return "NULL", nil
	case !t.IsNested():
		return "'" + partEscaper.Replace(spelled(v)) + "'", nil
	case t.IsRow():
		values, err := t.Row(v)
		words := make([]string, len(values))
		for i := 0; err == nil && i < len(values); i++ {
			words[i], err = spelledPart(values[i], t.Fields()[i].Type)
			words[i] = fmt.Sprintf("'f%d': %s", i+1, words[i])
		}
		return "{" + strings.Join(words, ", ") + "}", err
	}
	a, err := t.Array(v)
	if err == nil && !a.IsList() {
		err = fmt.Errorf("DuckDB has no array like %.40s, only lists that count from 1", v)
	}
	words := make([]string, len(a.Elements))
	for i := 0; err == nil && i < len(words); i++ {
		words[i], err = spelledPart(a.Elements[i], t.Element())
	}
	return "[" + strings.Join(words, ", ") + "]", err
}

// spelled returns a text that DuckDB reads as v.
func spelled(v scalar.Value) string {
	text := v.String()
	switch {
	case v.Kind() == scalar.KindInterval:
		return strings.ReplaceAll(text, "+", "")
	case v.Kind() != scalar.KindText && strings.HasSuffix(text, " BC"):
		date, clock, _ := strings.Cut(strings.TrimSuffix(text, " BC"), " ")
		return strings.TrimSpace(date + " (BC) " + clock)
	}
	return text
}
