package sqlgen

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// hideOrs keeps DuckDB from deriving a filter for each side from a join's OR, which the plan has done already.
func hideOrs(j logical.Join) logical.Join {
	j.Conds = scalar.Map(j.Conds, func(cond *scalar.Expr) *scalar.Expr {
		if cond.Op() == scalar.OpOr {
			return hidden(cond)
		}
		return cond
	})
	return j
}

// hidden returns a condition that passes the same rows as cond, and that an engine only evaluates.
func hidden(cond *scalar.Expr) *scalar.Expr { return scalar.New(scalar.OpIsTrue, scalar.Bool, cond) }

// onOneKey returns an inner hash join in which only one equality is left for the engine to hash on, if that one is
// selective by itself. DuckDB drops the rows that cannot match as it scans them, but only for a join with a single key.
func onOneKey(j logical.Join, probe, build *physical.Node) logical.Join {
	const probesPerRow = 10
	keys, _ := physical.HashKeys(j, probe.Cols, build.Cols)
	if j.Kind != logical.InnerJoin || len(keys) < 2 || probe.Rows < probesPerRow*build.Rows {
		return j
	}
	at := slices.IndexFunc(keys, func(key logical.Equality) bool { return !key.NullSafe && isSelective(key.Right.Col(), build) })
	if at < 0 {
		return j
	}
	j.Conds = scalar.Map(j.Conds, func(cond *scalar.Expr) *scalar.Expr {
		if key, ok := logical.EqualityBetween(cond, probe.Cols, build.Cols); ok && key != keys[at] {
			return hidden(cond)
		}
		return cond
	})
	return j
}

// isSelective reports whether col has the values of a small part of a table's key, and each in few rows of build.
func isSelective(col scalar.ColID, build *physical.Node) bool {
	const maxShare, maxRepeats = 0.2, 8
	if col == 0 || build.Props == nil {
		return false
	}
	equal := build.Props.Facts().Equal(col).With(col)
	for n := range build.All() {
		if _, ok := n.Op.(physical.Filter); ok && n.Rows <= maxShare*n.Inputs[0].Rows && build.Rows <= maxRepeats*n.Rows {
			if own := equal.Intersect(n.Props.Cols); !own.Empty() && n.Props.Facts().IsKey(own) {
				return true
			}
		}
	}
	return false
}
