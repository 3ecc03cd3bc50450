package fallback

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// filterAsCase serves the aggregates that skip a NULL.
//
//	sum(x) FILTER (WHERE p)  →  sum(CASE WHEN p THEN x END)
var filterAsCase = rules.Fallback("FilterAsCase", func(b *rules.Builder, m rules.Match[logical.Operator]) {
	if b.Engine.Has(physical.AggregateFilter) {
		return
	}
	var plain logical.Operator
	switch op := m.Op.(type) {
	case logical.Aggregate:
		op.Calls = unfilteredAll(op.Calls)
		plain = op
	case logical.GroupingSets:
		op.Calls = unfilteredAll(op.Calls)
		plain = op
	case logical.Window:
		op.Calls = slices.Clone(op.Calls)
		for i := range op.Calls {
			op.Calls[i].Call = unfiltered(op.Calls[i].Call)
		}
		plain = op
	}
	if plain != nil && !plain.Equal(m.Op) {
		b.Yield(plain, m.Input(0))
	}
}).Doc("Write an aggregate's FILTER as a CASE, for an engine that lacks it")

func unfilteredAll(calls []logical.Call) []logical.Call {
	calls = slices.Clone(calls)
	for i := range calls {
		calls[i] = unfiltered(calls[i])
	}
	return calls
}

// unfiltered leaves a call as it is if a NULL would not stand for a missing row.
func unfiltered(c logical.Call) logical.Call {
	if c.Filter == nil || !c.Func.Strict {
		return c
	}
	if len(c.Args) == 0 && c.Func.Is(scalar.Builtin("count")) {
		c.Func, c.Args, c.Enough = scalar.Builtin("count", scalar.BigInt), []*scalar.Expr{number(1)}, 0
	}
	// One NULL skips the row, but the filter would no longer guard the other arguments.
	if len(c.Args) == 0 || scalar.TraitsOf(c.Args[1:]...).Has(scalar.Fallible) {
		return c
	}
	c.Args = slices.Clone(c.Args)
	c.Args[0], c.Filter = when(c.Filter, c.Args[0]), nil
	return c
}

// sumCountsAsSum merges counts by a plain sum, which is a decimal, and NULL for no rows.
//
//	sum_counts(n)  →  coalesce(sum(n)::bigint, 0)
var sumCountsAsSum = rules.Fallback("SumCountsAsSum", func(b *rules.Builder, m rules.Match[logical.Aggregate]) {
	if b.Engine.Calls("sum_counts") {
		return
	}
	op, finish := m.Op, logical.Project{Pass: m.Op.Keys}
	op.Calls = slices.Clone(op.Calls)
	for i, call := range op.Calls {
		if !call.Func.Is(scalar.Builtin("sum_counts", scalar.BigInt)) {
			finish.Pass = finish.Pass.With(call.Col)
			continue
		}
		sum := scalar.Builtin("sum", scalar.BigInt)
		op.Calls[i].Func, op.Calls[i].Col = sum, b.Columns.New("sum", sum.Result)
		total := scalar.New(scalar.OpCast, scalar.BigInt, b.Columns.Ref(op.Calls[i].Col))
		total = scalar.New(scalar.OpCoalesce, scalar.BigInt, total, number(0))
		finish.Items = append(finish.Items, logical.Item{Col: call.Col, Expr: total})
	}
	if len(finish.Items) > 0 {
		b.Yield(finish, b.AddSized(m.Group().Rows(), op, m.Input(0)))
	}
}).Doc("Merge counts by sum, for an engine that lacks sum_counts")
