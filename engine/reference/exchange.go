package reference

import (
	"sync"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
)

func (s *scope) exchange(op physical.Exchange, input partitions) partitions {
	all := concat(s.workers, input)
	switch {
	case op.To.Kind == physical.Single && len(op.Order) > 0:
		return onFirst(s.mergeGather(input, op.Order))
	case op.To.Kind == physical.Single:
		return onFirst(all)
	}
	sent := sync.OnceValue(func() *spool { return s.spool(all) })
	return func(worker int) Rows {
		rows := deferred(func() Rows { return sent().all })
		if op.To.Kind == physical.Replicated {
			return rows
		}
		return keep(rows, func(row *Row) bool { return s.workerOf(row.hash(op.To.Cols)) == worker })
	}
}

// mergeGather trusts that each partition is in order.
func (s *scope) mergeGather(input partitions, order logical.Ordering) Rows {
	return func(yield func(*Row) bool) {
		spools, next := make([]*spool, s.workers), make([]int, s.workers)
		for worker := range spools {
			spools[worker] = s.spool(input(worker))
		}
		for {
			var first *Row
			var from int
			for worker, p := range spools {
				if row := p.at(next[worker]); row != nil && (first == nil || compareRows(order, row, first) < 0) {
					first, from = row, worker
				}
			}
			if first == nil || !yield(first) {
				return
			}
			next[from]++
		}
	}
}
