package reference

import "github.com/weir/weir/physical"

// tracked notes when one evaluation of a node begins, and when every worker that may have rows of it has read them all.
func (s *scope) tracked(n *physical.Node, state *nodeState, rows partitions) partitions {
	holders := s.workers
	if n.Required.Distribution.Kind == physical.Single {
		holders = 1
	}
	begun, unread := false, holders
	return func(worker int) Rows {
		partition := rows(worker)
		return func(yield func(*Row) bool) {
			if !begun {
				begun = true
				state.runs++
			}
			for row := range partition {
				if !yield(row) {
					return
				}
			}
			if worker >= holders {
				return
			}
			unread--
			if unread == 0 {
				state.ended++
			}
		}
	}
}
