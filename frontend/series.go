package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Two set-returning functions have operators of their own, which every engine runs and estimates can see into.

const seriesName = "generate_series"

// plainRows returns the rows of a lone call as a Series or as Values, or nil.
func (b *binder) plainRows(call logical.SetCall, ordinality scalar.ColID) *logical.Node {
	switch f := call.Func; {
	case f.Syntax == "" || call.Spreads:
	case f.Name == function.UnnestName:
		return b.listedRows(call, ordinality)
	case f.Name == seriesName && len(call.Args) <= 3:
		return b.seriesRows(call, ordinality)
	}
	return nil
}

func (b *binder) listedRows(call logical.SetCall, ordinality scalar.ColID) *logical.Node {
	elements, ok := b.writtenElements(call.Args[0])
	if !ok {
		return nil
	}
	values := logical.Values{Cols: call.Cols}
	if ordinality != 0 {
		values.Cols = []scalar.ColID{call.Cols[0], ordinality}
	}
	for i, e := range elements {
		row := []*scalar.Expr{e, scalar.Const(scalar.IntValue(int64(i+1)), scalar.BigInt)}
		values.Rows = append(values.Rows, row[:len(values.Cols)])
	}
	return logical.New(values)
}

// seriesRows numbers the rows, if it must, in the direction of the step.
func (b *binder) seriesRows(call logical.SetCall, ordinality scalar.ColID) *logical.Node {
	series := logical.Series{Col: call.Cols[0], Start: call.Args[0], Stop: call.Args[1]}
	if len(call.Args) == 3 {
		series.Step = call.Args[2]
	} else {
		series.Step = b.coerce(integer(1), call.Func.Result)
	}
	if ordinality == 0 {
		return logical.New(series)
	}
	step, err := scalar.Eval(series.Step, nil)
	if err != nil {
		return nil
	}
	key := logical.Asc(series.Col)
	if step.Float() < 0 {
		key = key.Reverse()
	}
	number := logical.Call{Col: ordinality, Func: scalar.Builtin("row_number")}
	calls := []logical.WindowCall{{Call: number, Frame: logical.DefaultFrame}}
	return logical.New(logical.Window{Order: logical.Ordering{key}, Calls: calls}, logical.New(series))
}

// seriesArguments gives types to those that PostgreSQL would call ambiguous: small integers, and literals alone.
func (b *binder) seriesArguments(n *ast.FuncCall, args []*scalar.Expr) []*scalar.Expr {
	if len(args) < 2 || len(args) > 4 {
		fail(b.pos(n.Location), "generate_series takes a start, a stop and an optional step")
	}
	t, err := scalar.CommonType(args[0].Type(), args[1].Type())
	if err != nil || t != scalar.SmallInt && (isTyped(args[0]) || isTyped(args[1])) {
		return args
	}
	if len(args) == 2 || !isTyped(args[2]) || args[2].Type().IsInteger() {
		args[0] = b.coerce(args[0], scalar.Int)
	}
	return args
}
