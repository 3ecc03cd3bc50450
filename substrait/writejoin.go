package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

var joinTypes = map[logical.JoinKind]pb.JoinRel_JoinType{
	logical.InnerJoin: pb.JoinRel_JOIN_TYPE_INNER, logical.LeftJoin: pb.JoinRel_JOIN_TYPE_LEFT,
	logical.FullJoin: pb.JoinRel_JOIN_TYPE_OUTER, logical.SemiJoin: pb.JoinRel_JOIN_TYPE_LEFT_SEMI,
	logical.AntiJoin: pb.JoinRel_JOIN_TYPE_LEFT_ANTI, logical.MarkJoin: pb.JoinRel_JOIN_TYPE_LEFT_MARK,
}

// join writes a logical join, since few consumers read the physical ones. The side to build on shows in its place.
func (w *writer) join(j logical.Join, left, right *relation, buildsLeft bool) *relation {
	kind := joinTypes[j.Kind]
	if j.Kind.KeepsRight() && buildsLeft == w.BuildRight {
		left, right = right, left
		if j.Kind == logical.LeftJoin {
			kind = pb.JoinRel_JOIN_TYPE_RIGHT
		}
	}
	both, common := slices.Concat(left.fields, right.fields), &pb.RelCommon{}
	if j.Kind == logical.InnerJoin && len(j.Conds) == 0 {
		cross := &pb.CrossRel{Common: common, Left: left.rel, Right: right.rel}
		return &relation{rel: &pb.Rel{RelType: &pb.Rel_Cross{Cross: cross}}, common: common, fields: both}
	}
	j.Conds = leftFirst(j.Conds, left, right)
	join := &pb.JoinRel{Common: common, Left: left.rel, Right: right.rel, Type: kind, Expression: w.matches(both, j).expr}
	r := &relation{rel: &pb.Rel{RelType: &pb.Rel_Join{Join: join}}, common: common, fields: both}
	switch {
	case j.Kind.KeepsRight():
	case j.Kind != logical.MarkJoin:
		r.fields = left.fields
	case j.Test != nil:
		r.fields = append(slices.Clone(left.fields), field{j.Mark, wireBool})
	default:
		// Substrait's mark is NULL where a condition is, and that of EXISTS is FALSE.
		r.fields = append(slices.Clone(left.fields), field{w.temporary(), wireBool})
		mark := w.test(scalar.OpIsTrue, reference(r.fields, len(left.fields)))
		return w.extend(r, []scalar.ColID{j.Mark}, []value{mark})
	}
	return r
}

// leftFirst turns each equality so that its first argument reads the left input, where consumers look for it.
func leftFirst(conds []*scalar.Expr, left, right *relation) []*scalar.Expr {
	leftCols, rightCols := scalar.Cols(colsOf(left.fields)...), scalar.Cols(colsOf(right.fields)...)
	return scalar.Map(conds, func(cond *scalar.Expr) *scalar.Expr {
		if key, ok := logical.EqualityBetween(cond, leftCols, rightCols); ok {
			return cond.WithArgs(key.Left, key.Right)
		}
		return cond
	})
}

// matches returns a join's one condition. Of a mark join's parts, only the test may make that NULL.
func (w *writer) matches(row []field, j logical.Join) value {
	if j.Test == nil {
		return w.all(w.conditions(row, j.Conds))
	}
	conds := w.conditions(row, append(slices.Clone(j.Conds), j.Test))
	for i := range j.Conds {
		conds[i] = w.test(scalar.OpIsTrue, conds[i])
	}
	return w.all(conds)
}

// apply writes a correlated join as subqueries of each left row, since Substrait has no lateral join.
func (w *writer) apply(j logical.Join, left *relation, right *physical.Node) *relation {
	copies := 0
	subquery := func(conds ...*scalar.Expr) *relation {
		copies++
		if copies > 1 && !right.Props.Repeatable() {
			refuse("a correlated subquery that is read twice and may give other rows each time")
		}
		w.outer = append(w.outer, left.fields)
		defer func() { w.outer = w.outer[:len(w.outer)-1] }()
		return w.filter(w.node(right), slices.Concat(j.Conds, conds))
	}
	switch {
	case j.Kind == logical.SemiJoin:
		return where(left, exists(subquery()))
	case j.Kind == logical.AntiJoin:
		return where(left, w.not(exists(subquery())))
	case j.Kind == logical.MarkJoin && j.Test == nil:
		return w.extend(left, []scalar.ColID{j.Mark}, []value{exists(subquery())})
	case j.Kind == logical.MarkJoin:
		mark := ifThen(exists(subquery(j.Test)), w.expr(nil, scalar.True),
			exists(subquery(scalar.IsNull(j.Test))), null(wireBool), w.expr(nil, scalar.False))
		return w.extend(left, []scalar.ColID{j.Mark}, []value{mark})
	}
	facts := right.Props.Facts()
	if facts.MaxRows > 1 {
		refuse("a lateral join to a subquery of several rows")
	}
	if j.Kind == logical.InnerJoin && (facts.MinRows == 0 || len(j.Conds) > 0) {
		left = where(left, exists(subquery()))
	}
	cols := right.Cols.Slice()
	return w.extend(left, cols, mapped(cols, func(col scalar.ColID) value {
		row := w.keep(subquery(), scalar.Cols(col))
		only := &pb.Expression_Subquery_Scalar_{Scalar: &pb.Expression_Subquery_Scalar{Input: row.rel}}
		return subqueryValue(&pb.Expression_Subquery{SubqueryType: only}, row.fields[0].typ)
	}))
}

func exists(r *relation) value {
	test := &pb.Expression_Subquery_SetPredicate{
		PredicateOp: pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS, Tuples: r.rel,
	}
	return subqueryValue(
		&pb.Expression_Subquery{SubqueryType: &pb.Expression_Subquery_SetPredicate_{SetPredicate: test}}, wireBool)
}

func subqueryValue(s *pb.Expression_Subquery, t wireType) value {
	return value{&pb.Expression{RexType: &pb.Expression_Subquery_{Subquery: s}}, t}
}
