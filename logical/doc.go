// Package logical says what a query computes, apart from how.
//
// A plan is a tree of [Node] values, each an [Operator] with its inputs. Every operator yields a bag of rows: an order
// matters only to the operator that names it, and to the [Query] as a whole. Columns are integers that are unique in
// the query and described once, in [Columns]. What is known of a node's rows is in its [Props].
//
// The operators here have no privilege: an engine's own implements the same interface.
package logical
