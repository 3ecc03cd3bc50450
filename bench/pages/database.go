//go:build unix

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weir/weir"
	"github.com/weir/weir/bench/internal/appgen"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/stats"
)

// database is a schema on a server, and Weir set up for it as --db does.
type database struct {
	*postgres.DB
	name      string
	optimizer *weir.Optimizer
}

// open loads the schema, unless the server has it already.
func open(ctx context.Context, server *testserver.Server, schema *appgen.Schema) (*database, error) {
	name := databaseName(schema)
	address, err := url.Parse(server.URL)
	if err != nil {
		return nil, err
	}
	address.Path = name
	err = testserver.Exec(ctx, address.String())
	const noSuchDatabase = "3D000"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == noSuchDatabase {
		err = create(ctx, server, name, schema)
	}
	if err != nil {
		return nil, err
	}
	db, err := postgres.Open(ctx, address.String())
	if err != nil {
		return nil, err
	}
	options := weir.Options{Estimator: stats.New(db)}
	db.Tune(&options)
	optimizer, err := weir.New(options)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &database{DB: db, name: name, optimizer: optimizer}, nil
}

// databaseName is a digest of the DDL and of some rows, so that a change to the generator loads the schema anew.
func databaseName(schema *appgen.Schema) string {
	digest := sha256.New()
	for _, t := range schema.Tables {
		fmt.Fprint(digest, t.Create(), t.Constrain(), t.Rows)
		for row := 0; row < t.Rows; row += 1 + t.Rows/200 {
			fmt.Fprint(digest, t.Row(row))
		}
	}
	return fmt.Sprintf("pages_%x", digest.Sum(nil)[:6])
}

// create gives the database its name last, so that no later run takes an interrupted load for a whole one.
func create(ctx context.Context, server *testserver.Server, name string, schema *appgen.Schema) error {
	draft := name + "_draft"
	address, err := server.NewDatabase(ctx, draft, "")
	if err != nil {
		return err
	}
	var constraints string
	for _, t := range schema.Tables {
		if err := copyTable(ctx, address, t); err != nil {
			return fmt.Errorf("loading %s: %w", t.Name, err)
		}
		constraints += t.Constrain()
	}
	if err := testserver.FillPostgres(ctx, address, constraints); err != nil {
		return err
	}
	return testserver.Exec(ctx, server.URL, "ALTER DATABASE "+draft+" RENAME TO "+name)
}

func copyTable(ctx context.Context, address string, t *appgen.Table) error {
	conn, err := pgconn.Connect(ctx, address)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	if err := conn.Exec(ctx, t.Create()).Close(); err != nil {
		return err
	}
	var rows bytes.Buffer
	for row := range t.Rows {
		rows.WriteString(t.Row(row))
	}
	_, err = conn.CopyFrom(ctx, &rows, "COPY "+t.Name+" FROM STDIN")
	return err
}
