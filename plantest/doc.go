// Package plantest runs golden tests of plans and results, written as sqllogictest files. [Run] is for Go tests, and
// the command "weir test" reads the same files.
//
// Each file starts on an empty database. Beside the standard records it may hold these:
//
//	set workers 4
//	set disable HashJoin, MergeJoin
//
//	stats orders rows=1e6
//	status distinct=3 nulls=0.1 frequent=open:0.9,'on hold':0.01
//	price range=1..500
//
//	fires LimitBelowOuterJoin
//	never LimitBelowUnionAll
//	plan costs
//	SELECT ...
//	----
//	(the plan, as explain draws it)
//
//	query II rowsort
//	----
//	(with no SQL of its own, a record takes that of the one before)
//
// Every plan is checked for being well formed, after each pass and rule and when it is finished.
// [Capture] writes such a file for a plan that was made on a real database.
// The page docs/golden-tests.md describes the format in full.
package plantest
