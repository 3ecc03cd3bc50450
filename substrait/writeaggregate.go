package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// measure is a call of one of Substrait's aggregate or window functions.
type measure struct {
	urn, function string
	args          []value
	result        wireType
}

// measures returns the calls that compute one of Weir's, and unless it is just one of those, how to finish it.
func (w *writer) measures(row []field, call logical.Call) (parts []measure, finish func(parts []value) value) {
	f, args := call.Func, w.exprs(row, call.Args)
	if !f.IsBuiltin() {
		refuseCall(f, call.Args)
	}
	count := measure{generic, "count:any", args, wireBigInt}
	switch name := f.Name; {
	case f.Kind == scalar.WindowFunc:
		return []measure{windowMeasure(call, args)}, nil
	case name == "count" && len(args) == 0:
		return []measure{{generic, "count:", nil, wireBigInt}}, nil
	case name == "count":
		return []measure{count}, nil
	case name == "sum_counts":
		return []measure{{arithmetic, "sum:i64", args, wireBigInt}}, func(sum []value) value {
			return w.coalesce(sum[0], constant(scalar.IntValue(0), scalar.BigInt))
		}
	case name == "sum" && f.Result.Kind == scalar.KindDecimal:
		return []measure{decimalSum(args[0])}, nil
	case name == "avg" && f.Result.Kind == scalar.KindDecimal:
		// Substrait's own average has no more places than its argument.
		return []measure{decimalSum(args[0]), count}, func(parts []value) value {
			return w.decimalArithmetic("divide", parts[0], parts[1].as(wireBigInt.asDecimal()))
		}
	case name == "avg" && f.Result.Kind == scalar.KindDouble:
		args[0] = args[0].as(wireDouble)
	case name == "any_value" && f.Result.Kind == scalar.KindBool:
		f = scalar.Builtin("bool_and", scalar.Bool)
	case name == "any_value": // more consumers have min, which is as good as any
		f = scalar.Builtin("min", f.Result)
	case name == "min", name == "max":
		checkOrder(f.Result)
	}
	t, result, ok := twinOf(f, args)
	if !ok {
		refuseCall(call.Func, call.Args)
	}
	return []measure{{t.extension, t.name + ":" + signatureOf(args), args, result}}, nil
}

func decimalSum(arg value) measure {
	arg = arg.as(arg.typ.asDecimal())
	result := arg.typ
	result.precision = maxPrecision
	return measure{decimalArithmetic, "sum:dec", []value{arg}, result}
}

func invocationOf(call logical.Call) pb.AggregateFunction_AggregationInvocation {
	if call.Distinct {
		return pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT
	}
	return pb.AggregateFunction_AGGREGATION_INVOCATION_ALL
}

// measured is the calls of one operator as a list of messages, each of which is there once and becomes a field.
type measured[M proto.Message] struct {
	messages []M
	fields   []field
	calls    []measuredCall
}

type measuredCall struct {
	col    scalar.ColID
	parts  []scalar.ColID
	finish func(parts []value) value
}

// add adds what a call needs, given the way to write each measure.
func (m *measured[M]) add(w *writer, row []field, call logical.Call, write func(measure) M) {
	parts, finish := w.measures(row, call)
	cols := mapped(parts, func(part measure) scalar.ColID {
		message := write(part)
		at := slices.IndexFunc(m.messages, func(other M) bool { return proto.Equal(message, other) })
		if at >= 0 {
			return m.fields[at].col
		}
		col := call.Col
		if finish != nil {
			col = w.temporary()
		}
		m.messages, m.fields = append(m.messages, message), append(m.fields, field{col, part.result})
		return col
	})
	if cols[0] != call.Col {
		m.calls = append(m.calls, measuredCall{call.Col, cols, finish})
	}
}

// finish adds to a relation that has the measures the columns that are computed from them.
func (m *measured[M]) finish(w *writer, r *relation) *relation {
	if len(m.calls) == 0 {
		return r
	}
	cols := mapped(m.calls, func(c measuredCall) scalar.ColID { return c.col })
	return w.extend(r, cols, mapped(m.calls, func(c measuredCall) value {
		parts := mapped(c.parts, func(col scalar.ColID) value { return w.column(r.fields, col) })
		if c.finish == nil {
			return parts[0]
		}
		return c.finish(parts)
	}))
}

// aggregate writes any phase as a whole one: a Local aggregate may yield each group in just one piece.
func (w *writer) aggregate(input *physical.Node, a logical.Aggregate) *relation {
	return w.grouped(input, a.Keys.Slice(), []scalar.ColSet{a.Keys}, 0, a.Calls)
}

func (w *writer) groupingSets(input *physical.Node, g logical.GroupingSets) *relation {
	if w.GroupingSets || len(g.Sets) == 1 {
		return w.allSets(input, g, 0)
	}
	if !input.Props.Repeatable() {
		refuse("without Options.GroupingSets, grouping sets over rows that may differ each time")
	}
	union := logical.UnionAll{Cols: append(slices.Clone(g.Cols), g.SetCol)}
	for _, call := range g.Calls {
		union.Cols = append(union.Cols, call.Col)
	}
	var arms []*relation
	for i := range g.Sets {
		one := g
		one.Sets = g.Sets[i : i+1]
		arms, union.From = append(arms, w.allSets(input, one, i)), append(union.From, union.Cols)
	}
	return w.union(union, arms)
}

// allSets writes one aggregate. If that has a single set, number is its number.
func (w *writer) allSets(input *physical.Node, g logical.GroupingSets, number int) *relation {
	var used scalar.ColSet
	for _, set := range g.Sets {
		used = used.Union(set)
	}
	r := w.grouped(input, used.Slice(), g.Sets, g.SetCol, g.Calls)
	cols, values := slices.Clone(g.Cols), make([]value, len(g.Cols))
	for i, key := range g.Keys {
		if used.Has(key) {
			values[i] = w.column(r.fields, key)
		} else {
			values[i] = w.nullOf(key)
		}
	}
	if len(g.Sets) == 1 {
		cols, values = append(cols, g.SetCol), append(values, integer(number))
	}
	return w.extend(r, cols, values)
}

// grouped yields the keys and the calls, and with several sets the index of each row's set.
func (w *writer) grouped(
	below *physical.Node, keys []scalar.ColID, sets []scalar.ColSet, setCol scalar.ColID, calls []logical.Call,
) *relation {
	before := w.groupings
	input, keySet := w.node(below), scalar.Cols(keys...)
	// DataFusion knows the keys of the aggregates below, and may know those of the tables.
	others := scalar.Cols(colsOf(input.fields)...).Minus(keySet)
	mayDetermine := w.groupings > before && !others.Empty() || below.Props.Facts().Closure(keySet).Intersects(others)
	if len(keys) > 0 {
		w.groupings++
	}
	rel := &pb.AggregateRel{Common: &pb.RelCommon{}, Input: input.rel}
	r := &relation{rel: &pb.Rel{RelType: &pb.Rel_Aggregate{Aggregate: rel}}, common: rel.Common}
	for _, key := range keys {
		v := w.column(input.fields, key)
		if mayDetermine && !w.BareKeys {
			v = w.coalesce(v, null(v.typ))
		}
		rel.GroupingExpressions, r.fields = append(rel.GroupingExpressions, v.expr), append(r.fields, field{key, v.typ})
	}
	for _, set := range sets {
		refs := mapped(set.Slice(), func(key scalar.ColID) uint32 { return uint32(slices.Index(keys, key)) })
		rel.Groupings = append(rel.Groupings, &pb.AggregateRel_Grouping{ExpressionReferences: refs})
	}
	if len(keys)+len(calls) == 0 { // Substrait has no aggregate that yields no field
		calls = []logical.Call{{Col: w.temporary(), Func: scalar.Builtin("count")}}
	}
	var m measured[*pb.AggregateRel_Measure]
	for _, call := range calls {
		m.add(w, input.fields, call, func(part measure) *pb.AggregateRel_Measure {
			written := &pb.AggregateRel_Measure{Measure: &pb.AggregateFunction{
				FunctionReference: w.anchor(part.urn, part.function), Arguments: argumentsOf(part.args),
				OutputType: part.result.message(), Phase: pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT,
				Sorts: w.sortFields(input.fields, call.Order), Invocation: invocationOf(call),
			}}
			if call.Filter != nil {
				written.Filter = w.expr(input.fields, call.Filter).expr
			}
			return written
		})
	}
	rel.Measures, r.fields = m.messages, append(r.fields, m.fields...)
	if len(sets) > 1 {
		r.fields = append(r.fields, field{setCol, wireInt})
	}
	return m.finish(w, r)
}
