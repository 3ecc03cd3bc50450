// Package normalize makes the rewrites that always win, before a plan enters the memo.
//
// It walks the plan three times, and again only where one walk left work for another:
//
//   - simplify, from the leaves up: folds expressions, inlines CTEs, turns subqueries into joins, merges projects,
//     unions and limits, and propagates empty relations;
//   - push, from the root down: moves conditions to the tables, infers new ones and simplifies outer joins;
//   - prune, from the root down: drops unread columns, and the joins, DISTINCTs and limits that keys make needless.
//
// The walks call each [rules.Rewrite] and [rules.RewriteExpr] of the optimizer, from this package or any other.
//
// Whichever rewrites are off, the result has no subquery expression and no Sort, and each With's first input is the
// Definition of the CTE that its consumers point at. An operator may yield more columns than it did, which is
// harmless as every column has its own ID. An operator from another package takes part through
// [logical.FilterPasser], [logical.ColumnPruner] and [logical.OutputPruner].
package normalize
