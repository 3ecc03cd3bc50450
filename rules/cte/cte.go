// Package cte chooses by cost how each shared CTE is produced.
//
// A CTE's anchor, the With, chooses between Sequence(producer, body) for each variant of the producer, and the body
// alone, in which every consumer has its own copy. The producer is charged once, there. The body is optimized with the
// variant in force, and a consumer has a plan only under a producer that covers it.
//
// A read of a truncated producer is not equivalent to the bare CTE. So it is added to the group that holds the
// consumer's own filter and limit:
//
//	G3: Limit 10 (G2)   or   Limit 10 (G7)
//	G2: Consumer c           G7: Consumer c, of the producer that stops at 20
package cte

import "github.com/weir/weir/rules"

// Rules returns the package's pass and rules. The pass must follow normalization.
func Rules() []*rules.Rule {
	return []*rules.Rule{
		prepare, hoist,
		limitProducer, topNProducer, filterProducer, inlineFiltered, inlineRule,
		sequence, producerRule, consumerRule,
	}
}
