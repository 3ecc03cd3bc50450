package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/scalar"
)

// groupAsWindow serves a row that is compared with its own group.
//
//	t AS a ⋈ Aggregate avg(x) m by k (t) on k = a.k  →  Filter k = k (Window avg(x) m per k (t))
var groupAsWindow = rules.Explore("GroupAsWindow", func(b *rules.Builder, join rules.Match[logical.Join]) {
	for side := range 2 {
		agg, ok := rules.First[logical.Aggregate](join.Input(1 - side))
		if !ok || agg.Expr.Settled || len(agg.Op.Calls) == 0 || !keepsOrPads(join.Op, side) {
			continue
		}
		if s := newSelfJoin(b, join, side, agg.Input(0)); s != nil && s.addGroup(agg.Op) {
			s.yield()
		}
	}
}).Doc("Give each row the aggregates of its own group by a window")

// addGroup has the window compute an aggregate of the second read, if the join equates all its keys with the row's.
func (s *selfJoin) addGroup(agg logical.Aggregate) bool {
	columns, own := s.b.Columns, s.twin.Exprs(s.second)
	for key := range agg.Keys.All() {
		if !s.equated().Has(key) || !columns.Get(key).Type().EqualMeansSame() {
			return false
		}
		s.window.Partition = s.window.Partition.With(s.twin.Col(key))
		s.items = append(s.items, logical.Item{Col: key, Expr: columns.Ref(s.twin.Col(key))})
	}
	for _, call := range agg.Remap(logical.Mapper{ExprFunc: s.twin.ExprFunc}).(logical.Aggregate).Calls {
		if call.Distinct || len(call.Order) > 0 || !call.Func.IsBuiltin() {
			return false
		}
		call.Filter, call.Enough = conjunction(own, call.Filter), 0
		s.items = append(s.items, logical.Item{Col: call.Col, Expr: s.compute(call)})
	}
	if len(own) > 0 && !agg.Keys.Empty() {
		rows := s.compute(partial.CountRows(conjunction(own, nil)))
		s.exists = []*scalar.Expr{scalar.Compare(scalar.OpGt, rows, logical.Rows(0).Expr())}
	}
	return true
}

// neighbourAsWindow serves a row that is joined to the one with the next or the last number. If there is such a row, it
// is the neighbour in the order of those numbers.
//
//	t AS a ⋈ t AS b on b.k = a.k AND b.n = a.n - 1  →  Filter p = n - 1 (Window lag(n) p, lag(x) per k by n (t))
var neighbourAsWindow = rules.Explore("NeighbourAsWindow", func(b *rules.Builder, join rules.Match[logical.Join]) {
	for _, cond := range join.Op.Conds {
		from, to, step := stepBetween(cond)
		if step == 0 || !keepsOrPads(join.Op, 0) {
			continue
		}
		if !join.Input(0).Props.Cols.Has(from) {
			from, to, step = to, from, -step
		}
		if s := newSelfJoin(b, join, 0, join.Input(1)); s != nil && s.addNeighbour(from, to, step) {
			s.yield()
			return
		}
	}
}).Doc("Give each row the values of its neighbour by a window")

// stepBetween returns the integer columns of to = from ± 1, and that step, or else zero.
func stepBetween(cond *scalar.Expr) (from, to scalar.ColID, step int) {
	for i := 0; i < 2 && cond.Op() == scalar.OpEq; i++ {
		col, sum := cond.Arg(i), cond.Arg(1-i)
		if sum.Op() != scalar.OpCall || len(sum.Args()) != 2 || col.Col() == 0 || !col.Type().IsInteger() ||
			!sum.Func().IsBuiltin() || sum.Arg(0).Col() == 0 || sum.Arg(1).Op() != scalar.OpConst ||
			sum.Arg(1).Value().Int() != 1 {
			continue
		}
		switch sum.Func().Name {
		case "+":
			return sum.Arg(0).Col(), col.Col(), 1
		case "-":
			return sum.Arg(0).Col(), col.Col(), -1
		}
	}
	return 0, 0, 0
}

// addNeighbour has the window fetch the row whose number may lie a step from the row's own, if numbers are unique.
func (s *selfJoin) addNeighbour(own, other scalar.ColID, step int) bool {
	second, keys := s.join.Input(1).Props, s.equated()
	unfiltered := s.reads[1].Props.Facts()
	fails := func(cond *scalar.Expr) bool {
		_, _, step := stepBetween(cond)
		return step == 0 && cond.Traits().Has(scalar.Fallible)
	}
	if !second.Cols.Has(other) || s.twin.Col(other) != own || keys.Has(other) ||
		slices.ContainsFunc(slices.Concat(s.second, s.join.Op.Conds), fails) ||
		s.b.Unless(unfiltered.IsKeyWhere(keys.With(other), keys.With(other)), "two rows may have one number") {
		return false
	}
	s.window.Partition, s.window.Order = s.twin.Set(keys), logical.Ordering{logical.Asc(own)}
	name := "lag"
	if step > 0 {
		name = "lead"
	}
	for col := range second.Cols.All() {
		value := s.b.Columns.Ref(s.twin.Col(col))
		call := logical.Call{Func: scalar.Builtin(name, value.Type()), Args: []*scalar.Expr{value}}
		s.items = append(s.items, logical.Item{Col: col, Expr: s.compute(call)})
	}
	s.exists = s.second
	return true
}
