package duckdb

import (
	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/sqlgen"
)

// Tune makes options plan for DuckDB: by its costs, and with only the operators that it has.
func Tune(o *weir.Options) {
	source.Tune(o, cost.DuckDB(), append(source.Indexed(), "FirstGroupsOnly", "TopNAggregate")...)
}

// Tune implements engine.Database.
func (*DB) Tune(o *weir.Options) { Tune(o) }

// Dialect implements engine.Database.
func (*DB) Dialect() *sqlgen.Dialect { return sqlgen.DuckDB }
