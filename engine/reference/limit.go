package reference

import (
	"cmp"
	"math"
	"slices"

	"github.com/emirpasic/gods/trees/binaryheap"

	"github.com/weir/weir/logical"
)

func sorted(input Rows, order logical.Ordering) Rows {
	if len(order) == 0 {
		return input
	}
	return deferred(func() Rows {
		return slices.Values(slices.SortedStableFunc(input, func(a, b *Row) int { return compareRows(order, a, b) }))
	})
}

// partiallySorted trusts that the input is sorted by the first presorted keys.
func partiallySorted(input Rows, order logical.Ordering, presorted int) Rows {
	return flatten(runs(input, order[:presorted]), func(run []*Row) Rows { return sorted(slices.Values(run), order[presorted:]) })
}

// bounds evaluates a limit's count and offset. No stream is as long as the count that stands for none.
func (s *scope) bounds(op logical.Limit) (count, offset uint64) {
	s.requireOrders(op.Order[:min(len(op.Order), 1)]) // a rule may have added the other keys, to break ties
	value := func(clause string, c logical.Count, absent uint64) uint64 {
		if !c.IsSet() {
			return absent
		}
		v := s.eval(c.Expr())
		if v.IsNull() {
			return absent
		}
		if v.Int() < 0 {
			failf("%s must not be negative", clause)
		}
		return uint64(v.Int())
	}
	offset = value("OFFSET", op.Offset, 0)
	return value("LIMIT", op.Count, math.MaxInt64), offset
}

// limit trusts that the input is in the limit's order.
func (s *scope) limit(input Rows, op logical.Limit) Rows {
	return deferred(func() Rows {
		count, offset := s.bounds(op)
		return cut(input, op, count, offset)
	})
}

func cut(input Rows, op logical.Limit, count, offset uint64) Rows {
	return func(yield func(*Row) bool) {
		if count == 0 {
			return
		}
		var last *Row
		var read uint64
		for row := range input {
			if read++; read <= offset {
				continue
			}
			if read > offset+count && compareRows(op.Order, last, row) != 0 {
				return
			}
			if last = row; !yield(row) || read == offset+count && !op.Ties {
				return
			}
		}
	}
}

func (s *scope) topN(input Rows, op logical.Limit) Rows {
	return s.watchedTopN(input, op, func(*Row) {})
}

// watchedTopN tells watch of the last row that it holds, from when it has had to drop one.
func (s *scope) watchedTopN(input Rows, op logical.Limit, watch func(last *Row)) Rows {
	return deferred(func() Rows {
		count, offset := s.bounds(op)
		return cut(deferred(func() Rows { return best(input, op, count+offset, watch) }), op, count, offset)
	})
}

// best returns the first need rows in order, with their ties if the limit keeps them. Among equals the earlier row wins.
func best(input Rows, op logical.Limit, need uint64, watch func(last *Row)) Rows {
	type arrival struct {
		*Row
		number int
	}
	compare := func(a, b arrival) int {
		return cmp.Or(compareRows(op.Order, a.Row, b.Row), cmp.Compare(a.number, b.number))
	}
	worstFirst := binaryheap.NewWith(func(a, b any) int { return compare(b.(arrival), a.(arrival)) })
	var kept []arrival // at first, the rows outside the heap that tie with its worst
	number := 0
	for row := range input {
		number++
		if worstFirst.Push(arrival{row, number}); uint64(worstFirst.Size()) <= need {
			continue
		}
		dropped, _ := worstFirst.Pop()
		worst, _ := worstFirst.Peek()
		watch(worst.(arrival).Row)
		ties := func(a arrival) bool { return op.Ties && compareRows(op.Order, a.Row, worst.(arrival).Row) == 0 }
		if len(kept) > 0 && !ties(kept[0]) {
			kept = kept[:0]
		}
		if ties(dropped.(arrival)) {
			kept = append(kept, dropped.(arrival))
		}
	}
	for a, ok := worstFirst.Pop(); ok; a, ok = worstFirst.Pop() {
		kept = append(kept, a.(arrival))
	}
	slices.SortFunc(kept, compare)
	return mapRows(slices.Values(kept), func(a arrival) *Row { return a.Row })
}

func partitionLimit(input Rows, op logical.PartitionLimit) Rows {
	partition := ascending(op.Partition)
	return flatten(runs(sorted(input, slices.Concat(partition, op.Order)), partition), func(rows []*Row) Rows {
		p, n := newPartition(rows, op.Order), 0
		for n < len(rows) && p.rank(op.Ranking, n) <= op.Count {
			n++
		}
		return slices.Values(rows[:n])
	})
}
