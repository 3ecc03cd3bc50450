// Package hint lets a query overrule the optimizer: its estimates, its join order and methods, and its choice for a CTE.
//
// Hints stand in logical.Query.Hints. Write them as Go values, or as text in the style of PostgreSQL's pg_hint_plan,
// which [Parse] reads and SQL carries in a comment:
//
//	/*+ Leading(c o l) HashJoin(c o) Rows(c o #1500) */ SELECT ...
//
// A hint names a read of a table or CTE by its alias, or by its own name if it has none, and a sub-plan by the reads
// in it. A hint never changes a query's result. One that cannot be obeyed is an [Error].
package hint
