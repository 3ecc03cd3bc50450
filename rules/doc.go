// Package rules is the API for writing rules. Weir's own, in the sub-packages, use nothing else.
//
// A query first goes through each [Pass]. Normalization is one, and calls each [Rewrite] as it walks the plan: those
// must always win. The query then enters the memo, where a rule made by [Explore] adds alternatives that might win, one
// made by [Implement] or [ImplementJoin] offers physical operators for a requirement, and one made by [Enforce] offers
// an operator that supplies a required property. Cost chooses among all that is offered.
//
// A rule is a typed pattern and a short function:
//
//	var mergeFilters = rules.Explore2("MergeFilters",
//		func(b *rules.Builder, upper, lower rules.Match[logical.Filter]) {
//			b.Yield(logical.Filter{Conds: slices.Concat(lower.Op.Conds, upper.Op.Conds)}, lower.Input(0))
//		})
//
// To use it, append it to weir.DefaultRules.
package rules
