// Package joinorder finds the cheapest order of a query's joins. It knows relations only by number, so it works
// without SQL, a catalog or a memo.
//
// Describe the joins as they are written in a [Graph], say what they cost in a [Model], and run a [Search]:
//
//	written          graph         cheapest
//	   ⟕                              ⋈
//	  / \          0 ── 1            / \
//	 ⋈   2         │                ⟕   1
//	/ \            2               / \
//	0  1                          0   2
//
// The search forms only trees that give the written tree's rows, outer, semi and anti joins included, and only as
// many cross products as the graph needs to be connected.
//
// The default [Enumerator], [Adaptive], follows Neumann and Radke, "Adaptive Optimization of Very Large Join Queries"
// (2018). It is exact while the graph is simple enough (DPhyp: Moerkotte and Neumann, 2008), runs dynamic programming
// over good linear orders up to 100 relations, and repairs a greedy tree piece by piece beyond that.
package joinorder
