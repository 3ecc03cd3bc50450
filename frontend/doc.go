// Package frontend turns SQL text into logical plans, and DDL into catalogs, with PostgreSQL's syntax and semantics.
//
// [Schema] reads DDL and [Bind] one query. For a script, [Split] gives its statements and a [Loader] runs them.
// A fault in the text is an [*Error], with its line and column.
//
// A statement takes four steps. One pass over its tokens enforces the limits that the parser lacks. If it uses syntax
// that PostgreSQL does not have, that is rewritten into forms that the grammar takes. It is parsed. The binder then
// resolves names and types, and lowers what has no operator of its own: BETWEEN, USING, DISTINCT, INTERSECT, views.
// It does not optimize.
package frontend
