// Package tpc generates the TPC-H and TPC-DS databases. It is apart from workload so that only its users link DuckDB.
package tpc

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/scalar"
)

// Database returns the path of a DuckDB file with the tables of "tpch" or "tpcds", which declare no keys.
// It is generated once, into the user's cache directory.
func Database(ctx context.Context, name string, scaleFactor float64) (string, error) {
	generator, ok := map[string]string{"tpch": "dbgen", "tpcds": "dsdgen"}[name]
	if !ok {
		return "", fmt.Errorf("there is no generator for %q", name)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, "weir", fmt.Sprintf("%s-%g.duckdb", name, scaleFactor))
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	// The file appears whole or not at all, even if two processes make it at once.
	scratch, err := os.MkdirTemp(filepath.Dir(path), "making-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	db, err := duckdb.OpenMemory()
	if err != nil {
		return "", err
	}
	defer db.Close()
	draft := filepath.Join(scratch, "draft.duckdb")
	script := fmt.Sprintf("ATTACH %s AS draft; CALL %s(sf = %g, catalog = 'draft'); DETACH draft", scalar.QuoteLiteral(draft), generator, scaleFactor)
	if _, err := db.SQL().ExecContext(ctx, script); err != nil {
		return "", err
	}
	return path, os.Rename(draft, path)
}
