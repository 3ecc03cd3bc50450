package reference

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
)

// sourceScan does no more than the source has guaranteed, so that a plan which relies on more gives wrong rows.
func (s *scope) sourceScan(state *nodeState, op physical.SourceScan, worker int) Rows {
	return deferred(func() Rows {
		t := s.loaded(state, op.Scan, op.Reads(), nil)
		rows := filter(s.read(t, t.rows, worker), op.CondsWith(catalog.Guaranteed))
		switch guaranteed := op.Answer.Limit == catalog.Guaranteed; {
		case guaranteed && len(op.Limit.Order) > 0:
			return s.topN(rows, op.Limit)
		case guaranteed:
			return s.limit(rows, op.Limit)
		case op.Answer.Sorted:
			return partiallySorted(rows, op.Limit.Order, 0)
		}
		return rows
	})
}
