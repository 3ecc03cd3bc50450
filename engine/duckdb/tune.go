package duckdb

import (
	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/internal/tuning"
	"github.com/weir/weir/sqlgen"
)

// Tune makes options plan for DuckDB: by its costs, with its own rules, and with only the operators that it has.
func Tune(o *weir.Options) {
	tuning.Tune(o, cost.DuckDB(), append(tuning.Indexed(), "FirstGroupsOnly", "TopNAggregate")...)
	source.AddRules(o, finish, hashOnOneKey, antiJoinAsOuter, skipCompression, groupInArray, fetchLate, shareSubplans)
}

// finish shares subplans last, since the other steps look at the scans below an operator.
var finish = source.Finish("FinishForDuckDB",
	filterScans, chooseCompression, chooseArraySize, chooseLateRows, shareTwins)

// Tune implements engine.Database.
func (*DB) Tune(o *weir.Options) { Tune(o) }

// Dialect implements engine.Database.
func (db *DB) Dialect() *sqlgen.Dialect { return source.InSession(sqlgen.DuckDB, db) }
