// Package stats holds statistics of tables, and estimates from them how many rows each operator yields.
//
// An engine supplies what it has through a [Source], and [New] makes an [Estimator] of it. Every part is optional, and
// estimates degrade in steps: samples and join keys, then frequent values and histograms, then row counts and declared
// keys, then defaults. Statistics change what a plan costs, never what it returns.
//
// A join is sized from the set of its inputs, not from the tree that joins them:
//
//	rows = each input's rows × one factor for each class of equal columns × one for each other condition
//
// so that every order of the same joins has the same size, and an equality that follows from others counts once.
package stats
