// Package reference runs plans in the plainest way, so that any plan can be checked and its real row counts shown.
// It is an oracle, not an engine for real work.
//
// [Engine.Run] runs a physical plan. Workers are simulated in one goroutine, each over its own partition, and no
// operator forgives its input: a Limit does not sort, and a MergeJoin trusts its order. Rows are pulled on demand, so a
// Limit stops its input. A CTE's producer is filled before its body runs, unless it is recursive and may have no end.
//
// [Engine.Interpret] evaluates a logical query as it was written, by nested loops, and so shares no rule with the
// optimizer.
//
// Tables come from a [Source], such as a [Store]. Operators that are defined elsewhere run through an [Extension].
package reference
