package duckdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// DB is an instance of DuckDB of its own, so that its settings touch no other user of the same file.
// It implements engine.Database.
type DB struct {
	pool   *sql.DB
	tables source.Catalog
	folder *folder
	// collations is filled while a table is described, which the catalog does for one at a time.
	collations map[string]*scalar.Collation
	// macros returns the names of those in a file. It is nil for any other database.
	macros func() ([][]scalar.Value, error)
	// turns lets a statement with settings run alone, since they are global to the instance.
	turns sync.RWMutex
}

// OpenMemory returns an empty database, to be filled by Load.
func OpenMemory() (*DB, error) {
	db, err := open()
	if err != nil {
		return nil, err
	}
	if err := db.SetTimeZone("UTC"); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// OpenFile opens a database file, read-only.
func OpenFile(path string) (*DB, error) {
	// An absolute path cannot be taken for a URL, or for the name of an extension.
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return nil, err
	}
	db, err := open("ATTACH IF NOT EXISTS "+scalar.QuoteLiteral(absolute)+" AS source (TYPE duckdb, READ_ONLY)",
		setSearchPath)
	if err != nil {
		return nil, err
	}
	db.macros = sync.OnceValues(db.readMacros)
	return db, nil
}

// open starts an instance, on which every connection runs the given commands first.
func open(commands ...string) (*DB, error) {
	// An instance in memory would spill into the working directory.
	spill := filepath.Join(os.TempDir(), "weir-"+rand.Text())
	options := url.Values{"autoinstall_known_extensions": {"false"}, "temp_directory": {spill}}
	pool, err := connect("?"+options.Encode(), commands)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	db := &DB{pool: pool, collations: map[string]*scalar.Collation{}}
	db.tables.Describe, db.tables.Expands = db.describe, meansTheSame
	return db, nil
}

// Close releases the instance.
func (db *DB) Close() error { return db.pool.Close() }

// SQL returns the connections to the instance. A folder's file is a table there once Relation has named it.
func (db *DB) SQL() *sql.DB { return db.pool }

// Run implements engine.Database. DuckDB computes the whole result before the first row is yielded.
func (db *DB) Run(ctx context.Context, statement sqlgen.Statement) engine.Rows {
	return source.Stream(ctx, func(emit func([]scalar.Value) bool) error { return db.run(ctx, statement, emit) })
}

func (db *DB) run(ctx context.Context, statement sqlgen.Statement, emit func([]scalar.Value) bool) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	var rows *sql.Rows
	err = db.withSettings(ctx, conn, statement.Settings, func() (err error) {
		rows, err = conn.QueryContext(ctx, inOwnWords(statement.Query, statement.Types))
		if statement.Wider != "" && isDecimalOverflow(err) {
			rows, err = conn.QueryContext(ctx, inOwnWords(statement.Wider, statement.Types))
		}
		return err
	})
	if err == nil {
		return source.Emit(rows, decode, statement.Types, emit)
	}
	if rows != nil {
		return errors.Join(err, rows.Close())
	}
	return err
}

var errNotStreamed = errors.New("the result cannot be streamed")

// Stream is Run for a result of any size: it yields rows while DuckDB computes the next, so an error may follow some.
// Other statements may have to wait for its end, and so the loop over its rows must not run any on db.
// A statement that has a Wider form is still computed whole, since it may have to start again.
func (db *DB) Stream(ctx context.Context, statement sqlgen.Statement) engine.Rows {
	return source.Stream(ctx, func(emit func([]scalar.Value) bool) error {
		if statement.Wider == "" {
			if err := db.stream(ctx, statement, emit); !errors.Is(err, errNotStreamed) {
				return err
			}
		}
		return db.run(ctx, statement, emit)
	})
}

func (db *DB) stream(ctx context.Context, statement sqlgen.Statement, emit func([]scalar.Value) bool) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return db.withSettings(ctx, conn, statement.Settings, func() error {
		var malformed error
		err := stream(ctx, conn, inOwnWords(statement.Query, statement.Types), func(row []scalar.Value) bool {
			malformed = source.Conform(row, statement.Types)
			return malformed == nil && emit(source.Cut(row, statement.Types))
		})
		return cmp.Or(malformed, err)
	})
}

// withSettings calls f when it is the statement's turn, with its settings in force.
func (db *DB) withSettings(ctx context.Context, conn *sql.Conn, settings []sqlgen.Setting, f func() error) (err error) {
	if len(settings) == 0 {
		db.turns.RLock()
		defer db.turns.RUnlock()
		return f()
	}
	db.turns.Lock()
	defer db.turns.Unlock()
	var set, reset string
	for _, setting := range settings {
		set += setting.SQL() + ";"
		reset += "RESET " + setting.Name + ";"
	}
	defer func() {
		if _, failure := conn.ExecContext(context.WithoutCancel(ctx), reset); failure != nil && err == nil {
			err = fmt.Errorf("restoring settings: %w", failure)
		}
	}()
	if _, err := conn.ExecContext(ctx, set); err != nil {
		return err
	}
	return f()
}

func (db *DB) query(query string) ([][]scalar.Value, error) {
	return engine.Query(context.Background(), db, query)
}

func (db *DB) exec(command string) error {
	_, err := db.pool.Exec(command)
	return err
}
