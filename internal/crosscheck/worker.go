package crosscheck

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// workerVariable is set in the environment of a worker.
const workerVariable = "WEIR_DUCKDB_WORKER"

// likePostgres gives DuckDB PostgreSQL's integer division and NULL order.
var likePostgres = []sqlgen.Setting{
	{Name: "integer_division", Value: "true"},
	{Name: "default_null_order", Value: "postgres"},
}

// request has tables to load, or else a statement to run.
type request struct {
	Load        []table
	Statement   sqlgen.Statement
	Unoptimized bool
}

type reply struct {
	Rows  [][]cell
	Error string
}

type table struct {
	Name  string
	Names []string
	Types []scalar.Type
	Rows  [][]cell
}

// cell is a value on its way between processes.
type cell struct {
	Kind scalar.Kind
	Text string
}

// ServeIfWorker does not return in a process that a DuckDB has started as its worker.
func ServeIfWorker() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	if err := serve(context.Background(), os.Stdin, os.Stdout); !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func serve(ctx context.Context, in io.Reader, out io.Writer) error {
	db, err := duckdb.OpenMemory()
	if err != nil {
		return err
	}
	defer db.Close()
	db.SQL().SetMaxOpenConns(1) // the optimizer is switched for one connection
	if _, err := db.SQL().ExecContext(ctx, "SET threads = 1; SET memory_limit = '1GB'"); err != nil {
		return err
	}
	requests, replies := gob.NewDecoder(in), gob.NewEncoder(out)
	for {
		var req request
		if err := requests.Decode(&req); err != nil {
			return err
		}
		rows, err := req.carryOut(ctx, db)
		answer := reply{Rows: encodeRows(rows)}
		if err != nil {
			answer.Error = err.Error()
		}
		if err := replies.Encode(answer); err != nil {
			return err
		}
	}
}

func (req request) carryOut(ctx context.Context, db *duckdb.DB) (rows []row, err error) {
	for _, t := range req.Load {
		if err := t.load(ctx, db); err != nil {
			return nil, err
		}
	}
	if req.Load != nil {
		return nil, nil
	}
	if req.Unoptimized {
		if _, err := db.SQL().ExecContext(ctx, "PRAGMA disable_optimizer"); err != nil {
			return nil, err
		}
		defer func() {
			_, failure := db.SQL().ExecContext(ctx, "PRAGMA enable_optimizer")
			err = errors.Join(err, failure)
		}()
	}
	return engine.Collect(db.Run(ctx, req.Statement))
}

func (t table) load(ctx context.Context, db *duckdb.DB) error {
	definition := &catalog.Table{Name: t.Name}
	for i, name := range t.Names {
		definition.Columns = append(definition.Columns, catalog.Column{Name: name, Type: t.Types[i]})
	}
	rows, err := decodeRows(t.Rows)
	if err != nil {
		return err
	}
	return db.Load(ctx, definition, rows)
}

func encodeTables(db *querygen.Database) (tables []table) {
	for _, t := range db.Tables {
		encoded := table{Name: t.Name, Rows: encodeRows(t.Unfiltered().Rows)}
		for _, column := range t.Columns {
			encoded.Names, encoded.Types = append(encoded.Names, column.Name), append(encoded.Types, column.Type)
		}
		tables = append(tables, encoded)
	}
	return tables
}

func encodeRows(rows []row) [][]cell {
	encoded := make([][]cell, len(rows))
	for i, r := range rows {
		for _, v := range r {
			encoded[i] = append(encoded[i], cell{v.Kind(), v.String()})
		}
	}
	return encoded
}

func decodeRows(encoded [][]cell) (rows []row, err error) {
	rows = make([]row, len(encoded))
	for i, cells := range encoded {
		rows[i] = make(row, len(cells))
		for k, c := range cells {
			if c.Kind == scalar.KindUnknown {
				continue
			}
			rows[i][k], err = scalar.Parse(c.Text, scalar.Type{Kind: c.Kind})
			if err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}
