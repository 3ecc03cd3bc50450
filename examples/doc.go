// Package examples holds programs that use Weir through its public packages alone.
//
//	engine      its own catalog, source push-down and executor, with no SQL
//	nearest     a new operator with its rules, cost and physical property, and their golden test
//	joinrules   rules that commute and associate joins, beside the enumerator or in its place
//	estimators  an experiment that compares cardinality estimators
//	tutorial    the query, the rule and the golden test of docs/tutorial.md
//	shop        a schema, data and a query for the weir command
package examples
