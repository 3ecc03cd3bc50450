// Package duckdb runs plans on an embedded DuckDB: over a database file, a folder of CSV and Parquet files,
// or tables in memory.
//
// It needs cgo. Without it the package still builds, and opening a database is an error.
package duckdb
