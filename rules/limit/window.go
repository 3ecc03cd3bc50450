package limit

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// belowWindow copies a limit below an unpartitioned window in the same order, if no function there reads a later row.
var belowWindow = over("LimitBelowWindow", pushBelowWindow).Doc("Copy a limit below a window in the same order")

func pushBelowWindow(b *rules.Builder, limit logical.Limit, window rules.Match[logical.Window]) {
	pushed, ok := limit.PushDown()
	input, sees := window.Input(0), reachOf(window.Op)
	if b.Unless(ok, needsEveryRow) || b.Unless(window.Op.Partition.Empty(), "the window is partitioned") ||
		b.Unless(window.Op.Order.HasPrefix(limit.Order), "the window has another order") ||
		b.Unless(sees < laterRows, "a function reads rows that the limit would drop") {
		return
	}
	if !pushed.Ties {
		pushed.Order = window.Op.Order
		pushed.Ties = sees == peers && !input.Props.Facts().IsKey(pushed.Order.Cols())
	}
	if shorter := cut(b, pushed, input); shorter != input {
		b.YieldSettled(limit, b.Add(window.Op, shorter))
	}
}

// rankBound turns an upper bound on row_number, rank or dense_rank into a top-N of each partition. The bound stays.
var rankBound = rules.Explore("RankBound", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	window, ok := rules.First[logical.Window](filter.Input(0))
	if !ok {
		return
	}
	top, ok := boundOn(window.Op, filter.Op.Conds)
	input, sees := window.Input(0), reachOf(window.Op)
	if b.Unless(ok, "no condition bounds a rank from above") || window.Group().Props.Traits.Has(scalar.SideEffects) ||
		b.Unless(sees < laterRows, "a function reads rows that the bound would drop") {
		return
	}
	if input.Props.Facts().IsKey(top.Reads()) {
		top.Ranking = logical.RowNumber
	} else if top.Ranking == logical.RowNumber && sees == peers || top.Ranking == logical.DenseRank && top.Count == 1 {
		top.Ranking = logical.Rank
	}
	shorter := input
	if firstRows, ok := top.AsLimit(input.Props); ok {
		shorter = cut(b, firstRows, input)
	} else if len(top.Order) > 0 || top.Ranking == logical.RowNumber {
		shorter = b.Add(top, input)
	}
	if shorter != input {
		b.Yield(filter.Op, b.Add(window.Op, shorter))
	}
}).Doc("Keep only the rows of each partition that a bound on their rank admits")

// extremeBound serves a row that is compared with the least or greatest value of its partition. Only the rows that
// rank first can have that value, and they alone decide it.
var extremeBound = rules.Explore("ExtremeBound", func(b *rules.Builder, filter rules.Match[logical.Filter]) {
	window, ok := rules.First[logical.Window](filter.Input(0))
	if !ok || len(window.Op.Calls) != 1 || filter.Expr.Settled {
		return
	}
	call, input := window.Op.Calls[0], window.Input(0)
	if !window.Op.SeesWholePartition(call) || !isExtreme(call.Call) || call.Filter != nil ||
		input.Props.Traits.Has(scalar.SideEffects) {
		return
	}
	equates := func(cond *scalar.Expr) bool {
		a, b, ok := cond.EquatedCols()
		return ok && scalar.Cols(a, b) == scalar.Cols(call.Col, call.Args[0].Col())
	}
	if b.Unless(slices.ContainsFunc(filter.Op.Conds, equates), "no condition equates the value with its extreme") {
		return
	}
	rows, order := candidates(b, call.Call, input)
	top := logical.PartitionLimit{Partition: window.Op.Partition, Order: order, Count: 1, Ranking: logical.Rank}
	if firstRows, ok := top.AsLimit(rows.Props); ok {
		rows = cut(b, firstRows, rows)
	} else {
		rows = b.Add(top, rows)
	}
	b.YieldSettled(filter.Op, b.Add(window.Op, rows))
}).Doc("Keep only the rows of each partition that can equal its min or max")

// boundOn returns the rows that the tightest upper bound on one of the window's ranks admits.
func boundOn(window logical.Window, conds []*scalar.Expr) (top logical.PartitionLimit, found bool) {
	for _, call := range window.Calls {
		ranking, ranks := call.Ranking()
		for _, cond := range conds {
			if n, ok := upperBound(cond, call.Col); ranks && ok && (!found || n < top.Count) {
				top = logical.PartitionLimit{
					Partition: window.Partition, Order: window.Order, Count: n, Ranking: ranking,
				}
				found = true
			}
		}
	}
	return top, found
}

// upperBound returns the greatest positive integer in col that can satisfy cond, or zero if none can.
func upperBound(cond *scalar.Expr, col scalar.ColID) (n int64, ok bool) {
	op := cond.Op()
	if op != scalar.OpLt && op != scalar.OpLe && op != scalar.OpEq && op != scalar.OpIn || cond.Arg(0).Col() != col {
		return 0, false
	}
	for _, bound := range cond.Args()[1:] {
		if bound.Op() != scalar.OpConst || !bound.Type().IsInteger() {
			return 0, false
		}
		n = max(n, bound.Value().Int())
	}
	if op == scalar.OpLt {
		n = max(n-1, 0)
	}
	return n, true
}

// reach is how far past the current row a window function reads.
type reach uint8

const (
	earlierRows reach = iota
	peers
	laterRows
)

func reachOf(window logical.Window) reach {
	furthest := earlierRows
	for _, call := range window.Calls {
		furthest = max(furthest, callReach(call))
	}
	return furthest
}

func callReach(call logical.WindowCall) reach {
	if _, ranks := call.Ranking(); ranks {
		return earlierRows
	}
	if call.Func.Kind == scalar.WindowFunc {
		switch call.Func.Name {
		case "first_value", "last_value", "nth_value":
		case "lag":
			if len(call.Args) == 1 || call.Args[1].Op() == scalar.OpConst && call.Args[1].Value().Int() >= 0 {
				return earlierRows
			}
			return laterRows
		default:
			return laterRows
		}
	}
	switch {
	case call.Frame.End.Kind > logical.CurrentRow:
		return laterRows
	case call.Frame.Unit == logical.RowsFrame:
		return earlierRows
	}
	return peers
}
