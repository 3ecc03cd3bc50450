package gms

import (
	"github.com/dolthub/go-mysql-server/sql/memo"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/hint"
)

// hintsOf translates those of a join's hints that name an order, or a method that Weir's plans have here.
func hintsOf(n *plan.JoinNode) []hint.Hint {
	var hints []hint.Hint
	for _, h := range memo.ExtractJoinHint(n) {
		switch h.Typ {
		case memo.HintTypeJoinOrder:
			if len(h.Args) > 1 {
				hints = append(hints, hint.Leading(h.Args))
			}
		case memo.HintTypeHashJoin:
			hints = append(hints, hint.Join{Method: hint.HashJoin, Tables: h.Args})
		case memo.HintTypeLookupJoin, memo.HintTypeLeftOuterLookupJoin:
			hints = append(hints, hint.Join{Method: hint.IndexJoin, Tables: h.Args})
		case memo.HintTypeInnerJoin:
			hints = append(hints, hint.Join{Method: hint.NestLoop, Tables: h.Args})
		}
	}
	return hints
}
