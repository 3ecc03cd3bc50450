package reference

import (
	"slices"
	"sync"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// publication is what one evaluation of a node has for run-time filters to test.
type publication interface {
	// admits tests the given columns of a row, which are as in a physical.FilterTest.
	admits(row *Row, cols []scalar.ColID) bool
	// conds returns conditions on those columns that every row which is admitted from now on passes.
	conds(columns *logical.Columns, cols []scalar.ColID) []*scalar.Expr
}

func (s *scope) publication(test physical.FilterTest) publication {
	p := s.published[test.Source]
	if p == nil {
		failf("the plan is filtered by #%d where nothing publishes it", test.Source)
	}
	return p
}

// filtered applies a node's run-time filters, exactly. It does not read a node of which no row can be wanted.
func (s *scope) filtered(n *physical.Node, rows Rows) Rows {
	if n.Filters == nil && n.Pruning == nil {
		return rows
	}
	passing := keep(rows, func(row *Row) bool {
		if !slices.ContainsFunc(n.Filters, func(f physical.RuntimeFilter) bool { return !s.passes(row, f) }) {
			return true
		}
		s.tick()
		s.physical[n].dropped++
		return false
	})
	return func(yield func(*Row) bool) {
		if !s.isSkipped(n) {
			passing(yield)
		}
	}
}

func (s *scope) passes(row *Row, f physical.RuntimeFilter) bool {
	return slices.ContainsFunc(f.AnyOf, func(test physical.FilterTest) bool {
		return s.publication(test).admits(row, test.Cols)
	})
}

func (s *scope) isSkipped(n *physical.Node) bool {
	if n.Pruning != nil {
		return n.Pruning.SkipsTable(s.row(nil, nil), s.filterConds(n)...)
	}
	return slices.ContainsFunc(n.Filters, func(f physical.RuntimeFilter) bool {
		return f.IsConstantIn(n.Op) && !s.passes(s.constantsOf(n.Op.(physical.Project)), f)
	})
}

// constantsOf returns a row of the items that are constants.
func (s *scope) constantsOf(op physical.Project) *Row {
	var cols []scalar.ColID
	var values []scalar.Value
	for _, item := range op.Items {
		if item.Expr.Op() == scalar.OpConst {
			cols, values = append(cols, item.Col), append(values, item.Expr.Value())
		}
	}
	return s.row(cols, values)
}

// publish starts what a node publishes. It may replace one of the inputs.
func (s *scope) publish(n *physical.Node, inputs []partitions) {
	switch op := n.Op.(type) {
	case physical.TopN:
		s.published[n.Publishes] = &topBound{key: op.Order[0]}
	case physical.HashJoin:
		_, build := op.Sides()
		keys := &joinKeys{keys: op.FilterKeys(nil, n.Inputs[0].Cols, n.Inputs[1].Cols)}
		for worker := range s.workers {
			rows := inputs[build](worker)
			keys.stored = append(keys.stored, sync.OnceValue(func() []*Row { return slices.Collect(rows) }))
		}
		inputs[build] = func(worker int) Rows {
			return deferred(func() Rows { return slices.Values(keys.stored[worker]()) })
		}
		s.published[n.Publishes] = keys
	default:
		failf("a %s has nothing to publish", n.Op.Name())
	}
}

// joinKeys are those of the rows that a hash join stores.
type joinKeys struct {
	keys []physical.FilterKey
	// stored reads each worker's rows once, for the filter or for the join.
	stored []func() []*Row
	sets   []*testedKeys
}

// testedKeys has the values of the keys at some positions.
type testedKeys struct {
	at     []int
	values keySet
}

// tested returns the values of the keys for which there is a column.
func (j *joinKeys) tested(cols []scalar.ColID) *testedKeys {
	var at []int
	for i, col := range cols {
		if col != 0 {
			at = append(at, i)
		}
	}
	if known := slices.IndexFunc(j.sets, func(set *testedKeys) bool { return slices.Equal(set.at, at) }); known >= 0 {
		return j.sets[known]
	}
	exprs := mapped(at, func(i int) *scalar.Expr { return j.keys[i].Build })
	set := &testedKeys{at, keySet{types: mapped(exprs, (*scalar.Expr).Type)}}
	for _, rows := range j.stored {
		for _, row := range rows() {
			if values := row.evalAll(exprs); !hasNull(values) {
				set.values.add(values)
			}
		}
	}
	j.sets = append(j.sets, set)
	return set
}

func (j *joinKeys) admits(row *Row, cols []scalar.ColID) bool {
	set := j.tested(cols)
	return set.values.find(mapped(set.at, func(i int) scalar.Value { return row.Column(cols[i]) })) != nil
}

func (j *joinKeys) conds(columns *logical.Columns, cols []scalar.ColID) (conds []*scalar.Expr) {
	set := j.tested(cols)
	if len(set.values.entries) == 0 {
		return []*scalar.Expr{scalar.False}
	}
	for k, i := range set.at {
		args := []*scalar.Expr{columns.Ref(cols[i])}
		for _, e := range set.values.entries {
			args = append(args, scalar.Const(e.key[k], set.values.types[k]))
		}
		conds = append(conds, scalar.New(scalar.OpIn, scalar.Bool, args...))
	}
	return conds
}

// topBound is the best last row that any worker's full top-N has had.
type topBound struct {
	key  logical.SortKey
	last *Row
}

// lower is told the last row of a full top-N.
func (b *topBound) lower(last *Row) {
	if b.last == nil || compareRows(logical.Ordering{b.key}, last, b.last) < 0 {
		b.last = last
	}
}

func (b *topBound) admits(row *Row, cols []scalar.ColID) bool {
	return b.last == nil ||
		compareKeys(b.key, row.scope.typeOf(b.key.Col), row.Column(cols[0]), b.last.Column(b.key.Col)) <= 0
}

func (b *topBound) conds(columns *logical.Columns, cols []scalar.ColID) []*scalar.Expr {
	if b.last == nil {
		return nil
	}
	col, bound, op := columns.Ref(cols[0]), b.last.Column(b.key.Col), scalar.OpLe
	if b.key.Desc {
		op = scalar.OpGe
	}
	cond := scalar.Compare(op, col, scalar.Const(bound, columns.Get(b.key.Col).Type()))
	switch {
	case b.key.NullsFirst:
		cond = scalar.Or(cond, scalar.IsNull(col))
	case bound.IsNull():
		return nil
	}
	return []*scalar.Expr{cond}
}

// publishingTopN is topN for a node that may publish its bound.
func (s *scope) publishingTopN(n *physical.Node, input Rows, op logical.Limit) Rows {
	if bound, ok := s.published[n.Publishes].(*topBound); ok {
		return s.watchedTopN(input, op, bound.lower)
	}
	return s.topN(input, op)
}
