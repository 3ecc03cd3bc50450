package gms

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation/window"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

func (l *lowering) aggregate(op logical.Aggregate, in lowered) lowered {
	cols := layout(op.Keys.Slice())
	keys := make([]sql.Expression, len(cols))
	for i, col := range cols {
		keys[i] = l.hashKey(l.columns.Ref(col), in.cols)
	}
	outputs := l.columnsIn(cols, in.cols)
	for _, call := range op.Calls {
		cols, outputs = append(cols, call.Col), append(outputs, l.aggregateCall(call, in.cols))
	}
	if len(keys) == 0 && !slices.ContainsFunc(outputs, isFolding) {
		// Without a true aggregate, the engine would yield a row for each of the input.
		cols, outputs = append(cols, l.columns.New("rows", scalar.BigInt)), append(outputs, countRows())
	}
	return lowered{plan.NewGroupBy(outputs, keys, in.node), cols}
}

func isFolding(e sql.Expression) bool {
	_, picks := e.(*aggregation.AnyValue)
	return !picks
}

func countRows() *aggregation.Count {
	return aggregation.NewCount(expression.NewLiteral(int64(1), types.Int64))
}

func (l *lowering) aggregateCall(call logical.Call, row layout) sql.Expression {
	if len(call.Order) > 0 {
		refuse("a plan with an ordered aggregate")
	}
	if call.Func.Native != nil {
		return l.fill(call.Func, call.Args, row)
	}
	if len(call.Args) == 0 {
		return countRows()
	}
	arg := l.expr(call.Args[0], row)
	if call.Distinct && call.Func.Name == "count" {
		return aggregation.NewCountDistinct(arg)
	}
	switch call.Func.Name {
	case "count":
		return aggregation.NewCount(arg)
	case "sum", sum.Name:
		return aggregation.NewSum(arg)
	case "min":
		return aggregation.NewMin(arg)
	case "max":
		return aggregation.NewMax(arg)
	case "any_value":
		return aggregation.NewAnyValue(arg)
	}
	refuse("a plan with the function %s", call.Func.Name)
	return nil
}

// window relies on the engine's operator to yield the rows in the order in which it got them.
func (l *lowering) window(op physical.Window, input *physical.Node) lowered {
	in := l.node(input)
	cols, outputs := slices.Clone(in.cols), l.columnsIn(in.cols, in.cols)
	for _, call := range op.Calls {
		if call.Func.Native != nil && call.Func.Kind == scalar.WindowFunc {
			cols, outputs = append(cols, call.Col), append(outputs, l.fill(call.Func, call.Args, in.cols))
			continue
		}
		var e sql.Expression
		switch call.Func.Name {
		case "row_number":
			e = window.NewRowNumber(l.ctx)
		case "rank":
			e = window.NewRank(l.ctx)
		case "dense_rank":
			e = window.NewDenseRank(l.ctx)
		default:
			refuse("a plan with the window function %s", call.Func.Name)
		}
		over := sql.NewWindowDefinition(
			l.columnsIn(op.Partition.Slice(), in.cols), l.sortConditions(op.Order, in.cols, input.Props), nil, "", "")
		if len(op.Order) == 0 {
			over.Frame = plan.NewRowsUnboundedPrecedingToUnboundedFollowingFrame()
		}
		cols, outputs = append(cols, call.Col), append(outputs, e.(sql.WindowAdaptableExpression).WithWindow(l.ctx, over))
	}
	// The engine's operator never closes its input, so that is read through a spool.
	inputSchema := l.schema(in.cols)
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, inputs []sql.Node, _ sql.Row) (sql.RowIter, error) {
		stored := &spool{ctx: ctx, builder: b, source: inputs[0]}
		read := func(*sql.Context, sql.NodeExecBuilder, []sql.Node, sql.Row) (sql.RowIter, error) {
			return &spoolReader{spool: stored}, nil
		}
		return buildOwning(ctx, plan.NewWindow(outputs, &step{name: "Read", schema: inputSchema, run: read}), stored)
	}
	return lowered{cols: cols, node: &step{
		name: "Window", schema: l.schema(cols), inputs: []sql.Node{in.node}, exprs: outputs[len(in.cols):], run: run,
	}}
}
