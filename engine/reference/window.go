package reference

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// partition is the sorted rows of one partition of a window.
type partition struct {
	rows  []*Row
	order logical.Ordering
	// groupOf numbers each row's group of peers. Group g spans the rows from starts[g] up to starts[g+1].
	groupOf, starts []int
}

func newPartition(rows []*Row, order logical.Ordering) *partition {
	p := &partition{rows: rows, order: order, groupOf: make([]int, len(rows))}
	for i, row := range rows {
		if i == 0 || compareRows(order, rows[i-1], row) != 0 {
			p.starts = append(p.starts, i)
		}
		p.groupOf[i] = len(p.starts) - 1
	}
	p.starts = append(p.starts, len(rows))
	return p
}

// peers returns the span of the rows that tie with row i.
func (p *partition) peers(i int) (start, end int) {
	return p.starts[p.groupOf[i]], p.starts[p.groupOf[i]+1]
}

func (p *partition) rank(ranking logical.Ranking, i int) int64 {
	switch ranking {
	case logical.Rank:
		i, _ = p.peers(i)
	case logical.DenseRank:
		i = p.groupOf[i]
	}
	return int64(i + 1)
}

// window trusts that the input is sorted by its partition and order.
func window(input Rows, op logical.Window) Rows {
	cols := mapped(op.Calls, func(call logical.WindowCall) scalar.ColID { return call.Col })
	return flatten(runs(input, ascending(op.Partition)), func(rows []*Row) Rows {
		rows[0].scope.requireOrders(op.Order)
		funcs := mapped(op.Calls, newPartition(rows, op.Order).function)
		return func(yield func(*Row) bool) {
			for i, row := range rows {
				if !yield(row.With(cols, mapped(funcs, func(f windowFunc) scalar.Value { return f(i) }))) {
					return
				}
			}
		}
	})
}

// windowFunc returns a call's value for the i-th row of a partition. It is asked for each row in turn.
type windowFunc func(i int) scalar.Value

func (p *partition) function(call logical.WindowCall) windowFunc {
	if call.Func.Kind == scalar.AggregateFunc {
		return p.aggregate(call)
	}
	if ranking, ok := call.Ranking(); ok {
		return func(i int) scalar.Value { return scalar.IntValue(p.rank(ranking, i)) }
	}
	switch call.Func.Name {
	case "percent_rank":
		return func(i int) scalar.Value {
			return scalar.DoubleValue(float64(p.rank(logical.Rank, i)-1) / float64(max(len(p.rows)-1, 1)))
		}
	case "cume_dist":
		return func(i int) scalar.Value {
			_, end := p.peers(i)
			return scalar.DoubleValue(float64(end) / float64(len(p.rows)))
		}
	case "ntile":
		return p.ntile(p.rows[0].eval(call.Args[0]))
	case "lag":
		return p.shifted(call.Args, -1)
	case "lead":
		return p.shifted(call.Args, 1)
	case "first_value", "last_value", "nth_value":
		return p.picked(call)
	}
	failf("window function %s cannot be evaluated here", call.Func.Name)
	return nil
}

// aggregate starts afresh for each row, unless its frame only grew at the end.
func (p *partition) aggregate(call logical.WindowCall) windowFunc {
	f := newFramer(p, call.Frame)
	var acc *accumulator
	var from, to int
	return func(i int) scalar.Value {
		start, end := f.span(i)
		if acc == nil || start != from || end < to || call.Frame.Exclude != logical.ExcludeNothing ||
			len(call.Order) > 0 {
			acc, from, to = newAccumulator(&call.Call), start, start
		}
		for ; to < end; to++ {
			p.rows[to].scope.tick()
			if !f.excludes(i, to) {
				acc.add(p.rows[to])
			}
		}
		return acc.result()
	}
}

func (p *partition) ntile(count scalar.Value) windowFunc {
	if count.IsNull() {
		return func(int) scalar.Value { return scalar.Null }
	}
	if count.Int() <= 0 {
		failf("argument of ntile must be greater than zero")
	}
	size, larger := len(p.rows)/int(count.Int()), len(p.rows)%int(count.Int())
	return func(i int) scalar.Value {
		if i < larger*(size+1) {
			return scalar.IntValue(int64(i/(size+1) + 1))
		}
		return scalar.IntValue(int64((i-larger)/size + 1))
	}
}

func (p *partition) shifted(args []*scalar.Expr, direction int64) windowFunc {
	return func(i int) scalar.Value {
		distance := scalar.IntValue(1)
		if len(args) > 1 {
			distance = p.rows[i].eval(args[1])
		}
		switch at := int64(i) + direction*distance.Int(); {
		case distance.IsNull():
		case at >= 0 && at < int64(len(p.rows)):
			return p.rows[at].eval(args[0])
		case len(args) > 2:
			return p.rows[i].eval(args[2])
		}
		return scalar.Null
	}
}

// picked is first_value, last_value or nth_value.
func (p *partition) picked(call logical.WindowCall) windowFunc {
	f := newFramer(p, call.Frame)
	return func(i int) scalar.Value {
		nth := scalar.IntValue(1)
		if len(call.Args) > 1 {
			nth = p.rows[i].eval(call.Args[1])
		}
		if nth.IsNull() {
			return scalar.Null
		}
		if nth.Int() <= 0 {
			failf("argument of nth_value must be greater than zero")
		}
		start, end := f.span(i)
		frame, left := slices.All(p.rows[start:end]), nth.Int()
		if call.Func.Name == "last_value" {
			frame = slices.Backward(p.rows[start:end])
		}
		for at, row := range frame {
			if f.excludes(i, start+at) {
				continue
			}
			left--
			if left == 0 {
				return row.eval(call.Args[0])
			}
		}
		return scalar.Null
	}
}
