package crosscheck

import (
	"context"
	"errors"
	"fmt"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/scalar"
)

// Peer is an independent engine.
type Peer interface {
	// Load replaces its tables.
	Load(ctx context.Context, db *querygen.Database) error
	// Query returns an error that wraps ErrRefused for a query that it cannot be asked.
	Query(ctx context.Context, q *querygen.Query) ([][]scalar.Value, error)
}

// ErrRefused reports a query that a peer cannot run.
var ErrRefused = errors.New("the peer cannot run the query")

const peerStage = "the peers"

// askPeers goes on to the next peer only if one refuses or disagrees, since each has faults of its own.
func (r *run) askPeers(ctx context.Context) error {
	if r.loaded == nil {
		r.loaded = make([]*querygen.Database, len(r.Peers))
	}
	var disagreement error
	for i, peer := range r.Peers {
		if r.loaded[i] != r.DB {
			if err := peer.Load(ctx, r.DB); err != nil {
				return err
			}
			r.loaded[i] = r.DB
		}
		rows, err := peer.Query(ctx, r.Query)
		if errors.Is(err, ErrRefused) {
			continue
		} else if err == nil {
			err = r.Admits(rows)
		}
		if err == nil {
			if disagreement != nil {
				r.Overruled++
			}
			return nil
		}
		disagreement = errors.Join(disagreement, fmt.Errorf("%T: %w", peer, err))
	}
	if disagreement == nil && len(r.Peers) > 0 {
		r.Refused++
	}
	return disagreement
}

// DuckDB is a Peer in memory.
type DuckDB struct {
	*duckdb.DB
	settings string
}

// likePostgres gives DuckDB PostgreSQL's integer division and NULL order.
const likePostgres = "SET GLOBAL integer_division = true; SET GLOBAL default_null_order = 'postgres'; SET GLOBAL threads = 1"

// NewDuckDB starts a peer, which the caller closes. Without its optimizer it is faster on small tables, and has other faults.
func NewDuckDB(ctx context.Context, optimizes bool) (*DuckDB, error) {
	d := &DuckDB{settings: likePostgres}
	if !optimizes {
		d.settings += "; PRAGMA disable_optimizer"
	}
	return d, d.start(ctx)
}

func (d *DuckDB) start(ctx context.Context) (err error) {
	if d.DB, err = duckdb.OpenMemory(); err != nil {
		return err
	}
	if _, err := d.SQL().ExecContext(ctx, d.settings); err != nil {
		return errors.Join(err, d.DB.Close())
	}
	return nil
}

// Close closes the database that is running now.
func (d *DuckDB) Close() error { return d.DB.Close() }

// Load implements Peer.
func (d *DuckDB) Load(ctx context.Context, db *querygen.Database) error {
	// After an internal error, DuckDB refuses every statement until it is restarted.
	if _, err := d.SQL().ExecContext(ctx, "SELECT 1"); err != nil {
		if err := errors.Join(d.Close(), d.start(ctx)); err != nil {
			return err
		}
	}
	for _, t := range db.Tables {
		t = t.Unfiltered()
		if err := d.DB.Load(ctx, t.Table, t.Rows); err != nil {
			return err
		}
	}
	return nil
}

// Query implements Peer.
func (d *DuckDB) Query(ctx context.Context, q *querygen.Query) ([][]scalar.Value, error) {
	if q.DuckDB == "" {
		return nil, ErrRefused
	}
	rows, err := engine.Query(ctx, d.DB, q.DuckDB)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return rows, nil
}
