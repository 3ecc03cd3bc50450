// Package sqlgen writes a physical plan as SQL that holds an engine to it: the same join tree with the same sides,
// limits where the plan has them, and each shared CTE computed once.
//
// A plan is written from its leaves up. Each operator adds a clause to the SELECT of its input, and starts a new one
// around it only where SQL's order of clauses demands. Sorts and exchanges leave no trace, as the engine adds its own.
//
// The SQL keeps Weir's semantics. What a [Dialect] cannot express with them is an error that wraps [ErrUnsupported].
package sqlgen
