package duckdb

import (
	"slices"

	"github.com/weir/weir/scalar"
)

// A macro in a file hides a built-in of its name. Weir's SQL always reaches the built-in, since the system comes first
// in its search path. So a query that means the macro is refused, and a view that may use it is left to DuckDB.

const (
	// setSearchPath ends the path with the file's other schemas, which DuckDB would seek in the first catalog only.
	setSearchPath = `SET VARIABLE schemas = (
			SELECT string_agg(',source."' || replace(schema_name, '"', '""') || '"', '') FROM duckdb_schemas()
			WHERE database_name = 'source' AND schema_name <> 'main');
		SET search_path = concat('system.main,source.main,memory.main', getvariable('schemas'))`
	macrosQuery = "SELECT lower(function_name) FROM duckdb_functions() WHERE function_type = 'macro' AND NOT internal"
)

// HidesBuiltin implements frontend.BuiltinHider.
func (db *DB) HidesBuiltin(name string) (bool, error) {
	if db.macros == nil {
		return false, nil
	}
	rows, err := db.macros()
	return slices.ContainsFunc(rows, func(row []scalar.Value) bool { return row[0].Text() == name }), err
}

func (db *DB) readMacros() ([][]scalar.Value, error) {
	return db.query(macrosQuery + " AND schema_name = " + scalar.QuoteLiteral(defaultSchema))
}
