package crosscheck

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/sqlgen"
)

var (
	// errBadData marks a database that breaks its own constraints, as some do that shrinking tries.
	errBadData = errors.New("bad data")
	// errRefused marks a query that a peer cannot run as it is written.
	errRefused = errors.New("the peer cannot run the query")
)

func load(db *querygen.Database) (*catalog.Memory, *reference.Store, error) {
	cat := catalog.NewMemory()
	store := reference.NewStore(cat)
	for _, t := range db.Tables {
		cat.Put(t.Table)
		if err := store.Insert(t.Table, t.Rows); err != nil {
			return nil, nil, fmt.Errorf("%w: %w", errBadData, err)
		}
	}
	return cat, store, nil
}

// oracle is a bound query, its legal answers, and an engine over its tables.
type oracle struct {
	Answer
	query   *logical.Query
	catalog catalog.Catalog
	engine  reference.Engine
}

func (r *run) askOracle(ctx context.Context) error {
	if r.interpreted != nil && r.On != OnPostgres {
		r.oracle = *r.interpreted
		return nil
	}
	cat, store, err := load(r.DB)
	if err == nil {
		err = materialize(ctx, cat, store, r.DB.Views())
	}
	if err != nil {
		return err
	}
	r.catalog = cat
	r.engine = reference.Engine{Source: store, MaxRows: oracleRows, DropsBlanks: true}
	if r.On == OnPostgres {
		return r.askPostgres(ctx)
	}
	r.query, err = bind(cat, r.Query.SQL)
	if err != nil {
		return err
	}
	return r.findAnswer(func(text *querygen.Text) ([]row, error) {
		if text == &r.Query.Text {
			return r.interpret(ctx, r.query)
		}
		unlimited, err := bind(cat, text.SQL)
		if err != nil {
			return nil, err
		}
		return r.interpret(ctx, unlimited)
	})
}

// askPostgres makes the server the oracle, and the catalog too.
func (r *run) askPostgres(ctx context.Context) error {
	err := r.findAnswer(func(text *querygen.Text) ([]row, error) { return r.Postgres.asWritten(ctx, r.DB, *text) })
	if err != nil {
		return err
	}
	db, err := r.Postgres.open(ctx, r.DB)
	if err != nil {
		return err
	}
	r.query, err = bind(db, r.Query.SQL)
	return err
}

func (r *run) findAnswer(ask func(*querygen.Text) ([]row, error)) error {
	rows, err := r.canonical(ask(&r.Query.Text))
	if err != nil {
		return err
	}
	r.Answer = Answer{rows: rows, legal: rows, decided: r.Query.Decided, sorted: r.Query.Sorted}
	if r.Query.Unlimited != nil {
		r.legal, err = r.canonical(ask(r.Query.Unlimited))
	}
	return err
}

func (r *run) canonical(rows []row, err error) ([]row, error) {
	if err != nil {
		return nil, err
	}
	return r.Query.Canonical(rows)
}

// askPeer checks the interpreter against an engine that runs the query as it is written. PostgreSQL has the last word,
// so DuckDB is asked only without it.
func (r *run) askPeer(ctx context.Context) error {
	switch {
	case r.Postgres != nil:
		return r.judge(r.Postgres.asWritten(ctx, r.DB, r.Query.Text))
	case r.DuckDB == nil || r.Query.DuckDB == "":
		return errRefused
	}
	// DuckDB has faults both with its optimizer and without, but seldom the same.
	verdict := errRefused
	statement := sqlgen.Statement{Settings: likePostgres, Query: r.Query.DuckDB}
	for _, unoptimized := range []bool{true, false} {
		rows, err := r.DuckDB.run(ctx, r.DB, request{Statement: statement, Unoptimized: unoptimized})
		if err == nil {
			verdict = r.judge(rows, nil)
		}
		if verdict == nil {
			break
		}
	}
	return verdict
}
