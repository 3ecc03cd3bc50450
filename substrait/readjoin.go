package substrait

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// joinRel is any of the relations that join.
type joinRel interface {
	GetLeft() *pb.Rel
	GetRight() *pb.Rel
}

// keyedRel is a hash join or a merge join.
type keyedRel interface {
	joinRel
	GetKeys() []*pb.ComparisonJoinKey
	GetLeftKeys() []*pb.Expression_FieldReference
	GetPostJoinFilter() *pb.Expression
}

// joinKinds has the kinds by name, since each relation numbers them in its own way. A right one has its inputs swapped.
var joinKinds = map[string]logical.JoinKind{
	"INNER": logical.InnerJoin, "OUTER": logical.FullJoin, "LEFT": logical.LeftJoin, "RIGHT": logical.LeftJoin,
	"LEFT_SEMI": logical.SemiJoin, "RIGHT_SEMI": logical.SemiJoin, "LEFT_ANTI": logical.AntiJoin,
	"RIGHT_ANTI": logical.AntiJoin, "LEFT_MARK": logical.MarkJoin, "RIGHT_MARK": logical.MarkJoin,
}

func (r *reader) keyedJoin(rel keyedRel, kind fmt.Stringer) *rows {
	if len(rel.GetLeftKeys()) > 0 && len(rel.GetKeys()) == 0 {
		refuse("a join by left_keys and right_keys")
	}
	// Producers differ on whether it decides what matches, or filters the result. For an inner join that is the same.
	if rel.GetPostJoinFilter() != nil && kind.String() != pb.JoinRel_JOIN_TYPE_INNER.String() {
		refuse("the post-join filter of a hash or merge join of %s", kind)
	}
	return r.join(rel, kind, rel.GetKeys(), rel.GetPostJoinFilter())
}

// join reads a join on keys and on a condition, which may both be missing.
func (r *reader) join(rel joinRel, kind fmt.Stringer, keys []*pb.ComparisonJoinKey, condition *pb.Expression) *rows {
	name := strings.TrimPrefix(kind.String(), "JOIN_TYPE_")
	var op logical.Join
	var known bool
	op.Kind, known = joinKinds[name]
	if !known {
		refuse("a join of %s", kind)
	}
	left, right := r.rel(rel.GetLeft()), r.rel(rel.GetRight())
	out := &rows{fields: slices.Concat(left.fields, right.fields)}
	for _, key := range keys {
		op.Conds = append(op.Conds, r.joinKey(key, left, right))
	}
	if condition != nil {
		op.Conds = scalar.AppendConjuncts(op.Conds, r.condition(scope{rows: out}, condition))
	}
	if strings.HasPrefix(name, "RIGHT") {
		left, right = right, left
	}
	inputs := []*logical.Node{fenced(left.node, op.Conds...), fenced(right.node, op.Conds...)}
	if !op.Kind.KeepsRight() {
		out.fields = left.fields
	}
	if op.Kind == logical.MarkJoin {
		op.Mark = r.New("mark", scalar.Bool)
		op.Conds, op.Test = splitMark(op.Conds, left.node.Props().NotNull.Union(right.node.Props().NotNull))
		out.fields = append(slices.Clone(left.fields), op.Mark)
	}
	out.node = logical.New(op, inputs...)
	return out
}

// splitMark separates the parts of a mark join's condition that are never NULL from those that may make the mark NULL.
func splitMark(parts []*scalar.Expr, notNull scalar.ColSet) (conds []*scalar.Expr, test *scalar.Expr) {
	var unsure []*scalar.Expr
	for _, part := range parts {
		switch {
		case len(unsure) > 0 && part.Traits().Has(scalar.Fallible): // its guard may be among them
			unsure = append(unsure, part)
		case part.Op() == scalar.OpIsTrue:
			conds = append(conds, part.Arg(0))
		case part.NeverNull(notNull):
			conds = append(conds, part)
		default:
			unsure = append(unsure, part)
		}
	}
	if unsure == nil {
		return conds, nil
	}
	return conds, scalar.And(unsure...)
}

func (r *reader) joinKey(key *pb.ComparisonJoinKey, left, right *rows) *scalar.Expr {
	op := scalar.OpEq
	switch how := key.GetComparison().GetSimple(); how {
	case pb.ComparisonJoinKey_SIMPLE_COMPARISON_TYPE_EQ:
	case pb.ComparisonJoinKey_SIMPLE_COMPARISON_TYPE_IS_NOT_DISTINCT_FROM:
		op = scalar.OpNotDistinct
	default:
		refuse("a join key that is compared by a function, or by %s,", how)
	}
	return compared(op, r.selection(left, key.Left), r.selection(right, key.Right))
}
