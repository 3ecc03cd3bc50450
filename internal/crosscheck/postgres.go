package crosscheck

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/postgres"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// Postgres is a scratch database on a server.
type Postgres struct {
	// Constrained gives the tables their keys and indexes, which take most of the time to load.
	Constrained bool

	url string
	// direct runs queries as they are written, so that none of Weir's settings touches them.
	direct *pgxpool.Pool
	loaded *querygen.Database
	// weir is nil until it is needed. It reads each table's definition once, so it lasts until the next load.
	weir *postgres.DB
}

// NewPostgres takes over an empty database. The caller closes it.
func NewPostgres(ctx context.Context, url string) (*Postgres, error) {
	pool, err := pgxpool.New(ctx, url)
	return &Postgres{url: url, direct: pool}, err
}

// Close closes the connections.
func (p *Postgres) Close() {
	p.forget()
	p.direct.Close()
}

func (p *Postgres) forget() {
	if p.weir != nil {
		_ = p.weir.Close() // it cannot fail
	}
	p.weir, p.loaded = nil, nil
}

func (p *Postgres) load(ctx context.Context, db *querygen.Database) error {
	if p.loaded == db {
		return nil
	}
	p.forget()
	script := []string{"DROP SCHEMA public CASCADE", "CREATE SCHEMA public", querygen.CreateCollation}
	for _, t := range db.Tables {
		if p.Constrained {
			t.Table = t.Clone()
			t.DistributedBy = nil
		} else {
			t = t.Unfiltered()
		}
		script = append(script, t.Statements()...)
	}
	if _, err := p.direct.Exec(ctx, strings.Join(script, ";")); err != nil {
		return fmt.Errorf("loading PostgreSQL: %w", err)
	}
	p.loaded = db
	return nil
}

// asWritten returns the rows as text. Its error wraps errRefused if PostgreSQL fails on a query that is valid SQL.
func (p *Postgres) asWritten(ctx context.Context, db *querygen.Database, text querygen.Text) ([]row, error) {
	if err := p.load(ctx, db); err != nil {
		return nil, err
	}
	conn, err := p.direct.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Release()
	result := conn.Conn().PgConn().ExecParams(ctx, text.Postgres, nil, nil, nil, nil).Read()
	if hasClass(result.Err, invalidSQL) {
		return nil, result.Err
	}
	if result.Err != nil {
		return nil, fmt.Errorf("%w: %w", errRefused, result.Err)
	}
	rows := make([]row, len(result.Rows))
	for i, fields := range result.Rows {
		rows[i] = make(row, len(fields))
		for k, field := range fields {
			if field != nil {
				rows[i][k] = scalar.TextValue(string(field))
			}
		}
	}
	return rows, nil
}

// The starts of SQLSTATE codes.
const (
	invalidSQL = "42"
	timedOut   = "57014"
)

func hasClass(err error, class string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(failure.Code, class)
}

// open connects Weir to the tables of db.
func (p *Postgres) open(ctx context.Context, db *querygen.Database) (*postgres.DB, error) {
	err := p.load(ctx, db)
	if err == nil && p.weir == nil {
		p.weir, err = postgres.Open(ctx, p.url)
	}
	return p.weir, err
}

// runOnPostgres judges a plan as PostgreSQL's SQL.
func (r *run) runOnPostgres(ctx context.Context, plan *physical.Plan) error {
	db, err := r.Postgres.open(ctx, r.DB)
	if err != nil {
		return err
	}
	return r.runAsSQL(plan, db.Dialect(), func(statement sqlgen.Statement) error {
		rows, err := engine.Collect(db.Run(ctx, statement))
		if hasClass(err, timedOut) {
			return errTooLarge
		}
		return r.judge(rows, err)
	})
}
