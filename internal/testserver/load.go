//go:build unix

package testserver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// CopyToPostgres runs schema on a PostgreSQL database, fills its tables from those of a DuckDB, and analyzes them.
// Foreign keys are not checked, which would take most of the time.
func CopyToPostgres(ctx context.Context, url, schema string, from *duckdb.DB) error {
	tables, err := frontend.Schema(schema)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "weir-copy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if err := conn.Exec(ctx, schema+"\n; SET session_replication_role = replica").Close(); err != nil {
		return err
	}
	for _, name := range tables.Names() {
		if _, err := from.Relation(name); err != nil {
			return err
		}
		if err := copyTable(ctx, conn, from, sqlgen.QuoteName(name), filepath.Join(dir, "rows.csv")); err != nil {
			return fmt.Errorf("copying %s: %w", name, err)
		}
	}
	return conn.Exec(ctx, "VACUUM ANALYZE").Close()
}

// FillPostgres runs a script that makes and fills tables on a PostgreSQL database, and analyzes them.
func FillPostgres(ctx context.Context, url, script string) error {
	return Exec(ctx, url, script, "VACUUM ANALYZE")
}

func copyTable(ctx context.Context, conn *pgconn.PgConn, from *duckdb.DB, table, path string) error {
	export := "COPY " + table + " TO " + scalar.QuoteLiteral(path) + " (HEADER false)"
	if _, err := from.SQL().ExecContext(ctx, export); err != nil {
		return err
	}
	rows, err := os.Open(path)
	if err != nil {
		return err
	}
	defer rows.Close()
	_, err = conn.CopyFrom(ctx, rows, "COPY "+table+" FROM STDIN (FORMAT csv)")
	return err
}
