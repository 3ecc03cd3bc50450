package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (r *reader) aggregate(a *pb.AggregateRel) *rows {
	in := r.rel(a.Input)
	keyExprs, sets := groupings(a)
	keys := r.define(in, r.exprs(scope{rows: in}, keyExprs))
	var calls []logical.Call
	var results []*scalar.Expr
	for _, m := range a.Measures {
		call, result := r.measure(in, m.GetMeasure())
		call.Order = r.ordering(in, m.GetMeasure().GetSorts())
		if m.Filter != nil {
			call.Filter = r.condition(scope{rows: in}, m.Filter)
		}
		calls, results = append(calls, call), append(results, result)
	}
	if len(sets) <= 1 {
		out := &rows{node: logical.New(logical.Aggregate{Keys: scalar.Cols(keys...), Calls: calls}, in.node)}
		out.fields = slices.Concat(keys, r.define(out, results))
		return out
	}
	if r.isFromDataFusion() {
		refuse("grouping sets from DataFusion, which lays out their fields in its own way,")
	}
	op := logical.GroupingSets{Keys: keys, SetCol: r.New("set", scalar.Int), Calls: calls}
	for i, key := range keys {
		if slices.Contains(keys[:i], key) { // one may be NULL in a set that has the other
			op.Keys[i] = r.define(in, []*scalar.Expr{scalar.New(scalar.OpCoalesce, r.Ref(key).Type(), r.Ref(key))})[0]
		}
		op.Cols = append(op.Cols, r.Like(key))
	}
	for _, set := range sets {
		op.Sets = append(op.Sets, scalar.Cols(mapped(set, func(at uint32) scalar.ColID { return op.Keys[at] })...))
	}
	out := &rows{node: logical.New(op, in.node)}
	out.fields = slices.Concat(op.Cols, r.define(out, results), []scalar.ColID{op.SetCol})
	return out
}

// groupings returns the keys of an aggregate, and each set as positions among them.
func groupings(a *pb.AggregateRel) (keys []*pb.Expression, sets [][]uint32) {
	keys = slices.Clip(a.GroupingExpressions)
	used := map[uint32]bool{}
	for _, g := range a.Groupings {
		set := g.ExpressionReferences
		if len(a.GroupingExpressions) == 0 { // the older form has the expressions in each set
			set = mapped(g.GroupingExpressions, func(e *pb.Expression) uint32 { //nolint:staticcheck
				at := slices.IndexFunc(keys, func(key *pb.Expression) bool { return proto.Equal(key, e) })
				if at < 0 {
					at, keys = len(keys), append(keys, e)
				}
				return uint32(at)
			})
		}
		for _, at := range set {
			if int(at) >= len(keys) || len(keys) > maxFields {
				malformed("a grouping has key %d of %d", at, len(keys))
			}
			used[at] = true
		}
		sets = append(sets, set)
	}
	if len(used) < len(keys) {
		malformed("an aggregate has a key that is in no grouping")
	}
	return keys, sets
}

// measureCall is a call of an aggregate or window function, in any of its three messages.
type measureCall interface {
	functionCall
	GetPhase() pb.AggregationPhase
	GetInvocation() pb.AggregateFunction_AggregationInvocation
}

// measure returns a call, and the value that the plan makes of its column.
func (r *reader) measure(in *rows, m measureCall) (logical.Call, *scalar.Expr) {
	switch phase := m.GetPhase(); phase {
	case pb.AggregationPhase_AGGREGATION_PHASE_UNSPECIFIED, pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT:
	default:
		refuse("the phase %s", phase)
	}
	c := r.invocation(scope{rows: in}, m)
	call := logical.Call{Distinct: m.GetInvocation() == pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT}
	name, args := c.weirName(), c.args
	switch {
	case name == "count" && len(args) == 1 && !call.Distinct && args[0].Op() == scalar.OpConst && !args[0].Value().IsNull():
		args = nil
	case name == "min", name == "max":
		args = scalar.Map(args, inByteOrder)
	case name == "sum" && len(args) == 1 && args[0].Type().Kind == scalar.KindReal:
		args[0] = must(scalar.Cast(args[0], scalar.Double))
	}
	call.Func, call.Args = resolve(name, args)
	if call.Func.Kind == scalar.ScalarFunc {
		malformed("%s is not an aggregate or window function", c.name)
	}
	call.Col = r.New(name, call.Func.Result)
	result := r.Ref(call.Col)
	switch overIntegers := len(args) == 1 && args[0].Type().IsInteger(); {
	case name == "sum" && overIntegers:
		result = must(scalar.Cast(result, scalar.BigInt))
	case name == "avg" && overIntegers && c.result.IsInteger():
		result = apply("trunc", result)
	}
	return call, c.declared(result)
}

// windowCall is a call of a window function, in either of its messages.
type windowCall interface {
	measureCall
	GetBoundsType() pb.Expression_WindowFunction_BoundsType
	GetLowerBound() *pb.Expression_WindowFunction_Bound
	GetUpperBound() *pb.Expression_WindowFunction_Bound
}

func (r *reader) windows(w *pb.ConsistentPartitionWindowRel) *rows {
	in := r.rel(w.Input)
	results := mapped(w.WindowFunctions, func(f *pb.ConsistentPartitionWindowRel_WindowRelFunction) *scalar.Expr {
		return r.window(in, f, w.PartitionExpressions, w.Sorts)
	})
	in.fields = slices.Concat(in.fields, r.define(in, results))
	return in
}

// window adds a call to in, and returns its value.
func (r *reader) window(in *rows, f windowCall, partition []*pb.Expression, sorts []*pb.SortField) *scalar.Expr {
	op := logical.Window{Partition: scalar.Cols(r.define(in, r.exprs(scope{rows: in}, partition))...)}
	op.Order = r.ordering(in, sorts)
	call, result := r.measure(in, f)
	if call.Distinct {
		refuse("DISTINCT in a window function")
	}
	op.Calls = []logical.WindowCall{{Call: call, Frame: r.frame(f, op.Order)}}
	// Calls over the same window share an operator.
	last, ok := in.node.Op.(logical.Window)
	if ok && last.Partition == op.Partition && slices.Equal(last.Order, op.Order) &&
		!op.Reads().Intersects(in.node.Props().Cols.Minus(in.node.Inputs[0].Props().Cols)) {
		op.Calls, in.node = slices.Concat(last.Calls, op.Calls), in.node.Inputs[0]
	}
	in.node = logical.New(op, in.node)
	return result
}

func (r *reader) frame(f windowCall, order logical.Ordering) logical.Frame {
	frame := logical.Frame{
		Start: readBound(f.GetLowerBound(), logical.UnboundedPreceding),
		End:   readBound(f.GetUpperBound(), logical.UnboundedFollowing),
	}
	unit := f.GetBoundsType()
	switch offsets := frame.Start.Offset != nil || frame.End.Offset != nil; {
	case unit == pb.Expression_WindowFunction_BOUNDS_TYPE_ROWS,
		unit == pb.Expression_WindowFunction_BOUNDS_TYPE_UNSPECIFIED && len(order) == 0:
		frame.Unit = logical.RowsFrame
	case offsets && (len(order) != 1 || !r.Get(order[0].Col).Type().IsInteger()):
		refuse("a RANGE frame with an offset, over other than one integer key,")
	}
	return frame
}

func readBound(b *pb.Expression_WindowFunction_Bound, unbounded logical.BoundKind) logical.FrameBound {
	at := func(kind logical.BoundKind, offset int64) logical.FrameBound {
		if offset < 0 {
			malformed("a frame has the offset %d", offset)
		}
		return logical.FrameBound{Kind: kind, Offset: scalar.Const(scalar.IntValue(offset), scalar.BigInt)}
	}
	switch {
	case b.GetPreceding() != nil:
		return at(logical.Preceding, b.GetPreceding().Offset)
	case b.GetFollowing() != nil:
		return at(logical.Following, b.GetFollowing().Offset)
	case b.GetCurrentRow() != nil:
		return logical.FrameBound{Kind: logical.CurrentRow}
	}
	return logical.FrameBound{Kind: unbounded}
}
