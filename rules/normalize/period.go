package normalize

import (
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/logical"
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

// monthToRange gives an index the days that a year and a month select together.
//
//	extract(year FROM at) = 1995 AND extract(month FROM at) = 3  →  at::date >= '1995-03-01' AND at::date < '1995-04-01'
var monthToRange = rules.Rewrite("MonthToRange", rules.Simplify,
	func(w *rules.Rewriter, op logical.Filter, n *logical.Node) *logical.Node {
		for i, cond := range op.Conds {
			of, month := fieldEquality(cond, "month", 12)
			for j := 0; of != nil && j < len(op.Conds); j++ {
				same, year := fieldEquality(op.Conds[j], "year", 9998)
				if same == nil || !same.Equal(of) {
					continue
				}
				day, conds := w.Fold(scalar.New(scalar.OpCast, scalar.Date, of)), slices.Clone(op.Conds)
				conds[i] = w.Fold(scalar.Compare(scalar.OpGe, day, firstDay(year, month)))
				conds[j] = w.Fold(scalar.Compare(scalar.OpLt, day, firstDay(year, month+1)))
				return logical.New(logical.Filter{Conds: scalar.AppendConjuncts(nil, scalar.And(conds...))}, n.Inputs...)
			}
		}
		return nil
	}).Doc("Turns a year and a month of one column into a range of its days.")

// fieldEquality returns the date or timestamp column whose field cond equates with a number from 1 to most, or nil.
func fieldEquality(cond *scalar.Expr, field string, most float64) (col *scalar.Expr, value int) {
	if cond.Op() != scalar.OpEq || cond.Arg(0).Op() != scalar.OpCall || !isConst(cond.Arg(1)) || isNull(cond.Arg(1)) {
		return nil, 0
	}
	call, number := cond.Arg(0), cond.Arg(1).Value()
	if name := call.Func().Name; name != "extract" && name != "date_part" || !call.Func().IsBuiltin() ||
		!isConst(call.Arg(0)) || !strings.EqualFold(call.Arg(0).Value().Text(), field) {
		return nil, 0
	}
	col, value = call.Arg(1), int(min(max(1, number.Float()), most))
	if col.Col() == 0 || !ranges.IsMoment(col.Type()) || value < 1 || number.Compare(scalar.IntValue(int64(value))) != 0 {
		return nil, 0
	}
	return col, value
}

func firstDay(year, month int) *scalar.Expr {
	return scalar.Const(scalar.DateOf(time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC)), scalar.Date)
}
