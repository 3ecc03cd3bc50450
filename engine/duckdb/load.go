package duckdb

import (
	"cmp"
	"context"
	"fmt"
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
	if err := appendText(conn, staging, rows); err != nil {
		return err
	}
	schema := "memory." + sqlgen.Quote(cmp.Or(t.Schema, defaultSchema))
	_, err = conn.ExecContext(ctx, fmt.Sprintf(`CREATE SCHEMA IF NOT EXISTS %s; CREATE OR REPLACE TABLE %[1]s.%s AS SELECT %s FROM "%s"; DROP TABLE "%[4]s"`,
		schema, sqlgen.Quote(t.Name), strings.Join(typed, ", "), staging))
	return err
}
