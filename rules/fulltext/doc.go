// Package fulltext adds the MATCH and SEARCH predicates, score(), and the scans that read inverted indexes.
//
// A score is either bound to the scan that computes it or refused by a named [Rule]. Binding is the first pass:
//
//	Limit 3 by s DESC                                Limit 3 by s DESC
//	  Project score() AS s                      →      Project score AS s
//	    Filter body MATCH 'a' AND score() > 1            Filter body MATCH 'a' AND score > 1
//	      Scan docs                                        ScoredScan docs scoring body MATCH 'a'
//
// From then on the score is a column like any other. The [Scan] remembers what it scores by, so no rewrite of the
// filter changes a score. Cost then decides how much of the filter and the limit an [IndexScan] takes over.
package fulltext
