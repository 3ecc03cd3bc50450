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
	"github.com/weir/weir/scalar"
)

func (t *translator) groupBy(n *plan.GroupBy, outer *scope) relation {
	x := t.extend(t.relation(n.Child, outer), outer)
	var op logical.Aggregate
	for _, key := range n.GroupByExprs {
		op.Keys = op.Keys.With(x.column(key))
	}
	input := x.done()
	// The engine takes a column that is no key from the group's first row. Unless that is a choice, it can be a key.
	isFixed := func(col scalar.ColID) bool {
		return op.Keys.Has(col) || len(n.GroupByExprs) > 0 && t.columns.Get(col).Type().EqualMeansSame() &&
			input.node.Props().Cols.Has(col) && input.node.Props().Facts().Closure(op.Keys).Has(col)
	}
	fields := make([]field, len(n.SelectDeps))
	aggregates := false
	for i, e := range n.SelectDeps {
		var call logical.Call
		switch e := e.(type) {
		case *expression.GetField:
			if col := t.resolve(e, x.in); isFixed(col) {
				op.Keys, fields[i] = op.Keys.With(col), field{e.Id(), col}
				continue
			}
			call = t.first(t.value(e, x.in))
		case sql.Aggregation:
			call = t.aggregate(e, x.in)
			_, picks := e.(*aggregation.AnyValue)
			aggregates = aggregates || !picks
		default:
			refuse("the grouped expression %T", e)
		}
		if len(input.order) > 0 && !call.Func.IgnoresOrder {
			refuse("an aggregate that takes the order of a subquery")
		}
		call.Col = t.columns.New(call.Func.Name, call.Func.Result)
		op.Calls, fields[i] = append(op.Calls, call), field{idOf(e), call.Col}
	}
	if len(n.GroupByExprs) == 0 && !aggregates {
		refuse("ANY_VALUE without another aggregate")
	}
	return relation{node: logical.New(op, input.node), fields: fields}
}

// first returns the call that takes a value from a group's first row, NULL too.
func (t *translator) first(value *scalar.Expr) logical.Call {
	slot := expression.NewGetField(0, t.types.engine(value.Type()), "value", true)
	f := &scalar.Func{
		Name: "first", Kind: scalar.AggregateFunc, Params: []scalar.Type{value.Type()}, Result: value.Type(),
		NullOnEmpty: true, NeverNull: true, IgnoresDuplicates: true, Native: aggregation.NewFirst(slot),
	}
	return logical.Call{Func: f, Args: []*scalar.Expr{value}}
}

// sum is the engine's. Its type is a float, but it adds decimals exactly, so a sum of sums is the same sum.
var sum = &scalar.Func{
	Name: "SUM", Kind: scalar.AggregateFunc, Params: []scalar.Type{scalar.AnyType}, Result: scalar.Double,
	Strict: true, NeverNull: true, NullOnEmpty: true, IgnoresOrder: true,
	Splitter: func(f *scalar.Func, args []*scalar.Expr) scalar.Split {
		return scalar.Split{
			Parts:  []scalar.Part{{Partial: f, Args: args, Merge: f}},
			Finish: func(merged []*scalar.Expr) *scalar.Expr { return merged[0] },
		}
	},
}

func (t *translator) aggregate(e sql.Aggregation, in *scope) logical.Call {
	if call, ok := t.knownAggregate(e, in); ok {
		return call
	}
	f, args := t.native(e, in)
	f.Kind = scalar.AggregateFunc
	switch e.(type) {
	case *aggregation.Avg, *aggregation.Sum, *aggregation.Min, *aggregation.Max:
		f.NullOnEmpty, f.IgnoresOrder = true, true
	case *aggregation.Count, *aggregation.CountDistinct:
		f.IgnoresOrder = true
	}
	return logical.Call{Func: f, Args: args}
}

// knownAggregate translates those that Weir can split, and move past joins and limits.
func (t *translator) knownAggregate(e sql.Aggregation, in *scope) (call logical.Call, ok bool) {
	if len(e.Children()) != 1 {
		return call, false
	}
	arg := e.Children()[0]
	if _, distinct := arg.(*expression.DistinctExpression); distinct {
		return call, false
	}
	var name string
	switch e.(type) {
	case *aggregation.Count:
		if literal, ok := arg.(*expression.Literal); ok && literal.Value() != nil {
			return logical.Call{Func: scalar.Builtin("count")}, true
		}
		name = "count"
	case *aggregation.CountDistinct:
		// The engine compares the values as text, whatever their collation.
		known, ok := knownType(arg.Type(t.ctx))
		if !ok || !known.EqualMeansSame() {
			return call, false
		}
		name, call.Distinct = "count", true
	case *aggregation.Min:
		name = "min"
	case *aggregation.Max:
		name = "max"
	case *aggregation.Sum:
		return logical.Call{Func: sum, Args: []*scalar.Expr{t.value(arg, in)}}, true
	default:
		return call, false
	}
	value := t.value(arg, in)
	call.Func, call.Args = scalar.Builtin(name, value.Type()), []*scalar.Expr{value}
	return call, name == "count" || call.Func.Result == value.Type() && !types.IsEnum(arg.Type(t.ctx))
}

// wholePartition is the frame that Weir is told of. The engine's own frame travels in the function.
var wholePartition = logical.Frame{Unit: logical.RowsFrame, End: logical.FrameBound{Kind: logical.UnboundedFollowing}}

func (t *translator) window(n *plan.Window, outer *scope) relation {
	x := t.extend(t.relation(n.Child, outer), outer)
	var ops []logical.Window
	fields := make([]field, len(n.SelectExprs))
	for i, e := range n.SelectExprs {
		over, ok := e.(sql.WindowAdaptableExpression)
		if !ok {
			fields[i] = field{idOf(e), x.column(e)}
			continue
		}
		op := t.windowCall(over, x)
		fields[i] = field{idOf(e), op.Calls[0].Col}
		at := slices.IndexFunc(ops, func(o logical.Window) bool {
			return o.Partition == op.Partition && slices.Equal(o.Order, op.Order)
		})
		if at < 0 {
			ops = append(ops, op)
		} else {
			ops[at].Calls = append(ops[at].Calls, op.Calls...)
		}
	}
	r := x.done()
	for _, op := range ops {
		r = r.then(op)
	}
	r.fields = fields
	return r
}

// windowCall shows Weir the order of a ranking, since a bound on that is a top-N. Any other function sorts its
// partition by itself. Rows that tie keep the order of a subquery.
func (t *translator) windowCall(e sql.WindowAdaptableExpression, x *extension) logical.Window {
	over := e.Window()
	if over == nil {
		refuse("a window function without a window")
	}
	op := logical.Window{Order: x.in.order}
	for _, key := range over.PartitionBy {
		value := t.value(key, x.in)
		if value.Traits().Has(scalar.Volatile) {
			refuse("a volatile partition")
		}
		op.Partition = op.Partition.With(x.holding("partition", value))
	}
	call := logical.WindowCall{Frame: logical.DefaultFrame}
	switch e.(type) {
	case *window.RowNumber:
		call.Func, op.Order = scalar.Builtin("row_number"), append(x.ordering(over.OrderBy), op.Order...)
	case *window.Rank:
		call.Func, op.Order = scalar.Builtin("rank"), x.ordering(over.OrderBy)
	case *window.DenseRank:
		call.Func, op.Order = scalar.Builtin("dense_rank"), x.ordering(over.OrderBy)
	default:
		call.Func, call.Args = t.native(e, x.in)
		call.Func.Kind, call.Frame = scalar.WindowFunc, wholePartition
	}
	call.Col = t.columns.New(call.Func.Name, call.Func.Result)
	op.Calls = []logical.WindowCall{call}
	return op
}
