package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// operation is what all the relations but a reference have in common.
type operation interface {
	GetCommon() *pb.RelCommon
	GetAdvancedExtension() *extensions.AdvancedExtension
}

func (r *reader) rel(rel *pb.Rel) *rows {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxNesting/2 {
		malformed("its references nest more than %d relations deep", maxNesting/2)
	}
	op, out := r.operation(rel)
	if op != nil {
		checkExtension(op.GetAdvancedExtension().GetEnhancement().GetTypeUrl())
		checkExtension(op.GetCommon().GetAdvancedExtension().GetEnhancement().GetTypeUrl())
	}
	if op != nil && op.GetCommon().GetEmit() != nil {
		out.fields = mapped(op.GetCommon().GetEmit().OutputMapping, out.field)
	}
	if len(out.fields) > maxFields || r.Len() > maxColumns {
		refuse("a relation of over %d fields, or a plan of over %d,", maxFields, maxColumns)
	}
	out.node.Props() // deriving them level by level keeps the stack short
	return out
}

func (in *rows) field(at int32) scalar.ColID {
	if at < 0 || int(at) >= len(in.fields) {
		malformed("there is no field %d in a row of %d", at, len(in.fields))
	}
	return in.fields[at]
}

func (r *reader) operation(rel *pb.Rel) (operation, *rows) {
	switch rel := rel.GetRelType().(type) {
	case *pb.Rel_Read:
		return rel.Read, r.read(rel.Read)
	case *pb.Rel_Filter:
		return rel.Filter, r.filter(r.rel(rel.Filter.Input), rel.Filter.Condition)
	case *pb.Rel_Project:
		return rel.Project, r.project(rel.Project)
	case *pb.Rel_Sort:
		in := r.rel(rel.Sort.Input)
		in.order = r.ordering(in, rel.Sort.Sorts)
		return rel.Sort, in
	case *pb.Rel_Fetch:
		return rel.Fetch, r.fetch(rel.Fetch)
	case *pb.Rel_Aggregate:
		return rel.Aggregate, r.aggregate(rel.Aggregate)
	case *pb.Rel_Window:
		return rel.Window, r.windows(rel.Window)
	case *pb.Rel_Set:
		return rel.Set, r.set(rel.Set)
	case *pb.Rel_Cross:
		return rel.Cross, r.join(rel.Cross, pb.JoinRel_JOIN_TYPE_INNER, nil, nil)
	case *pb.Rel_Join:
		joined := r.join(rel.Join, rel.Join.Type, nil, rel.Join.Expression)
		if rel.Join.PostJoinFilter != nil {
			joined = r.filter(joined, rel.Join.PostJoinFilter)
		}
		return rel.Join, joined
	case *pb.Rel_NestedLoopJoin:
		return rel.NestedLoopJoin, r.join(rel.NestedLoopJoin, rel.NestedLoopJoin.Type, nil, rel.NestedLoopJoin.Expression)
	case *pb.Rel_HashJoin:
		return rel.HashJoin, r.keyedJoin(rel.HashJoin, rel.HashJoin.Type)
	case *pb.Rel_MergeJoin:
		return rel.MergeJoin, r.keyedJoin(rel.MergeJoin, rel.MergeJoin.Type)
	case *pb.Rel_Exchange:
		return rel.Exchange, r.rel(rel.Exchange.Input)
	case *pb.Rel_Reference:
		return nil, r.reference(rel.Reference.SubtreeOrdinal)
	}
	refuse("the relation %q", variantOf(rel, "rel_type"))
	return nil, nil
}

func (r *reader) filter(in *rows, condition *pb.Expression) *rows {
	conds := scalar.AppendConjuncts(nil, r.condition(scope{rows: in}, condition))
	in.node = logical.New(logical.Filter{Conds: conds}, fenced(in.node, conds...))
	in.node.Source.Clause = logical.WhereClause
	return in
}

func (r *reader) project(p *pb.ProjectRel) *rows {
	in := r.rel(p.Input)
	exprs := r.exprs(scope{rows: in, allowsWindows: true}, p.Expressions)
	in.fields = slices.Concat(in.fields, r.define(in, exprs))
	return in
}

// ordering returns the order of sort fields, whose columns it adds to in.
func (r *reader) ordering(in *rows, sorts []*pb.SortField) logical.Ordering {
	keys := mapped(sorts, func(s *pb.SortField) *scalar.Expr { return inByteOrder(r.expr(scope{rows: in}, s.Expr)) })
	var order logical.Ordering
	for i, col := range r.define(in, keys) {
		key := logical.SortKey{Col: col}
		switch sorts[i].GetDirection() {
		case pb.SortField_SORT_DIRECTION_ASC_NULLS_LAST, pb.SortField_SORT_DIRECTION_CLUSTERED:
		case pb.SortField_SORT_DIRECTION_ASC_NULLS_FIRST:
			key.NullsFirst = true
		case pb.SortField_SORT_DIRECTION_DESC_NULLS_LAST:
			key.Desc = true
		case pb.SortField_SORT_DIRECTION_DESC_NULLS_FIRST:
			key = logical.Desc(col)
		default:
			refuse("a sort by a function, or in no direction,")
		}
		order = append(order, key)
	}
	return order
}

//nolint:staticcheck // producers still write the older form of a count
func (r *reader) fetch(f *pb.FetchRel) *rows {
	in := r.rel(f.Input)
	count := func(e *pb.Expression) logical.Count {
		return logical.CountOf(must(scalar.Coerce(r.expr(scope{rows: &rows{}}, e), scalar.BigInt)))
	}
	// Before version 0.63 a count of zero was not written.
	version := r.plan.GetVersion()
	omitsZero := version.GetMajorNumber() == 0 && version.GetMinorNumber() > 0 && version.GetMinorNumber() < 63
	limit := logical.Limit{Order: in.order}
	switch {
	case f.GetCount() < -1 || f.GetOffset() < 0:
		malformed("a fetch has a negative count or offset")
	case f.GetCountExpr() != nil:
		limit.Count = count(f.GetCountExpr())
	case f.GetCount() >= 0 && (f.CountMode != nil || omitsZero):
		limit.Count = logical.Rows(f.GetCount())
	}
	if f.GetOffsetExpr() != nil {
		limit.Offset = count(f.GetOffsetExpr())
	} else if f.GetOffset() > 0 {
		limit.Offset = logical.Rows(f.GetOffset())
	}
	in.node = logical.New(limit, in.node)
	return in
}

func (r *reader) set(s *pb.SetRel) *rows {
	if len(s.Inputs) < 2 {
		malformed("a set operation has %d inputs", len(s.Inputs))
	}
	op, all := logical.Union, false
	switch s.Op {
	case pb.SetRel_SET_OP_UNION_DISTINCT, pb.SetRel_SET_OP_UNION_ALL:
		all = s.Op == pb.SetRel_SET_OP_UNION_ALL
	case pb.SetRel_SET_OP_MINUS_PRIMARY, pb.SetRel_SET_OP_MINUS_PRIMARY_ALL:
		op, all = logical.Except, s.Op == pb.SetRel_SET_OP_MINUS_PRIMARY_ALL
	case pb.SetRel_SET_OP_INTERSECTION_MULTISET, pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL:
		op, all = logical.Intersect, s.Op == pb.SetRel_SET_OP_INTERSECTION_MULTISET_ALL
	case pb.SetRel_SET_OP_INTERSECTION_PRIMARY:
		op = logical.Intersect
	default:
		refuse("the operation %s", s.Op)
	}
	if s.Op == pb.SetRel_SET_OP_INTERSECTION_PRIMARY && len(s.Inputs) > 2 || op != logical.Union && len(s.Inputs) > maxNesting {
		refuse("the operation %s on %d inputs", s.Op, len(s.Inputs))
	}
	arms := mapped(s.Inputs, func(input *pb.Rel) logical.Arm {
		in := r.rel(input)
		return logical.Arm{Node: in.node, Values: mapped(in.fields, r.Ref)}
	})
	names := mapped(arms[0].Values, func(e *scalar.Expr) string { return r.Get(e.Col()).Name })
	node, fields, err := r.Combine(op, all, names, arms...)
	return &rows{node: must(node, err), fields: fields}
}
