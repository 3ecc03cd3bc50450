// Package postgres reads the catalog and statistics of a PostgreSQL server, and runs plans on it.
//
// Every statement runs in a read-only transaction that is rolled back, and its settings with it.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// DB is a pool of connections to one database. It implements engine.Database and stats.Source.
type DB struct {
	pool      *pgxpool.Pool
	tables    source.Catalog
	stats     source.Statistics
	byteOrder bool
}

// patience is how long a server may take to accept a connection, or to end a query that is cancelled.
const patience = 10 * time.Second

// Open connects to postgres://user:password@host:port/database. What the URL leaves out is found as libpq finds it.
func Open(ctx context.Context, address string) (*DB, error) {
	if _, err := source.ParseURL(address, "postgres", "postgresql"); err != nil {
		return nil, err
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// The error itself quotes the URL.
		return nil, fmt.Errorf("the URL has an invalid setting: %w", cmp.Or(errors.Unwrap(err), errors.New("see libpq's parameters")))
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, patience)
	conn.BuildContextWatcherHandler = func(c *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: c, DeadlineDelay: patience}
	}
	useOwnSettings(conn.RuntimeParams)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := &DB{pool: pool}
	db.tables.Describe, db.stats.Read = db.describe, db.readStatistics
	if err := pool.QueryRow(ctx, byteOrderQuery).Scan(&db.byteOrder); err != nil {
		pool.Close()
		return nil, err
	}
	return db, nil
}

// byteOrderQuery asks whether the database, and every column of its users, sorts text by the bytes of its UTF-8.
const byteOrderQuery = `
SELECT pg_encoding_to_char(d.encoding) IN ('UTF8', 'SQL_ASCII')
	AND (d.datlocprovider = 'b' OR d.datlocprovider = 'c' AND d.datcollate IN ('C', 'POSIX'))
	AND NOT EXISTS (
		SELECT FROM pg_attribute a JOIN pg_collation c ON c.oid = a.attcollation
		WHERE NOT a.attisdropped AND c.collprovider NOT IN ('d', 'b') AND c.collname NOT IN ('C', 'POSIX', 'ucs_basic'))
FROM pg_database d WHERE d.datname = current_database()`

// Tune makes options plan for PostgreSQL. Without a server to ask, text is not taken to be in byte order.
func Tune(o *weir.Options) {
	tune(o)
	o.UnorderedText = true
}

func tune(o *weir.Options) {
	source.Tune(o, cost.Postgres(), "FirstGroupsOnly")
	source.AddRules(o, finish, runSerially)
}

// Tune implements engine.Database.
func (db *DB) Tune(o *weir.Options) {
	tune(o)
	o.UnorderedText = o.UnorderedText || !db.byteOrder
}

// Dialect implements engine.Database.
func (*DB) Dialect() *sqlgen.Dialect { return sqlgen.Postgres }

// Relation implements catalog.Catalog. A name without a schema is sought along the search path.
func (db *DB) Relation(name catalog.Name) (catalog.Relation, error) { return db.tables.Relation(name) }

// Functions implements catalog.Catalog.
func (db *DB) Functions(name string) []*catalog.Function { return db.tables.Functions(name) }

// Close closes the connections.
func (db *DB) Close() error {
	db.pool.Close()
	return nil
}

// Run implements engine.Database.
func (db *DB) Run(ctx context.Context, statement sqlgen.Statement) engine.Rows {
	return source.Stream(ctx, func(emit func([]scalar.Value) bool) error {
		conn, err := db.pool.Acquire(ctx)
		if err != nil {
			return err
		}
		defer conn.Release() // the pool drops a connection that is still in a transaction
		begin := "BEGIN READ ONLY"
		for _, setting := range statement.Settings {
			setting.Scope = "LOCAL"
			begin += "; " + setting.SQL()
		}
		if _, err := conn.Exec(ctx, begin); err != nil {
			return err
		}
		if err := stream(ctx, conn.Conn().PgConn(), statement.Query, emit); err != nil {
			return err
		}
		_, err = conn.Exec(ctx, "ROLLBACK")
		return err
	})
}

// stream runs a query by the extended protocol, which admits only one statement.
func stream(ctx context.Context, conn *pgconn.PgConn, query string, emit func([]scalar.Value) bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	formats, err := resultFormats(ctx, conn, query)
	if err != nil {
		return err
	}
	result := conn.ExecParams(ctx, query, nil, nil, nil, formats)
	for result.NextRow() {
		row := make([]scalar.Value, len(result.Values()))
		for i, data := range result.Values() {
			if data != nil && err == nil {
				row[i], err = decode(data, result.FieldDescriptions()[i])
			}
		}
		if err != nil || !emit(row) {
			cancel()
			break
		}
	}
	_, closing := result.Close()
	return cmp.Or(err, closing)
}
