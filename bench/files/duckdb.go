//go:build cgo

package main

import (
	"context"
	"database/sql"
	"encoding/csv"
	"fmt"
	"io"
	"time"

	_ "github.com/duckdb/duckdb-go/v2"
)

// runOnDuckDB runs a statement on a new instance, and writes its rows as CSV under a header.
func runOnDuckDB(ctx context.Context, query string, out io.Writer) error {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false")
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	records := [][]string{names}
	values, targets := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		record := make([]string, len(values))
		for i, v := range values {
			record[i] = fmt.Sprint(v)
			if day, ok := v.(time.Time); ok {
				record[i] = day.Format(time.DateOnly)
			}
		}
		records = append(records, record)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return csv.NewWriter(out).WriteAll(records)
}
