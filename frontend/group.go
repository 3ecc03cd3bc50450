package frontend

import (
	"cmp"
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// grouping is what a SELECT has asked of its aggregation. Whether it has one is known only after its last clause.
type grouping struct {
	present bool
	keys    []groupKey
	inputs  scalar.ColSet // of the keys
	// rewrites says that some key's output is not the expression that was grouped by.
	rewrites bool
	// hasSets says that GROUP BY has ROLLUP, CUBE or GROUPING SETS.
	hasSets bool
	// sets is nil for a plain GROUP BY.
	sets      []scalar.ColSet
	setCol    scalar.ColID
	calls     []logical.Call
	callIndex logical.CallIndex
	// uses are the references to input columns outside aggregates, and reads the columns that rewriting has left.
	uses  []use
	reads scalar.ColSet
}

type groupKey struct {
	expr          *scalar.Expr
	input, output scalar.ColID
	// twin is where the key stands in the select list if it repeats an earlier column of that, and else zero.
	twin int
}

type use struct {
	expr *scalar.Expr
	pos  int
}

func (b *binder) groupBy(s *scope, stmt *ast.SelectStmt) {
	if stmt.GroupClause == nil {
		return
	}
	g := &s.grouping
	s.clause, g.present, g.keys = inGroupBy, true, make([]groupKey, 0, len(stmt.GroupClause))
	g.hasSets = slices.ContainsFunc(stmt.GroupClause, func(n *ast.Node) bool { return n.GetGroupingSet() != nil })
	sets := []scalar.ColSet{{}}
	for _, n := range stmt.GroupClause {
		sets = b.crossSets(sets, b.groupingSets(s, n))
	}
	if stmt.GroupDistinct {
		seen := map[scalar.ColSet]bool{}
		sets = slices.DeleteFunc(sets, func(set scalar.ColSet) bool {
			repeated := seen[set]
			seen[set] = true
			return repeated
		})
	}
	if len(sets) == 1 {
		return
	}
	g.sets, g.setCol, g.rewrites = sets, b.columns.New("grouping_set", scalar.Int), true
	for i := range g.keys {
		g.keys[i].output = b.columns.Like(g.keys[i].input)
	}
	for i := range s.targets {
		if t := &s.targets[i]; t.expr != nil {
			t.expr = b.columns.Ref(g.keyOn(t.expr.Col()).output)
		}
	}
}

func (b *binder) crossSets(left, right []scalar.ColSet) []scalar.ColSet {
	b.checkSets(len(left) * len(right))
	if len(right) == 1 {
		for i := range left {
			left[i] = left[i].Union(right[0])
		}
		return left
	}
	var sets []scalar.ColSet
	for _, l := range left {
		for _, r := range right {
			sets = append(sets, l.Union(r))
		}
	}
	return sets
}

func (b *binder) checkSets(n int) {
	if n > maxGroupingSets {
		fail(b.here(), "GROUP BY has more than the limit of %d grouping sets", maxGroupingSets)
	}
}

func (b *binder) groupingSets(s *scope, n *ast.Node) []scalar.ColSet {
	set := n.GetGroupingSet()
	if set == nil {
		return []scalar.ColSet{b.groupKeys(s, n)}
	}
	b.pos(set.Location)
	sets := []scalar.ColSet{{}}
	if set.Kind == ast.GroupingSetKind_GROUPING_SET_SETS {
		sets = nil
	}
	for _, part := range set.Content {
		switch set.Kind {
		case ast.GroupingSetKind_GROUPING_SET_ROLLUP:
			sets = slices.Insert(sets, 0, sets[0].Union(b.groupKeys(s, part)))
		case ast.GroupingSetKind_GROUPING_SET_CUBE:
			sets = b.crossSets(sets, []scalar.ColSet{b.groupKeys(s, part), {}})
		default:
			sets = append(sets, b.groupingSets(s, part)...)
		}
		b.checkSets(len(sets))
	}
	return sets
}

// groupKeys binds a key, or a list of them in parentheses. A name is a column of FROM before one of the select list.
func (b *binder) groupKeys(s *scope, n *ast.Node) (cols scalar.ColSet) {
	if row := n.GetRowExpr(); row != nil {
		for _, arg := range row.Args {
			cols = cols.Union(b.groupKeys(s, arg))
		}
		return cols
	}
	t, pos := b.targetAt(s, n), b.pos(locationOf(n))
	if name := bareName(n); name != "" && b.findField(s.items, name, false, pos).item == nil {
		t = s.targetNamed(name, pos)
	}
	if t == nil {
		return cols.With(b.writtenKey(s, n))
	}
	if t.expr == nil {
		t.expr = b.columns.Ref(b.targetKey(s, t))
	}
	return cols.With(t.expr.Col())
}

// targetKey binds a key that names a column of the select list. As in PostgreSQL, an expression that is written out
// stands for the first column that has it, and a later one is another key, which a grouping set may have or lack.
func (b *binder) targetKey(s *scope, t *target) scalar.ColID {
	g, e := &s.grouping, b.bindTarget(s, t)
	if !g.hasSets || !b.repeatsEarlier(s, t, e) {
		return b.addKey(s, e)
	}
	e = b.typed(e)
	col := b.compute(s, t.name, b.columns.Ref(b.keyColumn(s, e)))
	g.keys, g.inputs, g.rewrites = append(g.keys, groupKey{e, col, col, t.pos}), g.inputs.With(col), true
	return col
}

// repeatsEarlier reports whether a target, whose value is e, has that of one before it.
func (b *binder) repeatsEarlier(s *scope, t *target, e *scalar.Expr) bool {
	for i := 0; &s.targets[i] != t; i++ {
		switch earlier := &s.targets[i]; {
		case earlier.expr != nil:
			if s.grouping.keyOn(earlier.expr.Col()).expr.Equal(e) {
				return true
			}
		case earlier.node == nil, earlier.node.GetColumnRef() != nil:
			if b.bindTarget(s, earlier).Equal(e) {
				return true
			}
		case t.node != nil && b.writtenAlike(earlier.node, t.node):
			return true
		}
	}
	return false
}

// writtenKey binds a key that is written out. If it has a subquery, the targets that repeat it are that key.
func (b *binder) writtenKey(s *scope, n *ast.Node) scalar.ColID {
	e := b.expr(s, n)
	if !e.Traits().Has(scalar.HasSubquery) {
		return b.addKey(s, e)
	}
	var key *scalar.Expr
	for i := range s.targets {
		if t := &s.targets[i]; t.node != nil && b.writtenAlike(t.node, n) {
			key = cmp.Or(key, t.expr)
			if key == nil {
				key = b.columns.Ref(b.addKey(s, e))
			}
			t.expr, t.nested = cmp.Or(t.expr, key), true
		}
	}
	if key == nil {
		return b.addKey(s, e)
	}
	return key.Col()
}

func (b *binder) addKey(s *scope, e *scalar.Expr) scalar.ColID {
	g, col := &s.grouping, b.keyColumn(s, e)
	if !g.inputs.Has(col) {
		g.keys, g.inputs = append(g.keys, groupKey{e, col, col, 0}), g.inputs.With(col)
		g.rewrites = g.rewrites || col != e.Col()
	}
	return col
}

func (g *grouping) keyOn(input scalar.ColID) groupKey {
	return g.keys[slices.IndexFunc(g.keys, func(k groupKey) bool { return k.input == input })]
}

// finish restates a whole expression of the current clause over the rows that the clause sees.
func (b *binder) finish(s *scope, e *scalar.Expr) *scalar.Expr {
	if s.clause >= inHaving && e != nil {
		e = b.regroup(s, e)
		s.grouping.reads = s.grouping.reads.Union(e.Cols())
	}
	return e
}

func (b *binder) finishAll(s *scope, list []*scalar.Expr) []*scalar.Expr {
	for i, e := range list {
		list[i] = b.finish(s, e)
	}
	return list
}

// regroup replaces the parts of e that are grouped by with the keys' columns.
func (b *binder) regroup(s *scope, e *scalar.Expr) *scalar.Expr {
	g := &s.grouping
	if !g.rewrites || e.Op() == scalar.OpConst {
		return e
	}
	b.searched(len(g.keys))
	var first *groupKey
	for i := range g.keys {
		if key := &g.keys[i]; (key.expr.Equal(e) || key.input == e.Col()) && (first == nil || key.twin < first.twin) {
			first = key
		}
	}
	if first != nil {
		return b.columns.Ref(first.output)
	}
	if e.Col() != 0 && b.addDependent(g, e.Col()) {
		return b.columns.Ref(last(g.keys).output)
	}
	return e.MapArgs(func(arg *scalar.Expr) *scalar.Expr { return b.regroup(s, arg) })
}

// addDependent makes a column a key if every set has its table's primary key, which changes no group.
func (b *binder) addDependent(g *grouping, id scalar.ColID) bool {
	col := b.columns.Get(id)
	if col.Table == nil {
		return false
	}
	grouped := func(ordinal int) bool {
		return slices.ContainsFunc(g.keys, func(k groupKey) bool {
			other := b.columns.Get(k.input)
			return other.Read == col.Read && other.Table == col.Table && int(other.Ordinal) == ordinal &&
				!slices.ContainsFunc(g.sets, func(set scalar.ColSet) bool { return !set.Has(k.input) })
		})
	}
	primary := primaryKey(col.Table)
	if primary == nil || slices.ContainsFunc(primary, func(ordinal int) bool { return !grouped(ordinal) }) {
		return false
	}
	key := groupKey{b.columns.Ref(id), id, id, 0}
	if g.sets != nil {
		key.output = b.columns.Like(id)
	}
	for i := range g.sets {
		g.sets[i] = g.sets[i].With(id)
	}
	g.keys, g.inputs = append(g.keys, key), g.inputs.With(id)
	return true
}

// group returns the aggregation, once every later clause is bound.
func (b *binder) group(s *scope, input *logical.Node) *logical.Node {
	g := &s.grouping
	for _, u := range g.uses {
		for id := range u.expr.Cols().Intersect(g.reads).Minus(g.inputs).All() {
			if !b.addDependent(g, id) {
				fail(u.pos, "column %q must appear in the GROUP BY clause or be used in an aggregate function",
					b.columns.Get(id).Name)
			}
		}
	}
	if g.sets == nil {
		return logical.New(logical.Aggregate{Keys: g.inputs, Calls: g.calls}, input)
	}
	op := logical.GroupingSets{Sets: g.sets, SetCol: g.setCol, Calls: g.calls}
	for _, key := range g.keys {
		op.Keys, op.Cols = append(op.Keys, key.input), append(op.Cols, key.output)
	}
	return logical.New(op, input)
}
