// Command gensignatures writes function/signatures.tsv from the catalog of a PostgreSQL server, which it starts.
//
//	go run ./internal/gensignatures function/signatures.tsv
package main

import (
	"context"
	_ "embed"
	"errors"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/weir/weir/internal/atomicfile"
	"github.com/weir/weir/internal/testserver"
)

// extensions are those that come with PostgreSQL, and that applications call.
var extensions = []string{
	"citext", "cube", "earthdistance", "fuzzystrmatch", "hstore", "intarray", "ltree", "pg_trgm", "pgcrypto",
	"tablefunc", "unaccent", "uuid-ossp",
}

//go:embed signatures.sql
var query string

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gensignatures FILE")
	}
	if err := write(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func write(ctx context.Context, path string) error {
	server, err := testserver.Postgres(ctx)
	if err != nil {
		return err
	}
	defer server.Stop()
	table, err := read(ctx, server.URL)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(table), 0o644)
}

// read installs the extensions, and returns the table's lines in the order of their bytes.
func read(ctx context.Context, url string) (table string, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, conn.Close(ctx)) }()
	for _, name := range extensions {
		if _, err := conn.Exec(ctx, "CREATE EXTENSION "+pgx.Identifier{name}.Sanitize()); err != nil {
			return "", err
		}
	}
	rows, _ := conn.Query(ctx, query) // the rows carry its error
	lines, err := pgx.CollectRows(rows, pgx.RowTo[string])
	slices.Sort(lines)
	return strings.Join(lines, "\n") + "\n", err
}
