// Package querygen makes small random databases and queries whose answers can be checked.
//
// A query's rows are decided by SQL's rules, or else it says which part of them is: a LIMIT with ties, or with no
// order, leaves the rest open. No query raises an error as it is written, though many would if a guard were lost.
//
// Each is made from a [Tape] of choices, and a simpler tape makes a simpler query with the same guarantees, which is
// how a failure shrinks.
package querygen
