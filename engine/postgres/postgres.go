// Package postgres reads the catalog and statistics of a PostgreSQL server, and runs plans on it.
//
// Every statement runs in a read-only transaction that is rolled back, and its settings with it.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/internal/tuning"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// DB is a pool of connections to one database. It implements engine.Database, stats.Source, catalog.Resolver and
// catalog.Collator.
type DB struct {
	pool *pgxpool.Pool
	// life is the context of the reads of the catalog, which Close ends.
	life context.Context
	end  context.CancelFunc

	dialect *sqlgen.Dialect
	tables  source.Catalog
	stats   source.Statistics
	views   materializedViews

	types         cache[uint32, serverType]
	namedTypes    cache[string, namedType]
	domainChecks  cache[string, *scalar.Func]
	collations    cache[uint32, serverCollation]
	collationOIDs cache[catalog.Name, uint32]
	routines      cache[string, []routine]
	calls         cache[callKey, *scalar.Func]
	// casts holds the users' own, by the names of their two types.
	casts map[[2]string]*scalar.Func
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
		return nil, fmt.Errorf("the URL has an invalid setting: %w",
			cmp.Or(errors.Unwrap(err), errors.New("see libpq's parameters")))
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
	db.life, db.end = context.WithCancel(context.WithoutCancel(ctx))
	db.tables.Describe, db.stats.Read = db.describe, db.readStatistics
	db.tables.ForViews = func(relations catalog.Catalog) catalog.Catalog { return viewCatalog{db, relations} }
	db.tables.Expands = isComputable
	defer context.AfterFunc(ctx, db.end)()
	_, err = db.collationOf(defaultCollationOID)
	if err == nil {
		err = errors.Join(db.readCasts(), db.readDialect())
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Tune makes options plan for PostgreSQL. Without a server to ask, text is not taken to be in byte order.
func Tune(o *weir.Options) {
	tune(o)
	o.UnorderedText = true
}

func tune(o *weir.Options) {
	tuning.Tune(o, cost.Postgres(), "FirstGroupsOnly")
	source.AddRules(o, finish, runSerially, avoidLargeNotIn)
}

// ConnectedRules returns those that DB.Tune adds to the rules of Tune. They need the statistics to be the server's.
func ConnectedRules() []*rules.Rule { return []*rules.Rule{leaveJoins} }

// Tune implements engine.Database.
func (db *DB) Tune(o *weir.Options) {
	tune(o)
	source.AddRules(o, ConnectedRules()...)
	text := scalar.Text.Collated(db.collations.at(defaultCollationOID).ofText)
	o.UnorderedText = o.UnorderedText || !text.InByteOrder()
}

// Dialect implements engine.Database.
func (db *DB) Dialect() *sqlgen.Dialect { return db.dialect }

// Relation implements catalog.Catalog. A name without a schema is sought along the search path.
func (db *DB) Relation(name catalog.Name) (catalog.Relation, error) { return db.tables.Relation(name) }

// Functions implements catalog.Catalog.
func (db *DB) Functions(name string) []*catalog.Function { return db.tables.Functions(name) }

// Close closes the connections. It may be called at any time, and ends a read of the catalog that waits for a lock.
func (db *DB) Close() error {
	db.end()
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
		if err := stream(ctx, conn.Conn().PgConn(), statement, emit); err != nil {
			return err
		}
		_, err = conn.Exec(ctx, "ROLLBACK")
		return err
	})
}

// stream runs a query by the extended protocol, which admits only one statement.
func stream(
	ctx context.Context, conn *pgconn.PgConn, statement sqlgen.Statement, emit func([]scalar.Value) bool,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	formats, err := resultFormats(ctx, conn, statement.Query)
	if err != nil {
		return err
	}
	var style *scalar.Settings
	if formats != nil && slices.ContainsFunc(statement.Types, scalar.Type.IsNested) {
		if style, err = settingsOf(conn); err != nil {
			return err
		}
	}
	result := conn.ExecParams(ctx, statement.Query, nil, nil, nil, formats)
	for result.NextRow() {
		row := make([]scalar.Value, len(result.Values()))
		for i, data := range result.Values() {
			switch {
			case data == nil, err != nil:
			case i < len(statement.Types) && statement.Types[i].Padded && statement.Types[i].Precision == 0:
				row[i] = scalar.TextValue(string(data)) // with no length to pad it to, it keeps its blanks
			case style != nil && i < len(statement.Types) && statement.Types[i].IsNested():
				row[i] = restyled(string(data), statement.Types[i], style)
			default:
				row[i], err = decode(data, result.FieldDescriptions()[i])
			}
		}
		if err != nil || !emit(source.Cut(row, statement.Types)) {
			cancel()
			break
		}
	}
	_, closing := result.Close()
	return cmp.Or(err, closing)
}
