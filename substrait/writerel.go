package substrait

import (
	"reflect"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// relation is a Substrait relation, with the column that each of its fields holds.
type relation struct {
	rel *pb.Rel
	// common is that of rel, or nil if it has none.
	common *pb.RelCommon
	fields []field
	// order is the one that a consumer is sure to keep.
	order logical.Ordering
}

type field struct {
	col scalar.ColID
	typ wireType
}

func colsOf(row []field) []scalar.ColID {
	return mapped(row, func(f field) scalar.ColID { return f.col })
}

func position(row []field, col scalar.ColID) int {
	return slices.IndexFunc(row, func(f field) bool { return f.col == col })
}

// node returns the relation that yields the rows of n.
func (w *writer) node(n *physical.Node) *relation {
	w.count()
	r := w.operator(n)
	checkFields(n.Op.Name(), reflect.ValueOf(n.Op))
	return w.keep(r, n.Cols)
}

func (w *writer) operator(n *physical.Node) *relation {
	input := func(i int) *relation { return w.node(n.Inputs[i]) }
	switch op := n.Op.(type) {
	case physical.TableScan:
		return w.scan(op.Scan, n.Cols, nil)
	case physical.IndexScan:
		return w.scan(op.Scan, n.Cols, op.Seek)
	case physical.IndexRangeScan:
		return w.scan(op.Scan, n.Cols, append(sought(op.Seeks...), op.Filter...))
	case physical.IndexSkipScan:
		rows := w.scan(op.Scan, n.Cols.With(op.Key), append(sought(op.Seek), op.Filter...))
		return w.ranked(rows, logical.PartitionLimit{Partition: scalar.Cols(op.Key), Count: 1})
	case physical.SourceScan:
		return w.limit(w.scan(op.Scan, n.Cols.Union(op.Reads()), op.Conds), op.Limit)
	case physical.Values:
		return w.values(op.Values)
	case physical.Sort, physical.Exchange:
		return input(0) // whatever needs an order asks for it again
	case physical.Filter:
		return w.filter(input(0), op.Conds)
	case physical.Project:
		return w.project(input(0), op.Items)
	case physical.Limit:
		return w.limit(input(0), op.Limit)
	case physical.TopN:
		return w.limit(input(0), op.Limit)
	case physical.PartitionTopN:
		return w.ranked(input(0), op.PartitionLimit)
	case physical.HashAggregate:
		return w.aggregate(n.Inputs[0], op.Aggregate)
	case physical.PartitionwiseAggregate:
		return w.aggregate(n.Inputs[0], op.Aggregate)
	case physical.StreamAggregate:
		return w.aggregate(n.Inputs[0], op.Aggregate)
	case physical.TopNAggregate:
		return w.limit(w.filter(w.aggregate(n.Inputs[0], op.Aggregate), op.Having), op.Limit)
	case physical.GroupingSets:
		return w.groupingSets(n.Inputs[0], op.GroupingSets)
	case physical.Window:
		return w.window(input(0), op.Window)
	case physical.HashJoin:
		return w.join(op.Join, input(0), input(1), op.BuildLeft)
	case physical.PartitionwiseJoin:
		return w.join(op.Join, input(0), input(1), false)
	case physical.MergeJoin:
		return w.join(op.Join, input(0), input(1), false)
	case physical.NestedLoopJoin:
		return w.join(op.Join, input(0), input(1), false)
	case physical.IndexLookupJoin:
		return w.join(op.Join, input(0), w.scan(op.Scan, n.Cols.Union(op.Reads()), op.Filter), true)
	case physical.IndexRangeJoin:
		return w.join(op.Join, input(0), w.scan(op.Scan, n.Cols.Union(op.Reads()), op.Filter), true)
	case physical.Apply:
		return w.apply(op.Join, input(0), n.Inputs[1])
	case physical.UnionAll:
		return w.union(op.UnionAll, mapped(n.Inputs, w.node))
	case physical.Sequence:
		return w.sequence(n.Inputs[0], n.Inputs[1])
	case physical.CTEConsumer:
		return w.consume(op.Consumer, n.Cols)
	}
	refuse("the operator %s", n.Op.Name())
	return nil
}

// sought returns the conditions that the rows found by any of the seeks satisfy.
func sought(seeks ...physical.Seek) []*scalar.Expr {
	each := func(s physical.Seek) []*scalar.Expr { return slices.Concat(s.Implying, s.Conds) }
	if len(seeks) == 1 {
		return each(seeks[0])
	}
	return []*scalar.Expr{scalar.Or(mapped(seeks, func(s physical.Seek) *scalar.Expr { return scalar.And(each(s)...) })...)}
}

// emit makes r yield the fields at the given positions.
func (w *writer) emit(r *relation, positions []int) *relation {
	unchanged := len(positions) == len(r.fields)
	for i, at := range positions {
		unchanged = unchanged && at == i
	}
	if unchanged {
		return r
	}
	if r.common == nil {
		r = w.extend(r, nil, nil)
	}
	before := r.common.GetEmit()
	r.common.EmitKind = &pb.RelCommon_Emit_{Emit: &pb.RelCommon_Emit{
		OutputMapping: mapped(positions, func(at int) int32 {
			if before != nil {
				return before.OutputMapping[at]
			}
			return int32(at)
		}),
	}}
	r.fields = mapped(positions, func(at int) field { return r.fields[at] })
	return r
}

// keep drops the fields of other columns. It leaves one, as not every consumer has rows without any.
func (w *writer) keep(r *relation, cols scalar.ColSet) *relation {
	var positions []int
	for i, f := range r.fields {
		if cols.Has(f.col) {
			positions = append(positions, i)
		}
	}
	if positions == nil && len(r.fields) > 0 {
		positions = []int{0}
	}
	return w.emit(r, positions)
}

// only makes r yield just the values, in their order.
func (w *writer) only(r *relation, values []value) *relation {
	var computed []value
	var cols []scalar.ColID
	positions := make([]int, len(values))
	for i, v := range values {
		if ref := v.expr.GetSelection(); ref.GetRootReference() != nil {
			positions[i] = int(ref.GetDirectReference().GetStructField().GetField())
			continue
		}
		positions[i] = len(r.fields) + len(computed)
		computed, cols = append(computed, v), append(cols, w.temporary())
	}
	if computed != nil {
		r = w.extend(r, cols, computed)
	}
	return w.emit(r, positions)
}

// extend adds a field for each of cols, which holds its value.
func (w *writer) extend(r *relation, cols []scalar.ColID, values []value) *relation {
	project := &pb.ProjectRel{Common: &pb.RelCommon{}, Input: r.rel, Expressions: exprsOf(values)}
	fields := slices.Clone(r.fields)
	for i, v := range values {
		fields = append(fields, field{cols[i], v.typ})
	}
	return &relation{&pb.Rel{RelType: &pb.Rel_Project{Project: project}}, project.Common, fields, r.order}
}

func (w *writer) project(r *relation, items []logical.Item) *relation {
	cols := mapped(items, func(item logical.Item) scalar.ColID { return item.Col })
	return w.extend(r, cols, mapped(items, func(item logical.Item) value { return w.expr(r.fields, item.Expr) }))
}

func (w *writer) filter(r *relation, conds []*scalar.Expr) *relation {
	if len(conds) == 0 {
		return r
	}
	return where(r, w.all(w.conditions(r.fields, conds)))
}

func where(r *relation, cond value) *relation {
	filter := &pb.FilterRel{Common: &pb.RelCommon{}, Input: r.rel, Condition: cond.expr}
	return &relation{rel: &pb.Rel{RelType: &pb.Rel_Filter{Filter: filter}}, common: filter.Common, fields: r.fields}
}

func (w *writer) sortFields(row []field, order logical.Ordering) []*pb.SortField {
	directions := map[[2]bool]pb.SortField_SortDirection{
		{false, false}: pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST,
		{false, true}:  pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST,
		{true, false}:  pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST,
		{true, true}:   pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST,
	}
	return mapped(order, func(key logical.SortKey) *pb.SortField {
		checkOrder(w.columns.Get(key.Col).Type())
		direction := &pb.SortField_Direction{Direction: directions[[2]bool{key.Desc, key.NullsFirst}]}
		return &pb.SortField{Expr: w.column(row, key.Col).expr, SortKind: direction}
	})
}

func (w *writer) sorted(r *relation, order logical.Ordering) *relation {
	if r.order.HasPrefix(order) {
		return r
	}
	sort := &pb.SortRel{Common: &pb.RelCommon{}, Input: r.rel, Sorts: w.sortFields(r.fields, order)}
	return &relation{&pb.Rel{RelType: &pb.Rel_Sort{Sort: sort}}, sort.Common, r.fields, order}
}

func (w *writer) limit(r *relation, l logical.Limit) *relation {
	if l.Ties && l.Count.IsSet() {
		r, l.Count = w.withTies(r, l), logical.Count{}
	}
	if !l.Count.IsSet() && !l.Offset.IsSet() {
		return r
	}
	r.order = nil // a consumer turns only a sort and a fetch together into a top-N
	r = w.sorted(r, l.Order)
	const all = -1
	fetch := &pb.FetchRel{Common: &pb.RelCommon{}, Input: r.rel, CountMode: &pb.FetchRel_Count{Count: all}}
	if n, ok := l.Count.Const(); ok {
		fetch.CountMode = &pb.FetchRel_Count{Count: n}
	} else if l.Count.IsSet() {
		fetch.CountMode = &pb.FetchRel_CountExpr{CountExpr: w.expr(nil, l.Count.Expr()).expr}
	}
	if n, ok := l.Offset.Const(); ok {
		fetch.OffsetMode = &pb.FetchRel_Offset{Offset: n}
	} else if l.Offset.IsSet() {
		fetch.OffsetMode = &pb.FetchRel_OffsetExpr{OffsetExpr: w.expr(nil, l.Offset.Expr()).expr}
	}
	return &relation{&pb.Rel{RelType: &pb.Rel_Fetch{Fetch: fetch}}, fetch.Common, r.fields, r.order}
}

// withTies keeps the rows that a limit with ties reads: a row ties with one of the first n just if its rank is at
// most n.
func (w *writer) withTies(r *relation, l logical.Limit) *relation {
	count, isConstant := l.Count.Const()
	need, fits := l.Need().Const()
	switch {
	case isConstant && count == 0:
		return w.limit(r, logical.Limit{Count: l.Count})
	case !l.Need().IsSet():
		return r
	case !fits:
		refuse("WITH TIES under a count or offset that is not a constant")
	}
	return w.ranked(r, logical.PartitionLimit{Order: l.Order, Count: need, Ranking: logical.Rank})
}

func (w *writer) union(u logical.UnionAll, inputs []*relation) *relation {
	set := &pb.SetRel{Common: &pb.RelCommon{}, Op: pb.SetRel_SET_OP_UNION_ALL}
	r := &relation{rel: &pb.Rel{RelType: &pb.Rel_Set{Set: set}}, common: set.Common}
	rows := make([][]value, len(inputs))
	for k, col := range u.Cols {
		column := make([]value, len(inputs))
		for i, input := range inputs {
			column[i] = w.column(input.fields, u.From[i][k])
		}
		column = unified(column)
		for i := range inputs {
			rows[i] = append(rows[i], column[i])
		}
		r.fields = append(r.fields, field{col, column[0].typ})
	}
	if len(u.Cols) == 0 {
		r.fields = []field{{w.temporary(), wireInt}}
		rows = slices.Repeat([][]value{{integer(1)}}, len(inputs))
	}
	for i, input := range inputs {
		set.Inputs = append(set.Inputs, w.only(input, rows[i]).rel)
	}
	if len(inputs) == 1 {
		return &relation{rel: set.Inputs[0], fields: r.fields}
	}
	return r
}

// sequence writes the body of a CTE's scope, in which each read is a copy of the producer or a reference to it.
func (w *writer) sequence(producer, body *physical.Node) *relation {
	op, definition := producer.Op.(physical.CTEProducer), producer.Inputs[0]
	copies := op.CTE.Definition.Props().Repeatable()
	switch correlated := !definition.Props.Outer.Empty(); {
	case copies && (correlated || !w.Share):
		w.ctes[op.CTE.ID] = func() *relation { return w.node(definition) }
	case correlated:
		refuse("the CTE %q, which reads an outer row and may give other rows each time,", op.CTE.Name)
	default:
		shared := w.node(definition)
		ref := &pb.ReferenceRel{SubtreeOrdinal: int32(len(w.out.Relations))}
		w.out.Relations = append(w.out.Relations, &pb.PlanRel{RelType: &pb.PlanRel_Rel{Rel: shared.rel}})
		w.ctes[op.CTE.ID] = func() *relation {
			return &relation{rel: &pb.Rel{RelType: &pb.Rel_Reference{Reference: ref}}, fields: shared.fields}
		}
	}
	return w.node(body)
}

func (w *writer) consume(c logical.Consumer, needed scalar.ColSet) *relation {
	read := w.ctes[c.CTE.ID]
	if read == nil {
		refuse("a read of the CTE %q without its producer", c.CTE.Name)
	}
	r := read()
	var cols []scalar.ColID
	var values []value
	for i, col := range c.Cols {
		if needed.Has(col) {
			cols, values = append(cols, col), append(values, w.column(r.fields, c.From[i]))
		}
	}
	if cols == nil {
		cols, values = []scalar.ColID{w.temporary()}, []value{integer(1)}
	}
	r = w.only(r, values)
	r.fields, r.order = slices.Clone(r.fields), nil
	for i, col := range cols {
		r.fields[i].col = col
	}
	return r
}
