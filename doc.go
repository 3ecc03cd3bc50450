// Package weir is a Cascades-style, cost-based query optimizer.
//
// A query arrives as a logical plan, from SQL (package frontend) or from Go (logical.Builder), and leaves as a physical
// plan for an engine to run:
//
//	logical plan ─ normalize ─ memo ⇄ search ─ physical plan
//
// Normalization makes the rewrites that always win. Whatever might lose becomes an alternative in the memo, where each
// group holds expressions that yield the same rows. For the ten dearest orders with their customers, the top group is:
//
//	TopN 10                 Join
//	└─ Join           or    ├─ TopN 10
//	   ├─ orders            │  └─ orders
//	   └─ customer          └─ customer
//
// The search asks each group for its cheapest plan in a required order and distribution, with a row goal where a limit
// stands above. Statistics (package stats) size the groups and a cost model (package cost) prices the operators. They
// change which plan is chosen, never its result.
//
// An engine adds its own operators and rules through package rules, with the same API that Weir's own rules use.
// An experiment overrules estimates and choices through package hint.
package weir
