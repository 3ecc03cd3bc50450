package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// window writes the calls as expressions of a projection, which more consumers read than the relation for windows.
func (w *writer) window(r *relation, op logical.Window) *relation {
	var m measured[*pb.Expression]
	for _, call := range op.Calls {
		m.add(w, r.fields, withoutFilter(call.Call), func(part measure) *pb.Expression {
			f := &pb.Expression_WindowFunction{
				FunctionReference: w.anchor(part.urn, part.function), Arguments: argumentsOf(part.args),
				OutputType: part.result.message(), Phase: pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT,
				Sorts: w.sortFields(r.fields, op.Order), Invocation: invocationOf(call.Call),
				Partitions: exprsOf(w.exprs(r.fields, mapped(op.Partition.Slice(), w.columns.Ref))),
			}
			w.setFrame(f, call.Frame, op.Order)
			return &pb.Expression{RexType: &pb.Expression_WindowFunction_{WindowFunction: f}}
		})
	}
	values := make([]value, len(m.fields))
	for i, f := range m.fields {
		values[i] = value{m.messages[i], f.typ}
	}
	r = w.extend(r, colsOf(m.fields), values)
	r.order = nil
	return m.finish(w, r)
}

// withoutFilter moves a FILTER, which a window function lacks in Substrait, into the argument of a strict aggregate.
func withoutFilter(call logical.Call) logical.Call {
	if call.Filter == nil {
		return call
	}
	if !call.Func.Strict || len(call.Args) > 1 {
		refuse("FILTER on the window function %s", call.Func.Name)
	}
	arg := scalar.True
	if len(call.Args) == 1 {
		arg = call.Args[0]
	}
	call.Args = []*scalar.Expr{
		scalar.New(scalar.OpCase, arg.Type(), call.Filter, arg, scalar.Const(scalar.Null, arg.Type())),
	}
	call.Filter = nil
	return call
}

func windowMeasure(call logical.Call, args []value) measure {
	f, signatures := call.Func, windowSignatures[call.Func.Name]
	if len(args) >= len(signatures) {
		refuseCall(f, call.Args)
	}
	if len(args) == 3 { // the value and its default
		both := unified([]value{args[0], args[2]})
		args[0], args[2] = both[0], both[1]
	}
	result := wireType{kind: f.Result.Kind}
	if len(args) > 0 {
		result = args[0].typ
	}
	return measure{arithmetic, f.Name + ":" + signatures[len(args)], args, result}
}

func (w *writer) setFrame(f *pb.Expression_WindowFunction, frame logical.Frame, order logical.Ordering) {
	offsets := frame.Start.Offset != nil || frame.End.Offset != nil
	f.BoundsType = pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE
	switch {
	case frame.Unit == logical.GroupsFrame:
		refuse("a frame of GROUPS")
	case frame.Exclude != logical.ExcludeNothing:
		refuse("a frame with EXCLUDE")
	case frame.Unit == logical.RowsFrame:
		f.BoundsType = pb.Expression_WindowFunction_BOUNDS_TYPE_ROWS
	case len(order) == 0: // all rows are peers
		f.BoundsType = pb.Expression_WindowFunction_BOUNDS_TYPE_ROWS
		frame = logical.Frame{End: logical.FrameBound{Kind: logical.UnboundedFollowing}}
	case offsets && !w.columns.Get(order[0].Col).Type().IsInteger():
		refuse("a RANGE frame with an offset over a key of type %s", w.columns.Get(order[0].Col).Type())
	}
	f.LowerBound, f.UpperBound = bound(frame.Start), bound(frame.End)
}

func bound(b logical.FrameBound) *pb.Expression_WindowFunction_Bound {
	var offset int64
	if b.Offset != nil {
		if b.Offset.Op() != scalar.OpConst || b.Offset.Value().IsNull() || b.Offset.Value().Int() < 0 {
			refuse("a frame with the offset %s", b.Offset)
		}
		offset = b.Offset.Value().Int()
	}
	out := &pb.Expression_WindowFunction_Bound{}
	switch {
	case slices.Contains([]logical.BoundKind{logical.UnboundedPreceding, logical.UnboundedFollowing}, b.Kind):
		out.Kind = &pb.Expression_WindowFunction_Bound_Unbounded_{Unbounded: &pb.Expression_WindowFunction_Bound_Unbounded{}}
	case offset == 0:
		out.Kind = &pb.Expression_WindowFunction_Bound_CurrentRow_{
			CurrentRow: &pb.Expression_WindowFunction_Bound_CurrentRow{},
		}
	case b.Kind == logical.Preceding:
		out.Kind = &pb.Expression_WindowFunction_Bound_Preceding_{
			Preceding: &pb.Expression_WindowFunction_Bound_Preceding{Offset: offset},
		}
	default:
		out.Kind = &pb.Expression_WindowFunction_Bound_Following_{
			Following: &pb.Expression_WindowFunction_Bound_Following{Offset: offset},
		}
	}
	return out
}

// ranked keeps the rows that rank at most l.Count in their partition.
func (w *writer) ranked(r *relation, l logical.PartitionLimit) *relation {
	call := logical.Call{Col: w.temporary(), Func: scalar.Builtin(l.Ranking.String())}
	calls := []logical.WindowCall{{Call: call, Frame: logical.DefaultFrame}}
	r = w.window(r, logical.Window{Partition: l.Partition, Order: l.Order, Calls: calls})
	most := constant(scalar.IntValue(l.Count), scalar.BigInt)
	return where(r, w.compare(scalar.OpLe, w.column(r.fields, call.Col), most))
}
