// Package scalar holds SQL's types, values, scalar expressions and functions, with PostgreSQL's semantics,
// and the one evaluator that constant folding, row samples and the reference engine share.
//
// An [Expr] is immutable, and names columns by query-wide integers, which a [ColSet] collects.
// There are two ways to make one. [Apply], [Comparison], [In], [Like], [Case], [Coalesce] and [Cast] check types and
// insert conversions: use them on what a person wrote. [Call], [Compare] and [New] check nothing: rewrites use them
// on parts whose types are right already.
//
// A [Func] is one overload, with the promises that the optimizer may rely on. Built-ins and a user's own are alike.
package scalar
