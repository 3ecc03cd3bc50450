// Package function plans calls of the functions and operators that PostgreSQL has and package scalar does not.
//
// An optimizer need not compute what it plans. A [Signature] says what a function takes and returns, whether it is
// strict and how volatile. [Resolve] picks among signatures as PostgreSQL does, and makes a [scalar.Func] whose call
// goes to the engine as it was written. [Builtins] has those of PostgreSQL 18 and of its common extensions.
//
// Of all these, only the functions on arrays and rows are computed in Go, and a few on JSON for estimates. The
// package also makes the expressions that have a syntax of their own: [Array], [Subscript], [Row], [Field], [Member].
package function

//go:generate go run ../internal/gensignatures signatures.tsv
