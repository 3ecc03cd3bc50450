// Package gms makes Weir the planner of go-mysql-server's SELECTs.
//
//	engine := sqle.NewDefault(provider)
//	planner, err := gms.Install(engine.Analyzer, gms.Options{})
//
// The engine still parses, binds and runs each query. Between binding and running, three steps replace its planning:
//
//	bound sql.Node ─ translate ─ logical.Query ─ Weir ─ physical.Plan ─ lower ─ sql.Node
//
// Weir is shown what it can reason about: the relational operators, AND, OR, NOT, and comparisons within one type.
// Every other expression travels as a function that holds the engine's own code, so MySQL's conversions, functions and
// rounding are never restated. A query with a part that has no translation is left to the engine, and counted.
package gms
