package limit

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// belowUnionAll gives each branch the need: a row past that many in its own branch cannot be among the first of all.
var belowUnionAll = over("LimitBelowUnionAll", pushBelowUnionAll).Doc("Copy a limit into each branch of a UNION ALL")

func pushBelowUnionAll(b *rules.Builder, limit logical.Limit, union rules.Match[logical.UnionAll]) {
	pushed, ok := limit.PushDown()
	if b.Unless(ok, needsEveryRow) {
		return
	}
	if shorter, ok := cutBranches(b, pushed, union, scalar.ColSet{}); ok {
		b.YieldSettled(limit, shorter)
	}
}

// belowUnionDistinct does the same under a DISTINCT, with each branch made distinct first, so that duplicates use up
// none of its need.
var belowUnionDistinct = over("LimitBelowUnionDistinct", pushBelowUnionDistinct).
	Doc("Copy a limit into each branch of a UNION, made distinct first")

func pushBelowUnionDistinct(b *rules.Builder, limit logical.Limit, distinct rules.Match[logical.Aggregate]) {
	union, ok := rules.First[logical.UnionAll](distinct.Input(0))
	if !ok || !isPlain(distinct) {
		return
	}
	if b.Unless(len(distinct.Op.Calls) == 0, "the aggregate needs every row of its groups") {
		return
	}
	pushed, ok := limit.PushDown()
	if b.Unless(ok, needsEveryRow) {
		return
	}
	if shorter, ok := cutBranches(b, pushed, union, distinct.Op.Keys); ok {
		b.YieldSettled(limit, b.AddSettled(distinct.Op, shorter))
	}
}

// cutBranches returns the union with each branch limited, after it is made distinct on the given columns, if any.
func cutBranches(
	b *rules.Builder, pushed logical.Limit, union rules.Match[logical.UnionAll], distinct scalar.ColSet,
) (*group.Group, bool) {
	if !distinct.Empty() && distinct != union.Group().Props.Cols {
		return nil, false
	}
	branches := slices.Clone(union.Expr.Inputs)
	for i, branch := range branches {
		armCol := func(col scalar.ColID) scalar.ColID { return union.Op.From[i][slices.Index(union.Op.Cols, col)] }
		own := logical.Mapper{ColFunc: armCol}
		if keys := own.Set(distinct); !keys.Empty() && !branch.Props.Facts().IsKey(keys) {
			branch = b.Add(logical.Aggregate{Keys: keys}, branch)
		}
		limit := pushed
		limit.Order = own.Order(pushed.Order)
		branches[i] = cut(b, limit, branch)
	}
	if b.Unless(!slices.Equal(branches, union.Expr.Inputs), "no branch has more rows than the need") {
		return nil, false
	}
	return b.Add(union.Op, branches...), true
}
