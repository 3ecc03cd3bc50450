package normalize

import (
	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// periodToRange compares a column with the ends of a period, which is cheaper than computing each row's period, and
// lets an engine skip blocks of rows. Where an index may be on the expression itself, the index search does this.
//
//	extract(year FROM day) = 1995  →  day >= '1995-01-01' AND day < '1996-01-01'
var periodToRange = rules.RewriteExpr("PeriodToRange", func(w *rules.Rewriter, e *scalar.Expr) *scalar.Expr {
	if len(e.Arg(0).Args()) == 0 || !isConst(e.Arg(1)) || isNull(e.Arg(1)) {
		return nil
	}
	col := ranges.Column(e.Arg(0))
	if col == nil || col.Type().IsInteger() {
		return nil
	}
	if table := w.Columns.Get(col.Col()).Table; table != nil && len(table.Indexes) > 0 && w.Has("IndexScan") {
		return nil
	}
	if r, ok := ranges.Of(e.Op(), e.Arg(0), e.Arg(1)); ok && r.Exact {
		return scalar.And(r.Conds()...)
	}
	return nil
}, scalar.OpEq, scalar.OpLt, scalar.OpLe, scalar.OpGt, scalar.OpGe).
	Doc("Turns a comparison of a column's year, month or day with a constant into a range of the column.")
