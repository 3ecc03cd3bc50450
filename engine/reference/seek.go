package reference

import (
	"iter"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (s *scope) indexScan(state *nodeState, op physical.IndexScan, worker int) Rows {
	seeks := []physical.Seek{{Index: op.Index, Conds: op.Seek}}
	return s.rangeScan(state, physical.IndexRangeScan{Scan: op.Scan, Seeks: seeks, Reverse: op.Reverse}, worker)
}

func (s *scope) rangeScan(state *nodeState, op physical.IndexRangeScan, worker int) Rows {
	return deferred(func() Rows {
		t := s.loaded(state, op.Scan, op.Reads(), indexesOf(op.Seeks))
		return filter(t.find(s.row(nil, nil), op.Seeks, op.Reverse, worker), op.Filter)
	})
}

func (s *scope) lookupJoin(state *nodeState, op physical.IndexLookupJoin, left Rows) Rows {
	return joiner{Join: op.Join, scope: s, rightCols: op.Scan.Cols}.join(left, func(row *Row) Rows {
		t := state.table
		if t == nil {
			t = s.loaded(state, op.Scan, op.Reads(), []*catalog.Index{op.Index})
		}
		keys := row.evalAll(op.Keys)
		return filter(func(yield func(*Row) bool) {
			for at := range t.indexes[op.Index].between(place{keys, before}, place{keys, after}, false) {
				if !yield(s.row(t.cols, t.rows[at].values[:len(t.cols)])) {
					return
				}
			}
		}, op.Filter)
	})
}

func (s *scope) rangeJoin(state *nodeState, op physical.IndexRangeJoin, left Rows) Rows {
	return joiner{Join: op.Join, scope: s, rightCols: op.Scan.Cols}.join(left, func(row *Row) Rows {
		t := state.table
		if t == nil {
			t = s.loaded(state, op.Scan, op.Reads(), indexesOf(op.Seeks))
		}
		return filter(t.find(row, op.Seeks, false, everyWorker), op.Filter)
	})
}

func indexesOf(seeks []physical.Seek) []*catalog.Index {
	return mapped(seeks, func(seek physical.Seek) *catalog.Index { return seek.Index })
}

// find yields once each row that any of the seeks finds. Their values are computed on outer.
func (t *table) find(outer *Row, seeks []physical.Seek, reverse bool, worker int) Rows {
	return func(yield func(*Row) bool) {
		found := map[int]bool{}
		for _, seek := range seeks {
			for at := range t.indexes[seek.Index].search(outer, nil, seek.Conds, reverse) {
				outer.scope.tick()
				row := t.rows[at]
				values := row.values[:len(t.cols)]
				if found[at] || worker != everyWorker && row.worker != worker ||
					!outer.With(t.cols, values).satisfies(seek.Conds) {
					continue
				}
				if len(seeks) > 1 {
					found[at] = true
				}
				if !yield(outer.scope.row(t.cols, values)) {
					return
				}
			}
		}
	}
}

// search yields the positions of the rows that start with prefix and whose next columns lie in the ranges of conds.
// A range may still hold rows with a NULL, which do not pass.
func (x *index) search(outer *Row, prefix []scalar.Value, conds []*scalar.Expr, reverse bool) iter.Seq[int] {
	if len(conds) == 0 || !slices.Contains([]scalar.Op{scalar.OpEq, scalar.OpIn, scalar.OpCall, scalar.OpIsNull}, conds[0].Op()) {
		from, to := x.limits(outer, prefix, conds)
		return x.between(from, to, reverse)
	}
	values := soughtValues(outer, conds[0])
	points := mapped(values, func(v scalar.Value) place { return place{values: append(slices.Clip(prefix), v)} })
	slices.SortFunc(points, x.compare)
	points = slices.CompactFunc(points, func(a, b place) bool { return x.compare(a, b) == 0 })
	if reverse {
		slices.Reverse(points)
	}
	return func(yield func(int) bool) {
		for _, point := range points {
			for at := range x.search(outer, point.values, conds[1:], reverse) {
				if !yield(at) {
					return
				}
			}
		}
	}
}

// soughtValues returns those that a condition allows its column.
func soughtValues(outer *Row, cond *scalar.Expr) []scalar.Value {
	values := outer.evalAll(cond.Args()[1:])
	switch cond.Op() {
	case scalar.OpIsNull:
		return []scalar.Value{scalar.Null}
	case scalar.OpCall:
		array := cond.Arg(1).Type()
		values = mapped(must(array.Array(values[0])).Elements, array.Element().Unpad)
	}
	return slices.DeleteFunc(values, scalar.Value.IsNull)
}

// limits returns where the range starts and ends that bounds pick among the keys with a prefix.
func (x *index) limits(outer *Row, prefix []scalar.Value, bounds []*scalar.Expr) (from, to place) {
	from, to = place{prefix, before}, place{prefix, after}
	narrow := func(op scalar.Op, values ...scalar.Value) {
		inclusive := op == scalar.OpLe || op == scalar.OpGe
		for i, v := range values {
			if v.IsNull() || !x.types[len(prefix)+i].KnowsOrder() {
				values, inclusive = values[:i], true
				break
			}
		}
		end, side := &from, after
		if (op == scalar.OpLt || op == scalar.OpLe) != x.Columns[len(prefix)].Desc {
			end, side = &to, before
		}
		if inclusive {
			side = -side
		}
		*end = place{slices.Concat(prefix, values), side}
	}
	for _, bound := range bounds {
		switch bound.Op() {
		case scalar.OpNot:
		case scalar.OpLike:
			start, _ := scalar.LikePrefix(bound.Arg(1).Value().Text())
			narrow(scalar.OpGe, scalar.TextValue(start))
			narrow(scalar.OpLt, scalar.TextValue(start+"\xff"))
		case scalar.OpOr:
			op, _, values := bound.RowComparison()
			narrow(op, outer.evalAll(values)...)
		default:
			narrow(bound.Op(), outer.eval(bound.Arg(1)))
		}
	}
	return from, to
}

// skipScan steps over the rows that a real index would skip.
func (s *scope) skipScan(state *nodeState, op physical.IndexSkipScan) Rows {
	return func(yield func(*Row) bool) {
		seeks := []physical.Seek{op.Seek}
		t := s.loaded(state, op.Scan, op.Reads(), indexesOf(seeks))
		var last *Row
		for row := range filter(t.find(s.row(nil, nil), seeks, false, everyWorker), op.Filter) {
			if last == nil || compareRows(ascending(scalar.Cols(op.Key)), last, row) != 0 {
				if last = row; !yield(row) {
					return
				}
			}
		}
	}
}
