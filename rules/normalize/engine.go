package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// What normalization makes has no alternative in the memo, so the engine must be able to run it or its fallback.

// onlyValue returns the aggregate that gives the value of a group's only row.
func (z *normalizer) onlyValue(t scalar.Type) *scalar.Func {
	if z.Engine.Calls("any_value") {
		return scalar.Builtin("any_value", t)
	}
	return scalar.Builtin("max", t)
}

// singleRow returns value, or fails if there are several rows. Without the function of that name, a cast fails.
func (z *normalizer) singleRow(rows, value *scalar.Expr) *scalar.Expr {
	if z.Engine.Calls("single_row") {
		return scalar.Call(scalar.Builtin("single_row", scalar.BigInt, value.Type()), rows, value)
	}
	text := func(s string) *scalar.Expr { return scalar.Const(scalar.TextValue(s), scalar.Text) }
	one := logical.Rows(1).Expr()
	several := scalar.Compare(scalar.OpGt, rows, one)
	verdict := scalar.New(scalar.OpCase, scalar.Text, several, text(scalar.ErrMultipleRows.Error()), text("1"))
	return when(scalar.Eq(scalar.New(scalar.OpCast, scalar.BigInt, verdict), one), value)
}

// canFilter reports whether the calls can be given a FILTER.
func (z *normalizer) canFilter(calls []logical.Call) bool {
	return z.Engine.Has(physical.AggregateFilter) || !slices.ContainsFunc(calls, func(c logical.Call) bool {
		return !c.Func.Strict || len(c.Args) > 1
	})
}

// canLimitEach reports whether a limit can be applied to each outer row's rows. A plain one has only a count.
func (z *normalizer) canLimitEach(op logical.Limit, plain bool) bool {
	if plain && z.Has("PartitionTopN") {
		return true
	}
	_, known := op.Need().Const()
	return z.Ranks(logical.RowNumber) && (!op.Ties || z.Ranks(logical.Rank)) && (known || z.Engine.Calls("limit_need"))
}
