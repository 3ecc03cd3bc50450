//go:build cgo

package duckdb

import "github.com/weir/weir/catalog"

// Files returns the files that a folder has for a table.
func (db *DB) Files(name catalog.Name) []string { return db.folder.files(name.Name) }
