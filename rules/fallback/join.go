package fallback

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// semiAsInnerJoin lets each left row match at most once, or else counts its matches.
//
//	A ⋉ B on a = b  →  A ⋈ Distinct b (B) on a = b
var semiAsInnerJoin = forJoins("SemiAsInnerJoin", logical.SemiJoin, func(b *rules.Builder, j join) {
	if once, ok := j.matchingOnce(b); ok {
		b.Yield(logical.Join{Conds: once.Conds}, once.left, once.right)
		return
	}
	rows, found := j.counted(b)
	b.Yield(filter(found), rows)
}).Doc("Run a semi join as an inner join, for an engine that lacks it")

// antiAsLeftJoin keeps the rows that a left join pads.
//
//	A ▷ B  →  Filter b IS NULL (A ⟕ B)
var antiAsLeftJoin = forJoins("AntiAsLeftJoin", logical.AntiJoin, func(b *rules.Builder, j join) {
	rows, matched := j.padded(b)
	b.Yield(filter(matched.Arg(0)), rows)
	if once, ok := j.matchingOnce(b); ok && once.right != j.right {
		rows, matched = once.padded(b)
		b.Yield(filter(matched.Arg(0)), rows)
	}
}).Doc("Run an anti join as a left join, for an engine that lacks it")

var markAsLeftJoin = forJoins("MarkAsLeftJoin", logical.MarkJoin, func(b *rules.Builder, j join) {
	rows, mark := j.marked(b)
	b.Yield(j.defining(mark), rows)
}).Doc("Run a mark join as a left join, for an engine that lacks it")

// join is a semi, anti or mark join with its inputs.
type join struct {
	logical.Join
	left, right *group.Group
}

func forJoins(name string, kind logical.JoinKind, apply func(*rules.Builder, join)) *rules.Rule {
	return rules.Fallback(name, func(b *rules.Builder, m rules.Match[logical.Join]) {
		if m.Op.Kind == kind && b.Engine.Restricts(kind) {
			apply(b, join{m.Op, m.Input(0), m.Input(1)})
		}
	})
}

// defining returns the projection that yields the rows of a mark join.
func (j join) defining(mark *scalar.Expr) logical.Project {
	return logical.Project{Pass: j.left.Props.Cols, Items: []logical.Item{{Col: j.Mark, Expr: mark}}}
}

// marked returns each left row once, and its mark.
func (j join) marked(b *rules.Builder) (*group.Group, *scalar.Expr) {
	if j.Test != nil && j.Test.NeverNull(j.left.Props.NotNull.Union(j.right.Props.NotNull)) {
		j.Conds, j.Test = scalar.AppendConjuncts(slices.Clip(j.Conds), j.Test), nil
	}
	if j.Test == nil {
		if once, ok := j.matchingOnce(b); ok {
			return once.padded(b)
		}
	} else if rows, mark := j.inList(b); rows != nil {
		return rows, mark
	}
	return j.counted(b)
}

// padded returns the left join of the inputs, and NOT (x IS NULL) for a column x that only its padded rows lack.
func (j join) padded(b *rules.Builder) (rows *group.Group, matched *scalar.Expr) {
	right, p := j.right, j.right.Props
	witness := scalar.True
	if col := p.NotNull.Union(logical.NullRejected(j.Conds)).Intersect(p.Cols).First(); col != 0 {
		witness = b.Columns.Ref(col)
	}
	right, witness = compute(b, right, "present", witness)
	rows = b.Add(logical.Join{Kind: logical.LeftJoin, Conds: j.Conds}, j.left, right)
	return rows, scalar.Not(scalar.IsNull(witness))
}

// matchingOnce returns a join in which the same left rows have a match, and none has two. That needs every condition
// between the inputs to be an equality.
func (j join) matchingOnce(b *rules.Builder) (join, bool) {
	if j.MatchesOnce(j.right.Props) {
		return j, true
	}
	left, right := j.left.Props.Cols, j.right.Props.Cols
	var equalities []logical.Equality
	var onLeft, onRight []*scalar.Expr
	for _, cond := range j.Conds {
		equality, equates := logical.EqualityBetween(cond, left, right)
		switch {
		case cond.Traits().Has(scalar.Volatile):
			return j, false
		case !cond.Cols().Intersects(right):
			onLeft = append(onLeft, cond)
		case equates && (len(j.Conds) == 1 || !cond.Traits().Has(scalar.Fallible)):
			equalities = append(equalities, equality)
		case !cond.Cols().Intersects(left) && !cond.Traits().Has(scalar.Fallible):
			onRight = append(onRight, cond)
		default:
			return j, false
		}
	}
	if len(onRight) > 0 {
		j.right = b.Add(filter(onRight...), j.right)
	}
	j.Conds = nil
	var keys scalar.ColSet
	for _, equality := range equalities {
		op, key := scalar.OpEq, equality.Right
		if equality.NullSafe {
			op = scalar.OpNotDistinct
		}
		j.right, key = compute(b, j.right, "key", key)
		j.Conds, keys = append(j.Conds, scalar.Compare(op, equality.Left, key)), keys.With(key.Col())
	}
	j.Conds = append(j.Conds, onLeft...)
	if keys.Empty() {
		j.right = firstRow(b, j.right)
	} else {
		j.right = b.Add(logical.Aggregate{Keys: keys}, j.right)
	}
	return j, true
}

// inList marks a IN (list) by a join on the equality. A row that finds no equal is unknown if the list has a NULL, or
// if it is NULL itself and the list has a row. It returns nil for any other join.
func (j join) inList(b *rules.Builder) (*group.Group, *scalar.Expr) {
	key, ok := logical.EqualityBetween(j.Test, j.left.Props.Cols, j.right.Props.Cols)
	if !ok || key.NullSafe || len(j.Conds) > 0 || j.Test.Traits().Has(scalar.Fallible) {
		return nil, nil
	}
	list, copier := b.Copy(j.right)
	if list == nil {
		return nil, nil
	}
	all, values := count(b, "rows", nil), count(b, "values", copier.Expr(key.Right))
	sizes := b.Add(logical.Aggregate{Calls: []logical.Call{all, values}}, list)
	j.Conds, j.Test = []*scalar.Expr{j.Test}, nil
	rows, found := j.marked(b)
	size := b.Columns.Ref(all.Col)
	unknown := scalar.Or(
		scalar.Compare(scalar.OpGt, size, b.Columns.Ref(values.Col)),
		scalar.And(scalar.IsNull(key.Left), scalar.Compare(scalar.OpGt, size, number(0))))
	return b.Add(logical.Join{}, rows, sizes), threeValued(found, unknown)
}

// counted serves any condition: it groups the rows of a left join by the left row that they came from. If nothing can
// tell those apart, it counts for each of them in turn.
func (j join) counted(b *rules.Builder) (*group.Group, *scalar.Expr) {
	if p := j.left.Props; p.Cols.Empty() || !p.Facts().IsKey(p.Cols) {
		if !b.Ranks(logical.RowNumber) && j.right.Props.Repeatable() {
			return j.countedForEach(b)
		}
		j.left = b.Add(logical.Window{Calls: []logical.WindowCall{rankCall(b, logical.RowNumber)}}, j.left)
	}
	rows, hit := j.padded(b)
	if j.Test != nil {
		hit = scalar.New(scalar.OpCase, scalar.Bool, hit, j.Test, scalar.False)
	}
	return anyOf(b, rows, j.left.Props.Cols, hit)
}

// anyOf groups rows by keys, and returns the three-valued OR of test over each group.
func anyOf(b *rules.Builder, rows *group.Group, keys scalar.ColSet, test *scalar.Expr) (*group.Group, *scalar.Expr) {
	op := logical.Aggregate{Keys: keys}
	some := func(name string, cond *scalar.Expr) *scalar.Expr {
		call := count(b, name, when(cond, number(1)))
		op.Calls = append(op.Calls, call)
		return scalar.Compare(scalar.OpGt, b.Columns.Ref(call.Col), number(0))
	}
	if test.NeverNull(rows.Props.NotNull) {
		found := some("matches", test)
		return b.Add(op, rows), found
	}
	rows, test = compute(b, rows, "test", test)
	mark := threeValued(some("matches", test), some("unknown", scalar.IsNull(test)))
	return b.Add(op, rows), mark
}

func threeValued(isTrue, isUnknown *scalar.Expr) *scalar.Expr {
	return scalar.New(scalar.OpCase, scalar.Bool, isTrue, scalar.True, isUnknown, null(scalar.Bool), scalar.False)
}

// count returns count(arg), or count(*) for nil.
func count(b *rules.Builder, name string, arg *scalar.Expr) logical.Call {
	call := logical.Call{Col: b.Columns.New(name, scalar.BigInt), Func: scalar.Builtin("count")}
	if arg != nil {
		call.Func, call.Args = scalar.Builtin("count", arg.Type()), []*scalar.Expr{arg}
	}
	return call
}
